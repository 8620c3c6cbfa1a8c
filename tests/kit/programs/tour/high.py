"""An overlay that loads another."""

from tour.data import only_for_high
from tour.scoring import double

BONUS = 1000


def score(cards: int) -> int:
    from tour.low import score as low

    return only_for_high(double(cards)) + low(cards)
