"""Saves rounds and standings in the background, a little at each step.

Its buffers are made once: after a few rounds the heap has plenty free, but only in small pieces.
"""

from collections.abc import Generator
from struct import pack, pack_into
from typing import TYPE_CHECKING

from dealer_node.storage.formats import (
    MOST_COUNT,
    SECTOR,
    SLOT_HEAD_FORMAT,
    SLOT_HEAD_SIZE,
    SLOT_MAGIC,
    SLOTS,
    STANDING_FORMAT,
    STANDING_SIZE,
)
from dealer_node.storage.rows import fill_log_sector, log_row
from dealer_node.storage.runs import sector_in_runs
from protocol.frames import BLOCK_HEAD_SIZE, SEATS

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus
    from dealer_node.table import Table
    from protocol.seat import Seat

MOST_WAITING_ROWS = 2 * SEATS
_NOTHING_NEW = -1
_SLOT_FORMAT = SLOT_HEAD_FORMAT + "%ds" % (SECTOR - SLOT_HEAD_SIZE)


class CardWriter:
    def __init__(
        self, bus: "CardBus", log: list[int], log_end: int, slots: list[int], saves: int
    ) -> None:
        self.notice = ""
        self._bus = bus
        self._log = log
        self._log_end = log_end
        self._slots = slots
        self._saves = saves
        self._rules = (0, 0)  # session and stick total
        self._results: list[tuple[int, int, bytes]] = []  # seat, balance and result block
        self._sector = bytearray(SECTOR)
        self._standings = bytearray(SEATS * STANDING_SIZE)  # only the latest matter
        self._seats_to_save = _NOTHING_NEW
        self._work = self._write_for_ever()

    def save_result(self, table: "Table", seat: "Seat") -> None:
        self._rules = table.boot, table.stick_total
        if len(self._results) >= MOST_WAITING_ROWS:
            self.notice = "Card slow: hands lost"
        elif self._log:
            self._results.append((seat.number, seat.balance, seat.result))

    def save_round(self, table: "Table") -> None:
        this_round = pack(">H", table.round)
        for seat in table.link.seats:
            if seat.result[2:BLOCK_HEAD_SIZE] == this_round:
                self.save_result(table, seat)

    def save_standings(self, table: "Table") -> None:
        if self._slots:
            self._seats_to_save = len(table.link.seats)
            for seat in table.link.seats:
                pack_into(
                    STANDING_FORMAT,
                    self._standings,
                    (seat.number - 1) * STANDING_SIZE,
                    seat.player,
                    seat.balance,
                    seat.won & MOST_COUNT,
                    seat.lost & MOST_COUNT,
                    seat.wins & MOST_COUNT,
                )

    def step(self, now: int) -> None:
        self._bus.now = now
        try:
            next(self._work)
        except OSError as fault:
            # For good: a card that comes back may be another one, or its files may have moved.
            self._bus.deselect()
            self.notice = fault.args[0]
            self._log, self._slots, self._results = [], [], []
            self._seats_to_save = _NOTHING_NEW
            self._work = self._write_for_ever()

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

    def _write_rows(self, sector: int) -> Generator[None, None, None]:
        rows = []
        room = SECTOR
        while self._results:
            row = log_row(*self._rules + self._results[0])
            room -= len(row)
            if room < 0:
                break
            rows.append(row)
            self._results.pop(0)
            yield
        fill_log_sector(self._sector, rows)
        yield from self._bus.write_sector(sector, self._sector, SECTOR)

    def _write_standings(self) -> Generator[None, None, None]:
        seats, self._seats_to_save = self._seats_to_save, _NOTHING_NEW
        self._saves += 1
        # Seats are never taken away, so zeros follow the last.
        pack_into(_SLOT_FORMAT, self._sector, 0, SLOT_MAGIC, self._saves, seats, self._standings)
        slot = sector_in_runs(self._slots, self._saves % SLOTS)
        yield from self._bus.write_sector(
            slot, self._sector, SLOT_HEAD_SIZE + seats * STANDING_SIZE
        )
