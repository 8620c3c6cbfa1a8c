"""A running mean, and how far it can be trusted."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_STANDARD_ERRORS = NormalDist().inv_cdf(0.975)  # for 95%
FEWEST_FOR_AN_INTERVAL = 30  # with fewer, the normal approximation claims too much


@dataclass(slots=True)
class Tally:
    hands: int = 0
    won: int = 0
    winnings: int = 0
    _squares: int = 0

    def add(self, bet: int, won: bool, times: int = 1) -> None:
        self.hands += times
        self.won += times * won
        self.winnings += times * (bet if won else -bet)
        self._squares += times * bet * bet

    @property
    def mean(self) -> float | None:
        return self.winnings / self.hands if self.hands else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of the mean."""
        if self.hands < FEWEST_FOR_AN_INTERVAL:
            return None
        mean = self.winnings / self.hands
        variance = (self._squares * self.hands - self.winnings**2) / self.hands / (self.hands - 1)
        margin = _STANDARD_ERRORS * sqrt(variance / self.hands)
        return mean - margin, mean + margin
