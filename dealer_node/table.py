"""What outlasts a change of game: the seats, the settings, the round count and the timer."""

from __future__ import annotations

from collections.abc import Callable
from struct import pack
from typing import TYPE_CHECKING, Protocol

from boardkit.settings import GAME_NAMES, ROUNDS, TURN_SECONDS
from protocol.blocks import block_state, open_block
from protocol.dealer_link import SILENT_MS, DealerLink
from protocol.frames import (
    LAST_ROUND,
    NO_BLOCK,
    PAUSED,
    PHASE_LOBBY,
    PHASE_PLAYING,
    PHASE_STARTING,
    SCORES_LOST,
    SEATS_LOST,
    SOLO,
    STATE_PLAYING,
    TABLE_FORMAT,
)
from protocol.seat import Seat
from protocol.seating import AWAY_MS

BOOT_IDS = 1 << 24
LAST_CHANCE_MS = 12_000  # for a silent board to come back in, once the others have finished

if TYPE_CHECKING:

    class CardWriter(Protocol):
        notice: str

        def save_result(self, table: Table, seat: Seat) -> None: ...

        def save_round(self, table: Table) -> None: ...

        def save_standings(self, table: Table) -> None: ...

        def step(self, now: int) -> object: ...


def _no_score(seat: Seat) -> None:
    return None


class Table:
    def __init__(
        self, number: int, unique_id: bytes, randrange: Callable[[int], int], capacity: int
    ) -> None:
        self.number = number
        self.randrange = randrange
        self.boot = randrange(BOOT_IDS)
        self.link = DealerLink(
            unique_id[:2] + self.boot.to_bytes(3, "big"), self.describe, capacity
        )
        self.link.standing_of = self.standing_of
        self.link.before_giving_away = self._save_early
        self.now = 0
        self.clock = 0  # like `now`, but it stands still in a pause
        self.deadline = 0
        self.moved_at = 0  # by `clock`: the last move that counted, or the start of the round
        # A game's entry sets these three when it is chosen.
        self.game = 0
        self.game_name = ""
        self.score_of: Callable[[Seat], int | None] = _no_score
        self.phase = PHASE_STARTING
        self.round = self.shuffles = 0
        self.block = NO_BLOCK
        self.ended = (0, 0, 0)  # the last round to end, its game and the reason
        self.game_names = GAME_NAMES
        self.turn_ms = TURN_SECONDS * 1000
        self.rounds_to_play = ROUNDS  # before the podium; 0 for no end
        self.house = self.digits = 0  # the house rules, which its dealer sets
        self.rounds_played = 0  # since the game was started
        self.waits_between_rounds = self.told_to_go_on = False
        # From the SD card, in place of a game's own: the body of RULES, and the cards' pictures.
        self.rules = b""
        self.pictures: bytearray | None = None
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
        self.link.away_ms = SILENT_MS if phase == PHASE_LOBBY else AWAY_MS  # no hand waits for it
        self.deadline = self.clock + duration_ms
        self.link.announce()

    def ask(self, seat: Seat, want: int, sign: int, value: int) -> None:
        seat.ask(want, sign, value)
        self.link.publish(seat)

    def present_seats(self) -> list[Seat]:
        return [seat for seat in self.link.seats if seat.is_present()]

    def is_silent(self, seat: Seat) -> bool:
        """Whether its board is off or out of range. Heavy loss is not enough for that."""
        return seat.token != 0 and self.now - seat.heard_at >= SILENT_MS

    def heard_seats(self) -> list[Seat]:
        """Those that are in a round which starts now."""
        return [seat for seat in self.present_seats() if not self.is_silent(seat)]

    def deciding(self) -> list[Seat]:
        """Those whose moves the round still needs, unless they have been removed."""
        return [
            seat
            for seat in self.link.seats
            if block_state(seat.play) == STATE_PLAYING and (seat.token or seat.is_present())
        ]

    def waits_in_vain(self) -> bool:
        """Whether the round is kept open only by boards that have gone, while others wait."""
        deciding = self.deciding()
        for seat in deciding:
            if self.clock < self.moved_at + LAST_CHANCE_MS or not self.is_silent(seat):
                return False
        return not deciding or len(self.heard_seats()) > 0

    def standing_of(self, seat: Seat) -> tuple[int, int]:
        """Its place and score in the chosen game; 0 and 0 with no score. Ties share a place."""
        score = self.score_of(seat)
        if score is None:
            return 0, 0
        place = 1
        for other in self.link.seats:
            theirs = self.score_of(other)
            place += theirs is not None and theirs > score
        return place, score

    def clear_standings(self) -> None:
        for seat in self.link.seats:
            seat.clear_standing()
            self.link.publish(seat)
        self.keep_standings()

    def start_next_round(self) -> None:
        """For a table that waits between rounds."""
        self.told_to_go_on = True

    def may_go_on(self) -> bool:
        return self.told_to_go_on or not self.waits_between_rounds

    def begin_round(self, duration_ms: int) -> None:
        self.moved_at = self.clock
        self.told_to_go_on = False
        self.round = self.round % LAST_ROUND + 1
        self.enter(PHASE_PLAYING, duration_ms)

    def end_round(self, reason: int) -> None:
        self.ended = (self.round, self.game, reason)
        self.rounds_played += 1
        if self.card:
            self.card.save_round(self)
        self.keep_standings()

    def keep_standings(self) -> None:
        self.resumed = False
        self.link.set_flag(SCORES_LOST | SEATS_LOST, False)
        if self.card and not self.link.flags & SOLO:
            self.card.save_standings(self)

    def _save_early(self, seat: Seat) -> None:
        """A seat that changes hands in mid-round has lost its result by the time the round ends."""
        if self.card and self.ended[0] != self.round == open_block(seat.result)[2]:
            self.card.save_result(self, seat)

    def describe(self) -> bytes:
        """Its part of a TABLE frame."""
        now_playing = (self.number, self.game, self.phase, self.round, self.seconds_left())
        return pack(TABLE_FORMAT, *(now_playing + self.ended)) + self.block
