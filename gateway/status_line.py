"""What a running gateway tells the person at its terminal."""

import asyncio
import shutil
import sys
import time
from collections.abc import Iterator

from gateway.live import Gateway
from gateway.view.boot import round_in_game
from gateway.view.commentary import game_title
from gateway.words import counted
from protocol.frames import VERSION

_REFRESH_S = 0.5
# When the output is not a terminal: a line on a change, but not too often, and one an hour.
_PLAIN_LINE_S = 2
_PLAIN_REPEAT_S = 3600
_PATIENCE = 20  # frames that fail the key, with none that pass, before saying so


class Terminal:
    """Messages on standard error, above one live line."""

    def __init__(self) -> None:
        self._live = ""

    def say(self, message: str) -> None:
        live = self._live
        self.show("")
        print(message, file=sys.stderr, flush=True)
        self.show(live)

    def show(self, line: str) -> None:
        line = line[: shutil.get_terminal_size().columns - 1]
        if line != self._live:
            wipe = " " * len(self._live)
            print(f"\r{wipe}\r{line}", end="", file=sys.stderr, flush=True)
            self._live = line

    async def report(self, gateway: Gateway) -> None:
        said: set[str] = set()
        plain, plain_at = "", time.monotonic()
        try:
            while True:
                await asyncio.sleep(_REFRESH_S)
                for warning in () if gateway.is_recovering else warnings(gateway):
                    if warning not in said:
                        said.add(warning)
                        self.say(warning)
                if sys.stderr.isatty():
                    self.show(status_line(gateway))
                    continue
                condition = str(_condition(gateway))
                wait_s = _PLAIN_REPEAT_S if condition == plain else _PLAIN_LINE_S
                if time.monotonic() >= plain_at + wait_s:
                    plain, plain_at = condition, time.monotonic()
                    self.say(status_line(gateway))
        finally:
            self.show("")
            if not sys.stderr.isatty():
                self.say(status_line(gateway))


def _condition(gateway: Gateway) -> tuple[object, ...]:
    """What the status line says, without the counts that change all the time."""
    state, publisher = gateway.state(), gateway.publisher
    players = sum(seat["present"] for seat in state["seats"])
    is_heard = state["heard"] and not gateway.is_recovering
    table = is_heard and (state["round"], state["phase"] == "lobby", players)
    return gateway.core.bridge_connected, publisher.connected, bool(publisher.refused), table


def status_line(gateway: Gateway) -> str:
    state, counters = gateway.state(), gateway.status()["counters"]
    if not gateway.core.bridge_connected:
        parts = ["no bridge"]
    elif gateway.is_recovering:
        parts = ["reading the journal"]
    elif state["heard"]:
        game = game_title(state["game"])
        playing = state["phase"] in ("playing", "dealer", "results")
        number = round_in_game(state["round"], state["first_round"])
        doing = f"{game} round {number}" if playing else state["phase"]
        players = counted(sum(seat["present"] for seat in state["seats"]), "player")
        parts = [f"{doing}, {players}", f"{gateway.core.rssi} dBm"]
    else:
        parts = ["no dealer heard"]
    if not gateway.publisher.connected:
        parts.append(f"no broker, {len(gateway.outbox)} waiting")
    elif gateway.publisher.refused:
        parts.append(f"broker refuses, {len(gateway.outbox)} waiting")
    parts.append(counted(counters["frames"], "frame"))
    for name in ("missed", "forged", "lines_damaged"):
        if counters[name]:
            parts.append(f"{counters[name]:,} {name.removeprefix('lines_')}")
    return f"Table {gateway.table}: " + " | ".join(parts)


def warnings(gateway: Gateway) -> Iterator[str]:
    follower, state = gateway.view.follower, gateway.state()
    never_heard = follower.boot is None or follower.boot.heard_at < gateway.core.started
    if state["heard"] and state["locked"] and not state["verified"]:
        yield (
            "This table is locked, and without its key the gateway cannot verify what it hears. "
            "Give the key with --key FILE."
        )
    if never_heard and follower.counts["forged"] >= _PATIENCE:
        yield "No frame fits the key. Is this table open, or locked with another key?"
    if never_heard and follower.other_version is not None:
        yield (
            f"Boards here use radio protocol version {follower.other_version}, and this gateway "
            f"reads version {VERSION}. Flash them again, or upgrade bittable."
        )
