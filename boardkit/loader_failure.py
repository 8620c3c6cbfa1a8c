"""What a board does about an error that escapes its program, such as no memory to load it."""

from sys import print_exception  # type: ignore[attr-defined]

from microbit import display, reset

FAILED_TO_LOAD = "E0"


def give_up(error: BaseException) -> None:
    try:
        print_exception(error)
        display.scroll(FAILED_TO_LOAD)
    finally:
        reset()
