"""Spells a picture of boardkit.signs as a board's `leds()` does."""

from boardkit.leds import BRIGHT_LEVEL, DIM_LEVEL
from boardkit.signs import number_pictures


def spelled(picture):
    bright_columns = 5 - (picture >> 25)
    return ":".join(
        "".join(
            str((BRIGHT_LEVEL if x < bright_columns else DIM_LEVEL) * (picture >> 5 * x + y & 1))
            for x in range(5)
        )
        for y in range(5)
    )


def number(value):
    (picture,) = number_pictures(value)
    return picture


def wait_for_picture(room, board, picture, timeout_ms=5000):
    try:
        room.run_until(lambda: board.leds() == spelled(picture), timeout_ms)
    except TimeoutError:
        raise AssertionError(f"{board.name} shows {board.leds()}, not {spelled(picture)}") from None
