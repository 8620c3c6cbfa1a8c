"""Works out which bets and house rules were in force in each round.

They may change in the lobby or on the podium, and a listener that has missed frames may have
missed either. So a RULES frame speaks only for the TABLE frames that are provably of its game.
"""

from dataclasses import dataclass
from typing import NamedTuple

from gateway.view.rounds import IN_PLAY
from protocol.frames import PHASE_RESULTS, PHASE_WAITING
from protocol.messages import TableMessage


class Terms(NamedTuple):
    bets: tuple[int, ...]
    house: int


_IN_A_ROUND = (*IN_PLAY, PHASE_RESULTS)


@dataclass
class _Span:
    """Play in which the terms cannot have changed."""

    terms: Terms | None = None


class TermsInForce:
    """Of one boot. `breaks` is how often the dealer's frames have been missed so far."""

    def __init__(self) -> None:
        self.heard: set[Terms] = set()
        self._spans: dict[int, _Span] = {}  # by round
        self._span: _Span | None = None  # none between games
        self._fresh: list[Terms] = []  # those that held at some time since the last TABLE frame
        self._round = 0  # that the last TABLE frame was in the middle of
        self._table_breaks = self._rules_breaks = 0

    def of(self, number: int) -> Terms | None:
        """None if they cannot be known."""
        return self._spans[number].terms if number in self._spans else None

    def apply_rules(self, terms: Terms, breaks: int) -> None:
        self.heard.add(terms)
        self._fresh.append(terms)
        self._rules_breaks = breaks

    def apply_table(self, table: TableMessage, breaks: int) -> bool:
        """Whether the terms have changed in mid-game since the last one."""
        number = table.round if table.phase in _IN_A_ROUND else 0
        is_unbroken = breaks == self._table_breaks and (number or table.phase == PHASE_WAITING)
        span, has_changed = self._span, False
        if span and (is_unbroken or 0 < number == self._round):
            for terms in self._fresh:
                if span.terms not in (None, terms):
                    span, has_changed = _Span(), True
                span.terms = terms
        else:
            span = _Span() if number else None
        if span and number != self._round:
            self._spans[number] = span
        # A change is sent at once, so the last terms still hold if no frame has been missed.
        self._fresh = self._fresh[-1:] if breaks == self._rules_breaks else []
        self._span, self._round, self._table_breaks = span, number, breaks
        return has_changed
