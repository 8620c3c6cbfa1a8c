"""What an audit tells a game of one dealer's boot, so that the game can check it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from bittable.games.findings import Findings, Place, Unchecked
from protocol.messages import Result, RulesMessage, SeatMessage, TableMessage


@dataclass(eq=False)
class RoundRecord:
    place: Place
    seats: set[int] = field(default_factory=set)
    results: dict[int, Result] = field(default_factory=dict)
    rescored: set[int] = field(default_factory=set)
    """Seats that the host may have given other scores, unheard, just before their results."""
    void: bool = False
    breaks_at_start: int | None = None
    whole: bool | None = None
    """No frame was missed from the players' turn to the end, so every player was heard."""


class Change(Enum):
    """What can have moved a seat's scores since the last frame of it that was heard."""

    UNPLAYED = auto()  # it has had no result, so they are at nothing
    NOTHING = auto()
    NEXT_RESULT = auto()  # this frame's, and no other
    FIRST_RESULT = auto()  # this frame's, from nothing
    UNHEARD = auto()  # this frame's result, and perhaps others


class GameAudit(ABC):
    """`breaks` is how often the dealer's frames have been missed so far."""

    unheard_score = Unchecked.STANDING
    """What goes unchecked at one of its results, when the seat's frame before was not heard."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    def apply_rules(self, rules: RulesMessage, place: Place, breaks: int) -> None:
        return None

    def apply_table(self, table: TableMessage, shown: RoundRecord | None, breaks: int) -> None:
        """Any game's. `shown` is the round that is in play or showing its results."""
        return

    @abstractmethod
    def check_score(
        self, place: Place, change: Change, before: SeatMessage | None, now: SeatMessage
    ) -> None:
        """At a frame of any game, since only this game's results may move its score."""

    @abstractmethod
    def apply_block(self, record: RoundRecord, block: Any, seat: SeatMessage, ended: bool) -> None:
        """One of its own. `ended` is whether the dealer has said that the round is over."""

    @abstractmethod
    def check(self, record: RoundRecord) -> None:
        """Each round of any game, in order, once the whole log has been read."""
