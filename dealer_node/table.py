"""What outlasts a change of game: the seats, the settings, the round count and the timer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from struct import pack
from typing import TYPE_CHECKING, Protocol

from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from protocol.dealer_link import DealerLink
from protocol.frames import (
    BLACKJACK,
    NO_BLOCK,
    PAUSED,
    PHASE_PLAYING,
    PHASE_STARTING,
    SOLO,
    TABLE_FORMAT,
)
from protocol.seat import Seat

LAST_ROUND = 0xFFFF
BOOT_IDS = 1 << 24

if TYPE_CHECKING:

    class CardWriter(Protocol):
        notice: str

        def save_round(self, table: Table) -> None: ...

        def save_standings(self, table: Table) -> None: ...

        def step(self, now: int) -> object: ...


class Table:
    def __init__(self, number: int, unique_id: bytes, randrange: Callable[[int], int]) -> None:
        self.number = number
        self.randrange = randrange
        self.boot = randrange(BOOT_IDS)
        self.link = DealerLink(unique_id[:2] + self.boot.to_bytes(3, "big"), self._describe)
        self.now = 0
        self.clock = 0  # like `now`, but it stands still in a pause
        self.deadline = 0
        self.game = BLACKJACK
        self.phase = PHASE_STARTING
        self.round = self.shuffles = 0
        self.block = NO_BLOCK
        self._ended = (0, 0, 0)
        # The SD card may replace these at start.
        self.bets: Sequence[int] = DEFAULT_BETS
        self.stick_total = DEFAULT_STICK_TOTAL
        self.pictures = bytearray()
        self.card: CardWriter | None = None
        self.card_status = ""
        self.notices: list[str] = []
        self.resumed = False

    def advance(self, now: int) -> None:
        if not self.link.flags & PAUSED:
            self.clock += now - self.now
        self.now = now

    def is_due(self) -> bool:
        return self.clock >= self.deadline

    def seconds_left(self) -> int:
        return max(0, self.deadline - self.clock + 999) // 1000

    def enter(self, phase: int, duration_ms: int) -> None:
        self.phase = phase
        self.deadline = self.clock + duration_ms
        self.link.announce()

    def ask(self, seat: Seat, want: int, sign: int, value: int) -> None:
        seat.ask(want, sign, value)
        self.link.publish(seat)

    def present_seats(self) -> list[Seat]:
        return [seat for seat in self.link.seats if seat.is_present()]

    def begin_round(self, duration_ms: int) -> None:
        self.round = self.round % LAST_ROUND + 1
        self.enter(PHASE_PLAYING, duration_ms)

    def end_round(self, reason: int) -> None:
        self._ended = (self.round, self.game, reason)
        if self.card:
            self.card.save_round(self)
        self.keep_standings()

    def keep_standings(self) -> None:
        self.resumed = False
        if self.card and not self.link.flags & SOLO:
            self.card.save_standings(self)

    def _describe(self) -> bytes:
        now_playing = (self.number, self.game, self.phase, self.round, self.seconds_left())
        return pack(TABLE_FORMAT, *(now_playing + self._ended)) + self.block
