"""An overlay that uses resident code."""

from tour.scoring import double
from tour.shapes import Square


def score(cards: int) -> int:
    return double(Square(cards).area())
