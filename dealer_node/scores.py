"""A seat's scores in generic games. It is apart from `Seat` so as to stay out of the heap."""

from protocol.seat import Seat


def set_score(seat: Seat, game: int, score: int, seats: list[Seat]) -> None:
    """Seats with equal scores share one copy."""
    scores = dict(seat.scores)
    scores[game] = score
    for other in seats:
        if other.scores == scores:
            scores = other.scores
    seat.scores = scores
