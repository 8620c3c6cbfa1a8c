"""Spells a picture of boardkit.signs as a board's `leds()` does."""

from boardkit.leds import BRIGHT_LEVEL, DIM_LEVEL
from boardkit.signs import DIM, number_pictures


def spelled(picture):
    level = DIM_LEVEL if picture & DIM else BRIGHT_LEVEL
    return ":".join(
        "".join(str(level * (picture >> 5 * x + y & 1)) for x in range(5)) for y in range(5)
    )


def number(value):
    """The first of its pictures."""
    return number_pictures(value)[0]


def wait_for_picture(room, board, picture, timeout_ms=5000):
    try:
        room.run_until(lambda: board.leds() == spelled(picture), timeout_ms)
    except TimeoutError:
        raise AssertionError(f"{board.name} shows {board.leds()}, not {spelled(picture)}") from None
