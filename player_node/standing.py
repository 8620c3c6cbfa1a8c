"""A player's points and place, as pictures."""

from struct import unpack_from

from boardkit.signs import MINUS_ICON, PLACE_ICON, POINTS_ICON, number_pictures
from protocol.frames import (
    HEADER_SIZE,
    STANDING_FRAME_FORMAT,
)


def standing_pictures(frame: bytes) -> list[int]:
    """From the dealer's STANDING frame."""
    _, place, points = unpack_from(STANDING_FRAME_FORMAT, frame, HEADER_SIZE)
    pictures = [POINTS_ICON] + [MINUS_ICON] * (points < 0) + number_pictures(abs(points))
    return pictures + [PLACE_ICON] + number_pictures(place) if place else pictures
