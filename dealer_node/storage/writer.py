"""Saves rounds and standings in the background, a little at each step.

Its buffers are made once: after a few rounds the heap has plenty free, but only in small pieces.
"""

from collections.abc import Generator
from struct import pack, pack_into
from typing import TYPE_CHECKING, Any

from dealer_node.storage.formats import (
    SECTOR,
    SLOT_HEAD_FORMAT,
    SLOT_HEAD_SIZE,
    SLOT_MAGIC,
    SLOTS,
)
from dealer_node.storage.rows import fill_log_sector, log_row
from dealer_node.storage.runs import sector_in_runs
from dealer_node.storage.standings import SEAT_FIELDS, pack_standings
from protocol.frames import BLACKJACK, BLOCK_HEAD_SIZE, BOARD_SEATS

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus
    from dealer_node.table import Table
    from protocol.seat import Seat

MOST_WAITING_ROWS = 2 * BOARD_SEATS
FIRST_RETRY_MS = 1000
LONGEST_RETRY_MS = 64_000  # each check of a card that is there holds the table up for a moment
_FIELDS = 3
_NOTHING_NEW = -1
_SLOT_FORMAT = SLOT_HEAD_FORMAT + "%ds" % (SECTOR - SLOT_HEAD_SIZE)


class CardWriter:
    def __init__(
        self,
        bus: "CardBus",
        log: list[int],
        log_end: int,
        slots: list[int],
        saves: int,
        identity: bytes,
        marks: bytes,
    ) -> None:
        self.notice = ""
        self._bus = bus
        self._log = log
        self._log_end = log_end
        self._slots = slots
        self._saves = saves
        self._known_card = identity, marks
        self._retry_ms = FIRST_RETRY_MS
        self._loss = ""
        self._rules = (0, 0)  # session and stick total
        self._results: list[Any] = []  # seat, balance, result block, seat ...: tuples cost heap
        self._sector = bytearray(SECTOR)
        self._standings: list[Any] = [0] * (BOARD_SEATS * SEAT_FIELDS)  # only the latest matter
        self._seats_to_save = _NOTHING_NEW
        self._work = self._write_for_ever()

    def save_result(self, table: "Table", seat: "Seat") -> None:
        self._rules = table.boot, table.link.rules[0]
        if len(self._results) >= _FIELDS * MOST_WAITING_ROWS:
            self._loss = self._loss or "Card %s: hands lost" % ("out" if self.notice else "slow")
            self.notice = self.notice or self._loss
        elif self._log:
            self._results += (seat.number, seat.scores.get(BLACKJACK, 0), seat.result)

    def save_round(self, table: "Table") -> None:
        this_round = pack(">H", table.round)
        for seat in table.link.seats:
            if seat.result[2:BLOCK_HEAD_SIZE] == this_round:
                self.save_result(table, seat)

    def save_standings(self, table: "Table") -> None:
        if self._slots:
            self._seats_to_save = len(table.link.seats)
            standings, at = self._standings, 0
            for seat in table.link.seats:
                for field in (seat.player, seat.hands, seat.scores):
                    standings[at] = field
                    at += 1

    def step(self, now: int) -> None:
        self._bus.now = now
        try:
            next(self._work)
        except OSError as fault:
            self._bus.deselect()
            self.notice = fault.args[0]
            self._work = self._wait_for_card()

    def _wait_for_card(self) -> Generator[None, None, None]:
        """Rows and standings wait too, until the same card is back, with its files as they were."""
        bus = self._bus
        check_at = bus.now + self._retry_ms
        self._retry_ms = min(2 * self._retry_ms, LONGEST_RETRY_MS)
        while True:
            look_at = bus.now + FIRST_RETRY_MS
            while bus.now < look_at:
                yield
            if not (yield from bus.reset_card()):
                check_at = 0  # whatever comes next is worth checking at once
            elif bus.now >= check_at:
                break
        yield from self._check_card()
        self.notice = self._loss
        self._work = self._write_for_ever()
        yield

    def _check_card(self) -> Generator[None, None, None]:
        from dealer_node.storage.put_back import check_card, check_unused

        yield
        yield from check_card(self._bus, *self._known_card)
        next_sector = sector_in_runs(self._log, self._log_end)
        yield from check_unused(self._bus, next_sector, self._rules[0], self._slots, self._saves)
        self._bus.deselect()

    def _write_for_ever(self) -> Generator[None, None, None]:
        while True:
            sector = sector_in_runs(self._log, self._log_end)
            if self._log and not sector:
                self.notice = "hands.csv is full"
                self._log = []
                self._results = []
            while not self._results and self._seats_to_save == _NOTHING_NEW:
                yield
            if self._results:
                yield from self._write_rows(sector)
                self._log_end += 1
            else:
                yield from self._write_standings()
            self._retry_ms = FIRST_RETRY_MS

    def _write_rows(self, sector: int) -> Generator[None, None, None]:
        rows: list[str] = []
        room = SECTOR
        while _FIELDS * len(rows) < len(self._results):
            at = _FIELDS * len(rows)
            row = log_row(self._rules[0], self._rules[1], *self._results[at : at + _FIELDS])
            room -= len(row)
            if room < 0:
                break
            rows.append(row)
            yield
        fill_log_sector(self._sector, rows)
        count, rows = len(rows), []
        yield from self._bus.write_sector(sector, self._sector, SECTOR)
        del self._results[: _FIELDS * count]

    def _write_standings(self) -> Generator[None, None, None]:
        seats, self._seats_to_save = self._seats_to_save, _NOTHING_NEW
        saves = self._saves + 1
        pack_into(_SLOT_FORMAT, self._sector, 0, SLOT_MAGIC, saves, seats, b"")
        used = yield from pack_standings(self._sector, self._standings, seats)
        if self._seats_to_save != _NOTHING_NEW:  # they changed meanwhile
            return
        if not used:
            self.notice = self._loss = "No room for scores"
            return
        slot = sector_in_runs(self._slots, saves % SLOTS)
        try:
            yield from self._bus.write_sector(slot, self._sector, used)
        except OSError:
            self._seats_to_save = max(self._seats_to_save, seats)
            raise
        self._saves = saves
