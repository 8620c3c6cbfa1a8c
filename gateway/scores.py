"""A seat's score in a game, and the places that scores give. Nothing else on the host ranks."""

from collections.abc import Mapping
from typing import TypeVar

from gateway.words import Json
from protocol.results import BLACKJACK_NAME, BULLS_NAME

K = TypeVar("K")
Standing = tuple[int, int | None]
"""A seat's place in a game, which is 0 for none, and its score."""


def places(scores: Mapping[K, int | None]) -> dict[K, int]:
    """As the dealer gives them: ties share a place, and no score has place 0."""
    first: dict[int | None, int] = {None: 0}
    best_first = sorted((score for score in scores.values() if score is not None), reverse=True)
    for place, score in enumerate(best_first, 1):
        first.setdefault(score, place)
    return {key: first[score] for key, score in scores.items()}


def score_of(seat: Json, game: str | None) -> int | None:
    """Of a seat in a `state` payload, which has three shapes for it. None if it has none yet."""
    score: int | None
    if game == BLACKJACK_NAME:
        # Frames do not say which games a resumed seat has played. So its balance of 0 is a
        # score, unless the dealer has given it no place.
        resumed = seat.get("resumed") if seat.get("place") is None else seat["place"]
        score = seat["balance"] if seat["balance"] or seat.get("history") or resumed else None
    elif game == BULLS_NAME:
        score = seat["wins"] or None
    else:
        score = seat.get("scores", {}).get(game)
    return score
