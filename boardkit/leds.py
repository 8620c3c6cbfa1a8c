"""Shows pictures on the LEDs in turn, without ever waiting."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boardkit.hardware import Display

BEAT_MS = 600
BRIGHT_LEVEL = 9
DIM_LEVEL = 5


class Leds:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._shown = -1
        self.notify((), 0)

    def notify(self, pictures: Sequence[int], now: int) -> None:
        """Show these once, before going back to the first of those given to `cycle`."""
        self._notice = pictures
        self._since = now

    def cycle(self, pictures: Sequence[int], now: int) -> None:
        beat = (now - self._since) // BEAT_MS - len(self._notice)
        picture = self._notice[beat] if beat < 0 else pictures[beat % len(pictures)]
        if picture != self._shown:
            self._show(picture)

    def _show(self, picture: int) -> None:
        self._shown = picture
        set_pixel, first_dim = self._display.set_pixel, 5 - (picture >> 25)
        for x in range(5):
            level = BRIGHT_LEVEL if x < first_dim else DIM_LEVEL
            # Written out, because a loop here would delay every answer by 0.2 ms.
            set_pixel(x, 0, picture & 1 and level)
            set_pixel(x, 1, picture & 2 and level)
            set_pixel(x, 2, picture & 4 and level)
            set_pixel(x, 3, picture & 8 and level)
            set_pixel(x, 4, picture & 16 and level)
            picture >>= 5
