"""What a running gateway tells the person at its terminal."""

import asyncio
import shutil
import sys
from collections.abc import Iterator

from gateway.live import Gateway
from gateway.view.commentary import counted, game_title
from protocol.frames import VERSION

_REFRESH_S = 0.5
_REFRESHES_A_PLAIN_LINE = 120  # when the output is a file, a line a minute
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
        refreshes = 0
        try:
            while True:
                await asyncio.sleep(_REFRESH_S)
                for warning in warnings(gateway):
                    if warning not in said:
                        said.add(warning)
                        self.say(warning)
                refreshes += 1
                if sys.stderr.isatty():
                    self.show(status_line(gateway))
                elif refreshes % _REFRESHES_A_PLAIN_LINE == 4:
                    self.say(status_line(gateway))
        finally:
            self.show("")


def status_line(gateway: Gateway) -> str:
    state, counters = gateway.state(), gateway.status()["counters"]
    if not gateway.bridge_connected:
        parts = ["no bridge"]
    elif state["heard"]:
        game = game_title(state["game"])
        playing = state["phase"] in ("playing", "dealer", "results")
        doing = f"{game} round {state['round']}" if playing else state["phase"]
        players = counted(sum(seat["present"] for seat in state["seats"]), "player")
        parts = [f"{doing}, {players}", f"{gateway.rssi} dBm"]
    else:
        parts = ["no dealer heard"]
    if not gateway.publisher.connected:
        parts.append(f"no broker, {len(gateway.outbox)} waiting")
    parts.append(counted(counters["frames"], "frame"))
    for name in ("missed", "forged", "lines_damaged"):
        if counters[name]:
            parts.append(f"{counters[name]:,} {name.removeprefix('lines_')}")
    return f"Table {gateway.table}: " + " | ".join(parts)


def warnings(gateway: Gateway) -> Iterator[str]:
    follower, state = gateway.view.follower, gateway.state()
    if state["locked"] and not state["verified"]:
        yield (
            "This table is locked, and without its key the gateway cannot verify what it hears. "
            "Give the key with --key FILE."
        )
    if follower.boot is None and follower.counts["forged"] >= _PATIENCE:
        yield "No frame fits the key. Is this table open, or locked with another key?"
    if follower.boot is None and follower.other_version is not None:
        yield (
            f"Boards here use radio protocol version {follower.other_version}, and this gateway "
            f"reads version {VERSION}. Flash them again, or upgrade bittable."
        )
