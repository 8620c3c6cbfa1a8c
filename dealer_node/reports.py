"""What a hosted dealer and its host tell each other. Boards never load this."""

from typing import NamedTuple, Protocol

from protocol.messages import RulesMessage, SeatMessage, TableMessage


class SeatReport(NamedTuple):
    """A seat that someone has."""

    seat: int
    board: str | None
    """Its unique id in hex, if that is known."""
    is_present: bool
    is_deciding: bool
    is_sitting_out: bool


class RoundReport(NamedTuple):
    """What was settled at one moment, in the form in which the air will have it."""

    table: TableMessage
    rules: RulesMessage | None
    seats: list[tuple[SeatMessage, str | None]]
    """Those with a new result, each with its board."""
    has_ended: bool
    """Whether the table's `ended_round` is news."""
    frames: list[bytes]
    """Those that will tell of it. None has been sent yet."""


class SeatScores(NamedTuple):
    scores: dict[int, int]
    """By the number of each game in which it has one."""
    won: int = 0
    lost: int = 0


class Host(Protocol):
    """It keeps the scores, which belong to whoever holds each board."""

    def take_report(self, report: RoundReport) -> None: ...

    def has_stored_reports(self) -> bool: ...

    def scores_at(self, board: str | None) -> SeatScores: ...

    def clear_scores(self) -> None: ...

    def keeps_out(self, board: str) -> bool: ...
