"""What the felt held at each moment of a log, and what hindsight changes in that.

A replay tells a late result under its own round. So from then on it must show the score that
came with it, although the listener had yet to hear that.
"""

from collections.abc import Mapping
from typing import NamedTuple

from bittable.pages import page_state
from gateway.view.played_rounds import MOST_OPEN_ROUNDS
from gateway.view.seat import Settled
from gateway.words import Json
from protocol.frames import SEATS

MOST_SCORES = SEATS * MOST_OPEN_ROUNDS

Balances = dict[int, dict[int, int]]  # by seat and round


class Chart(NamedTuple):
    drawn: Json
    balances: Balances
    resumed: frozenset[int]
    moment: int


class Felt(NamedTuple):
    """Its parts are replaced and never changed, so one that is the same object is the same."""

    state: Json
    seats: dict[int, Json]
    """Before they are ranked, and with their own scores, which a private game hides."""
    chart: Chart | None
    session: int | None = None
    moment: int = 0
    """Its number among the felts of its table."""


NO_FELT = Felt({}, {}, None)


class HeardScore(NamedTuple):
    settled: Settled
    moment: int
    """Of the first felt that has it."""


class Hindsight:
    """For one table. Give it each round's scores as that round ends, and the felts in order."""

    def __init__(self) -> None:
        self._session: int | None = None
        self._scores: list[tuple[int, HeardScore]] = []  # each with its seat, oldest first
        self._charts: tuple[Chart | None, Chart | None] = None, None  # the last, as heard and true

    def learn(self, session: int, scores: Mapping[int, HeardScore]) -> None:
        if session != self._session:
            self._session, self._scores = session, []
        self._scores = [*self._scores, *scores.items()][-MOST_SCORES:]
        self._charts = None, None

    def corrected(self, felt: Felt) -> Felt:
        """The same object, if hindsight has nothing to add."""
        if not self._scores or felt.session != self._session or not felt.chart:
            return felt
        # The chart is drawn less often than the seats, so it is the last to catch up.
        self._scores = [each for each in self._scores if each[1].moment > felt.chart.moment]
        if (chart := self._chart(felt.chart, felt.state["round"])) is not felt.chart:
            felt = felt._replace(chart=chart)
        rescored = {
            seat: felt.seats[seat] | {"score": settled.score, "place": None}
            for seat, (settled, moment) in self._scores
            if moment > felt.moment and settled.game == felt.state["game"] and seat in felt.seats
        }
        return felt._replace(seats=felt.seats | rescored) if rescored else felt

    def _chart(self, heard: Chart, latest_round: int) -> Chart:
        known, true = self._charts
        if known is not heard or true is None:
            balances = dict(heard.balances)
            for seat, (settled, _) in self._scores:
                if settled.is_charted and settled.score is not None:
                    balances[seat] = balances.get(seat, {}) | {settled.round: settled.score}
            true = heard
            if balances != heard.balances:
                drawn = page_state.chart_of(balances, latest_round, heard.resumed)
                true = heard._replace(drawn=drawn, balances=balances)
            self._charts = heard, true
        return true
