"""Checks what a bridge hears: the dealer, the signal, and whatever else is on the air."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import NamedTuple

from gateway.bridge.lines import FrameLine, tune_command
from gateway.bridge.ports import PORT_ERRORS, Bridge, read_some
from gateway.bridge.reader import RETUNE_S
from gateway.bridge.sharing import PortShared, sharing_message
from gateway.view.commentary import GAME_TITLES
from gateway.view.follower import DealerMessage
from gateway.view.table import TableView
from gateway.words import counted
from protocol.decode import FrameError, decode
from protocol.frames import TABLES, VERSION

from . import Finding, fix, note, ok

LISTEN_S = 3.0  # a dealer repeats every seat about once a second
GLANCE_S = 0.7  # and announces its table twice a second
TUNE_S = 2.5
WEAK_DBM = -85  # the radio gives out at about -95
MISSED_SHARE = 0.2

Clock = Callable[[], float]
_fix = partial(fix, "radio")


class HeardFrame(NamedTuple):
    frame: bytes
    ms: int
    rssi: int
    dealer: int | None  # if a dealer sent it


class _Deaf(Exception):
    """The bridge does not take the table that it is told."""


def check_air(
    bridge: Bridge, table: int, key: bytes, clock: Clock = time.monotonic
) -> Iterator[Finding]:
    try:
        yield from _check(bridge, table, key, clock)
    except _Deaf:
        cure = "Press its reset button, or run `bittable flash bridge`."
        yield fix("bridge", f"{bridge.name} does not change table. {cure}")
    except PortShared:
        yield fix("bridge", sharing_message(bridge.name))
    except PORT_ERRORS:
        yield fix("bridge", f"{bridge.name} was unplugged. Check its cable and socket.")


def _check(bridge: Bridge, table: int, key: bytes, clock: Clock) -> Iterator[Finding]:
    reader = bridge.reader
    reader.feed(bridge.unread)
    before = reader.damaged + reader.lost  # a port just opened starts with stale, torn lines
    heard = _listen(bridge, table, LISTEN_S, clock)
    if spoiled := reader.damaged + reader.lost - before:
        cause = f"{counted(spoiled, 'line')} from {bridge.name} came damaged or not at all."
        cure = "Close any MakeCode or Python editor tab, or serial monitor; or try another cable."
        yield fix("bridge", f"{cause} {cure}")
    view = TableView(table, key)
    for each in heard:
        view.receive_frame(each.frame, each.ms)
    dealers = _dealers(heard)
    if view.follower.boot:
        yield from _describe_table(view, heard)
    elif dealers and view.follower.counts["forged"]:
        cause = f"table {table} is heard, but nothing fits the key."
        yield _fix(f"{cause} Give the key that it was built with, or none if it is open.")
    elif not dealers and view.follower.other_version is None:
        yield _look_elsewhere(bridge, table, clock)
    elif len(dealers) == 1:
        cause = f"the dealer of table {table} is barely heard, or has met another with its number."
        yield _fix(f"{cause} Bring it nearer, and read its screen.")
    if len(dealers) > 1:
        cure = "Hold A while switching one on, and choose another table for it and its players."
        yield _fix(f"more than one dealer has table {table}. {cure}")
    if (other := view.follower.other_version) is not None:
        cause = f"boards on table {table} use radio protocol {other}, not {VERSION}."
        yield _fix(f"{cause} Flash them again, or upgrade bittable.")
    if foreign := view.follower.counts["foreign"]:
        cause = f"{counted(foreign, 'frame')} came from another program, and did no harm."
        yield note("radio", f"{cause} If play is slow, choose another table.")


def _describe_table(view: TableView, heard: list[HeardFrame]) -> Iterator[Finding]:
    state, boot = view.state(heard[-1].ms), view.follower.boot
    assert boot
    game = GAME_TITLES.get(state["game"], "a new game")
    players = counted(sum(seat["present"] for seat in state["seats"]), "player")
    signals = [each.rssi for each in heard if each.dealer == boot.dealer]
    rssi = round(median(signals))
    doing = f"{game}, {state['phase']}, {players}"
    yield ok("radio", f"the dealer of table {view.table}: {doing}, {rssi} dBm.")
    missed = view.follower.counts["missed"]
    share = missed / (missed + len(signals))
    if rssi < WEAK_DBM or share > MISSED_SHARE:
        cause = f"reception is poor: {rssi} dBm, with {share:.0%} of frames missed."
        yield _fix(f"{cause} Move the bridge nearer the dealer, and away from metal.")
    if state["locked"] and not state["verified"]:
        cure = "Give the gateway its key with --key, so that it drops forged frames."
        yield note("radio", f"the table is locked. {cure}")


def _look_elsewhere(bridge: Bridge, table: int, clock: Clock) -> Finding:
    others = (number for number in range(1, TABLES + 1) if number != table)
    found = [number for number in others if _dealers(_listen(bridge, number, GLANCE_S, clock))]
    _listen(bridge, table, 0, clock)
    if not found:
        return _fix("no dealer is heard on any table. Switch it on, and bring it nearer.")
    return _fix(
        f"no dealer is heard on table {table}, but there is one on table "
        f"{' and '.join(map(str, found))}. Use --table {found[0]}, here and with the gateway."
    )


def _listen(bridge: Bridge, table: int, seconds: float, clock: Clock) -> list[HeardFrame]:
    """The frames and their times, for `seconds` from when the bridge is seen to be tuned."""
    heard, tuned = [], False
    ask_at, end = clock(), clock() + TUNE_S
    while clock() < end:
        if not tuned and clock() >= ask_at:
            ask_at = clock() + RETUNE_S
            bridge.port.write(tune_command(table))
        for line in bridge.reader.feed(read_some(bridge.port)):
            if line.table == table:
                if not tuned:
                    tuned, end = True, clock() + seconds
                if isinstance(line, FrameLine) and (frame := line.heard()) is not None:
                    ms = round(clock() * 1000)
                    heard.append(HeardFrame(frame, ms, line.rssi, _dealer_of(frame)))
    if not tuned:
        raise _Deaf
    return heard


def _dealers(heard: list[HeardFrame]) -> set[int]:
    return {each.dealer for each in heard if each.dealer is not None}


def _dealer_of(frame: bytes) -> int | None:
    try:
        message = decode(frame)
    except FrameError:
        return None
    return message.header.dealer if isinstance(message, DealerMessage) else None
