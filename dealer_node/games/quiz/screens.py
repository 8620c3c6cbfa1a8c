"""The quiz on the dealer's OLED and LEDs."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table

FIRST_BAR_PAGE = 2
BAR_AT = 16
LONGEST_BAR = 96
LED_ROWS = 5


def draw_first_question(canvas: Canvas, page: int, table: Table) -> None:
    if page in (1, 2):
        canvas.large("QUIZ", page - 1)
    elif page == 4:
        canvas.centred("Ask a question aloud" if table.heard_seats() else "Waiting for players")


def draw_tally(canvas: Canvas, page: int, tally: bytes, right: int, is_marked: bool) -> None:
    answer = page - FIRST_BAR_PAGE + 1
    if page == 0:
        if is_marked:
            canvas.centred("%d was right" % right if right else "That was a vote")
        else:
            canvas.ends("Right answer?", "%d" % right if right else "none")
        canvas.underline()
    elif 0 < answer <= len(tally):
        count = tally[answer - 1]
        canvas.ends((">%d" if answer == right else " %d") % answer, "%d" % count)
        canvas.blit(BAR_AT, b"\x7f" + b"\x3e" * _scaled(count, tally, LONGEST_BAR))


def bars_picture(tally: bytes) -> int:
    """A column of LEDs for each answer, spread out if there is room."""
    picture, gap = 0, 1 if len(tally) > 3 else 2
    for index, count in enumerate(tally):
        height = _scaled(count, tally, LED_ROWS)
        picture |= (1 << height) - 1 << LED_ROWS - height << LED_ROWS * gap * index
    return picture


def _scaled(count: int, tally: bytes, longest: int) -> int:
    """Rounded down, so that only the most picked is the longest; but one pick always shows."""
    return count and max(1, count * longest // max(tally))
