"""One seed: a table, a storm, and then a calm in which everyone must get to play.

A table has any of the three games, open or locked, and 1 to 50 players (usually under four; 50 at a
table of 48 seats), of whom none, 30% or 70% have the last release's program. Sometimes it has an
OLED, an SD card, a board without the key or a dealer that is switched on late. Now and then the
storm lasts long enough that seats are left and given away.
"""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random
from shutil import copyfile
from tempfile import TemporaryDirectory

from bittable.kit.card.files import config_file, empty_log, empty_standings
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.room import Room
from bittable.strategy.skills import Skill
from boardkit.runner import TICKS_MASK
from dealer_node.games.quiz import QUIZ
from dealer_node.node import DealerNode
from dealer_node.storage.contents import CONFIG_NAME, LOG_NAME, STANDINGS_NAME
from player_node.node import PlayerNode
from protocol import frames
from tests import released
from tests.card.images import CardImage
from tests.faults.observer import Observer
from tests.faults.people import Child, Teacher
from tests.faults.promises import Promise
from tests.faults.relay import SplitRoom
from tests.faults.storm import FAULTS, Storm

# Most faults need only a player or two to show, and a seed costs as much again for each board.
_PLAYERS = {1: 300, 2: 360, 3: 200, 4: 80, 6: 35, 9: 16, 17: 5, 34: 3, 40: 1, 50: 1}
_BOARDS_TABLE = 40  # any more play at a laptop's, which has more seats
_GAMES = {frames.BLACKJACK: "Blackjack", frames.BULLS: "Bulls and Cows", QUIZ: "Quiz"}
_AWAY_MS = 62_000
SEATING_MS = 30_000  # a rival's 10 s, a player's loyalty of 12 s, and some to spare
RECOVERY_MS = 120_000  # a seat whose board was left off waits 60 s before it is given away
DRIFT = 0.02
JITTER_MS = (0, 0, 0.5, 2)  # a V1 is about as unsteady as the last
RELEASED_SHARES = (0, 0, 0.3, 0.7)  # of players that were flashed by the last release


@dataclass(frozen=True)
class Plan:
    seed: int
    players: int
    game: int
    key: bytes
    loss: float
    duplication: float
    storm_ms: int
    faults: dict  # each with its strength
    rival: bool
    oled: bool
    card: bool
    late_dealer: bool = False
    relay: bool = False

    @property
    def capacity(self):
        return frames.SEATS if self.players > _BOARDS_TABLE else frames.BOARD_SEATS

    def __str__(self):
        game = _GAMES[self.game]
        options = ("rival", "oled", "card", "late_dealer", "relay")
        extras = [name for name in options if getattr(self, name)]
        return (
            f"{game}, {self.players} players, {'locked' if self.key else 'open'}; "
            f"{self.storm_ms // 1000} s of {self.loss:.0%} loss, {self.duplication:.0%} "
            f"duplicates, {', '.join([*self.faults, *extras]) or 'and nothing else'}"
        )


def plan(seed):
    """Each seed leaves some faults out, since one that is always there can hide another's harm."""
    random = Random(f"{seed}/plan")
    players = random.choices(list(_PLAYERS), list(_PLAYERS.values()))[0]
    key = random.randbytes(16) if random.random() < 0.4 else b""
    long = players > frames.BOARD_SEATS or random.random() < 0.03
    # Each restart begins the wait for an away seat again, so half of the long runs have none.
    unfit = {"forge": not key, "reset_dealer": long and random.random() < 0.5}
    possible = [fault for fault in FAULTS if not unfit.get(fault)]
    return Plan(
        seed,
        players,
        game=random.choice(list(_GAMES)),
        key=key,
        loss=random.choice((0, 0.1, 0.3, 0.5, 0.5)),
        duplication=random.choice((0, 0.05, 0.3)),
        storm_ms=_AWAY_MS + 25_000 if long else random.randrange(12_000, 36_000),
        faults={fault: random.uniform(0.3, 1) for fault in possible if random.random() < 0.6},
        rival=random.random() < 0.2,
        oled=random.random() < 0.04,
        card=random.random() < (0.5 if players > frames.BOARD_SEATS else 0.08)
        and players <= _BOARDS_TABLE,
        late_dealer=random.random() < 0.2,
        relay=random.random() < 0.15,
    )


@cache
def _card_image():
    """Small, and with house rules of its own. The folder lasts as long as this process."""
    folder = TemporaryDirectory()
    files = {
        LOG_NAME: empty_log(sectors=64),
        STANDINGS_NAME: empty_standings(),
        CONFIG_NAME: config_file(range(999, 0, -77), 15),
    }
    return folder, CardImage(Path(folder.name, "fresh.img"), files, cluster_sectors=1).path


def _fresh_card(room):
    _, fresh = _card_image()
    return SdCard(copyfile(fresh, fresh.with_name("used.img")), clock=lambda: room.ms, busy_ms=40)


class Scenario:
    def __init__(self, plan):
        self.plan = plan
        room = SplitRoom(plan) if plan.relay else Room(plan.seed, plan.loss, plan.duplication)
        self.room = room
        observer = self.observer = Observer(room, plan.key, plan.capacity)
        random = self._random = room.random("scenario")
        self.dealers = [
            observer.watch_dealer(
                room.add_dealer(
                    oled=plan.oled,
                    key=plan.key,
                    program=partial(DealerNode, capacity=plan.capacity),
                )
            )
            for _ in range(1 + plan.rival)
        ]
        if plan.card:
            self.dealers[0].card = _fresh_card(room)
        makes = room.random("makes")
        share, jitter_ms = makes.choice(RELEASED_SHARES), makes.choice(JITTER_MS)
        self.players = [self._add_player(makes.random() < share) for _ in range(plan.players)]
        self.teachers = [Teacher(observer, board, plan.game) for board in self.dealers]
        self.children = [
            Child(room, board, Skill.beginner, pace=random.choice((0.05, 0.1, 0.3)))
            for board in self.players
        ]
        if plan.key and random.random() < 0.3:
            Child(room, room.add_player())  # it has no key, so to the observer it is a stranger
        for board in room.boards:
            board.clock_rate = 1 + random.uniform(-DRIFT, DRIFT)
            board.jitter_ms = jitter_ms
            board.first_tick = random.choice((0, TICKS_MASK - random.randrange(15_000)))
        self.storm = Storm(room, self.dealers, self.players, observer.bridge, observer.tally)
        for fault, strength in plan.faults.items():
            self.storm.brew(fault, strength)
        if plan.relay:
            room.watch(observer, self.storm)

    def _add_player(self, is_released):
        program = released.player().PlayerNode if is_released else PlayerNode
        self.observer.tally["released players"] += is_released
        board = self.room.add_player(key=self.plan.key, program=program)
        return self.observer.watch_player(board, is_released)

    def run(self):
        plan, random = self.plan, self._random
        if plan.late_dealer:
            self.dealers[0].power_off()
            self.room.after(random.uniform(0, plan.storm_ms), self.dealers[0].power_on)
        for rival in self.dealers[1:]:
            rival.power_off()
            self.room.after(random.choice((0, random.uniform(0, plan.storm_ms))), rival.power_on)
        if plan.storm_ms > _AWAY_MS:  # long enough for a seat to be left, and given away
            for walker in self.players[::4]:
                self.room.after(8000, partial(self.storm.cut, walker.name, None, plan.storm_ms))
        self.room.run(plan.storm_ms)
        self.storm.stop()
        for rival in self.dealers[1:]:
            rival.power_off()
        self._recover()
        self.observer.tally["seconds"] = round(self.room.ms / 1000)
        return self.observer.tally

    def _recover(self):
        """Every live board must be placed, and each with a seat have a move and then a result."""
        room, dealer, since = self.room, self.dealers[0], self.room.ms
        live = [board for board in self.players if board not in self.storm.left_off]
        names, unplaced = {board.name for board in live}, live

        def all_have_moved(ledger):
            playing = [seat for seat in ledger.seats.values() if seat.last and seat.last.play]
            return all(seat.moved_ms > since for seat in playing if seat.owner in names)

        self.teachers[0].is_impatient = all_have_moved
        played = set()
        while room.ms < since + RECOVERY_MS:
            room.run(250)
            ledger = self.observer.latest.get(dealer.name)
            if ledger and unplaced:
                unplaced = [board for board in live if not self.observer.is_placed(board, ledger)]
            if unplaced:
                lost = [(board.name, board.leds()) for board in unplaced]
                Promise.SEATED.require(room.ms < since + SEATING_MS, "not placed", lost)
            else:
                seats = ledger.seats.values()
                played |= {s.owner for s in seats if since < s.moved_ms <= s.settled_ms}
                everyone = len(played) >= min(len(live), self.plan.capacity)
                if everyone and self.observer.spectator.agrees_with(ledger):
                    return
        idle = [(board.name, board.leds()) for board in live if board.name not in played]
        state = self.observer.spectator.state() | {"results": "..."}
        Promise.RECOVERY.require(False, f"after {RECOVERY_MS // 1000} s", idle, state)
