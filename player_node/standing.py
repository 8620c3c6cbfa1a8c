"""A player's points and place, as pictures."""

from struct import unpack_from

from boardkit.signs import PLACE_ICON, POINTS_ICON, REFUSED_ICON, number_pictures, points_pictures
from protocol.frames import (
    BALANCE_AT,
    BLACKJACK,
    BULLS,
    HEADER_SIZE,
    SEAT_SIZE,
    STANDING_FRAME_FORMAT,
    WINS_AT,
)


def standing_pictures(frame: bytes) -> list[int]:
    """From the dealer's STANDING frame."""
    _, place, points = unpack_from(STANDING_FRAME_FORMAT, frame, HEADER_SIZE)
    pictures = [POINTS_ICON] + points_pictures(points)
    return pictures + [PLACE_ICON] + number_pictures(place) if place else pictures


def own_points_pictures(state: bytes) -> list[int]:
    """With no STANDING frame, a SEAT frame still has the points of its last result's game."""
    game = state[SEAT_SIZE + 1] >> 4 if len(state) > SEAT_SIZE + 1 and state[SEAT_SIZE] else 0
    if game == BULLS:
        return [POINTS_ICON] + points_pictures(state[WINS_AT])
    if game in (0, BLACKJACK):
        return [POINTS_ICON] + points_pictures(unpack_from(">i", state, BALANCE_AT)[0])
    return [REFUSED_ICON]
