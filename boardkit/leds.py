"""Shows pictures on the LEDs in turn, without ever waiting."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardkit.signs import DIM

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
        """Only the pixels that change, and written out, because a player is waiting to see it."""
        changed = picture ^ self._shown
        if changed < 0 or changed & DIM:
            changed = -1
        self._shown = picture
        set_pixel, level = self._display.set_pixel, DIM_LEVEL if picture & DIM else BRIGHT_LEVEL
        for x in range(5):
            if changed & 1:
                set_pixel(x, 0, picture & 1 and level)
            if changed & 2:
                set_pixel(x, 1, picture & 2 and level)
            if changed & 4:
                set_pixel(x, 2, picture & 4 and level)
            if changed & 8:
                set_pixel(x, 3, picture & 8 and level)
            if changed & 16:
                set_pixel(x, 4, picture & 16 and level)
            picture >>= 5
            changed >>= 5
