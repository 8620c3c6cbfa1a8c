"""Mean winnings per hand, and how far the mean can be trusted."""

from collections import Counter
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

_STANDARD_ERRORS = NormalDist().inv_cdf(0.975)  # for 95%
FEWEST_FOR_AN_INTERVAL = 30  # rounds; with fewer, the normal approximation claims too much


class RoundTotal(NamedTuple):
    hands: int
    won: int
    winnings: int


class Winnings:
    """Hands that face the same dealer win and lose together, so the unit of chance is a round."""

    def __init__(self, rounds: Counter[RoundTotal]) -> None:
        self._rounds = rounds
        self.hands = sum(total.hands * times for total, times in rounds.items())
        self.won = sum(total.won * times for total, times in rounds.items())
        self.winnings = sum(total.winnings * times for total, times in rounds.items())
        self.mean = self.winnings / self.hands if self.hands else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of the mean."""
        count, mean = self._rounds.total(), self.mean
        if mean is None or count < FEWEST_FOR_AN_INTERVAL:
            return None
        squares = sum(
            (total.winnings - total.hands * mean) ** 2 * times
            for total, times in sorted(self._rounds.items())
        )
        margin = _STANDARD_ERRORS * sqrt(squares * count / (count - 1)) / self.hands
        return mean - margin, mean + margin
