"""Saves rounds and standings in the background, a little at each step."""

from collections.abc import Generator
from struct import pack
from typing import TYPE_CHECKING

from dealer_node.storage.formats import (
    MOST_COUNT,
    SECTOR,
    SLOT_HEAD_FORMAT,
    SLOT_MAGIC,
    SLOTS,
    STANDING_FORMAT,
)
from dealer_node.storage.rows import log_row, log_sector
from dealer_node.storage.runs import sector_in_runs
from protocol.frames import BLOCK_HEAD_SIZE, SEATS

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus
    from dealer_node.table import Table

MOST_WAITING_ROWS = 2 * SEATS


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
        self._standings: list[bytes] | None = None  # only the latest matter
        self._work = self._write_for_ever()

    def save_round(self, table: "Table") -> None:
        self._rules = table.boot, table.stick_total
        this_round = pack(">H", table.round)
        for seat in table.link.seats:
            if self._log and seat.result[2:BLOCK_HEAD_SIZE] == this_round:
                if len(self._results) < MOST_WAITING_ROWS:
                    self._results.append((seat.number, seat.balance, seat.result))
                else:
                    self.notice = "Card slow: hands lost"

    def save_standings(self, table: "Table") -> None:
        if self._slots:
            self._standings = [
                pack(
                    STANDING_FORMAT,
                    seat.player,
                    seat.balance,
                    seat.won & MOST_COUNT,
                    seat.lost & MOST_COUNT,
                    seat.wins & MOST_COUNT,
                )
                for seat in table.link.seats
            ]

    def step(self, now: int) -> None:
        self._bus.now = now
        try:
            next(self._work)
        except OSError as fault:
            # For good: a card that comes back may be another one, or its files may have moved.
            self._bus.deselect()
            self.notice = fault.args[0]
            self._log, self._slots, self._results = [], [], []
            self._standings = None
            self._work = self._write_for_ever()

    def _write_for_ever(self) -> Generator[None, None, None]:
        while True:
            sector = sector_in_runs(self._log, self._log_end)
            if self._log and not sector:
                self.notice = "hands.csv is full"
                self._log = []
                self._results = []
            while not self._results and self._standings is None:
                yield
            if self._results:
                yield from self._write_rows(sector)
                self._log_end += 1
            else:
                yield from self._write_standings(self._standings or [])

    def _write_rows(self, sector: int) -> Generator[None, None, None]:
        rows = ""
        while self._results:
            row = log_row(*self._rules + self._results[0])
            if len(rows) + len(row) > SECTOR:
                break
            rows += row
            self._results.pop(0)
            yield
        yield from self._bus.write_sector(sector, log_sector(rows))

    def _write_standings(self, standings: list[bytes]) -> Generator[None, None, None]:
        self._standings = None
        self._saves += 1
        slot = pack(SLOT_HEAD_FORMAT, SLOT_MAGIC, self._saves, len(standings)) + b"".join(standings)
        yield from self._bus.write_sector(sector_in_runs(self._slots, self._saves % SLOTS), slot)
