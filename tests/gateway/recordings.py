"""What a listener who misses nothing hears of simulated tables."""

import io
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random
from unittest.mock import patch

from bittable.simulator.bots import Bot
from bittable.simulator.headless import finish_round, hold_both, press, start_game
from bittable.simulator.report import START_MS
from bittable.simulator.room import Room
from gateway.log.reader import read_logs
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter
from gateway.view.table import watch
from protocol.frames import PHASE_PODIUM
from tests.onlooker import Onlooker

KEY = bytes(range(16))


class Studio:
    """A room whose every frame is kept in `log`."""

    def __init__(self, seed=1, bots=0, key=b"", table=1, pace=1.0):
        self.room = Room(seed)
        self.log = []
        self.air = Onlooker(self.room)
        self.room.ether.taps.append(
            lambda packet: self.log.append(
                LogRecord(START_MS + int(self.room.ms), table, packet.data, -50)
            )
        )
        self.dealer = self.room.add_dealer(table, oled=False, key=key)
        self.players = [self.room.add_player(table, key=key) for _ in range(bots)]
        self.bots = [Bot(self.room, player, pace=pace) for player in self.players]

    def play(self, game, rounds):
        start_game(self.room, self.dealer, game, len(self.players))
        for _ in range(rounds):
            finish_round(self.room, self.dealer)
        return self

    def stop(self, stays_on_podium=False):
        """By way of the podium."""
        hold_both(self.room, self.dealer)
        self.room.run(10_000)
        if self.air.phase == PHASE_PODIUM and not stays_on_podium:
            press(self.room, self.dealer, "button_b")
        return self

    def clear_standings(self):
        hold_both(self.room, self.dealer)
        press(self.room, self.dealer, "button_a")

    def events(self):
        return events_of(self.log)

    def state(self):
        *_, (heard, view, _) = watch(self.log)
        return view.state(heard.ms)


@cache
def recorded(game="blackjack", bots=3, rounds=6, key=b"", table=1):
    """Shared between tests, which must not change it."""
    return Studio(1, bots, key, table).play(game, rounds).stop()


def events_of(log, key=b""):
    return [event for _, _, events in watch(log, key) for event in events]


def of_type(events, *types):
    return [event for event in events if event["type"] in types]


def facts(events):
    """By id, without what depends on the listener: when it heard, and which JOINs."""
    told = [event for event in events if event["type"] != "gap"]
    by_id = {event["id"]: event | {"time": None, "board": None} for event in told}
    assert len(by_id) == len(told), "an event was told twice"
    return by_id


def thinned(log, loss, seed=1):
    random = Random(seed)
    return [heard for heard in log if random.random() >= loss]


def write_log(path, log):
    with LogWriter(path, 1, log[0].ms if log else START_MS, "simulator") as writer:
        for heard in log:
            writer.write(heard)
    return path


def read_piped(data, report):
    with patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))):
        return list(read_logs([Path("-")], report))


def bittable(*arguments, **options):
    command = [sys.executable, "-m", "bittable", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done
