"""Scans a key matrix that has no diodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.buttons import SETTLE_MS
from boardkit.settings import KEYPAD_COLUMNS, KEYPAD_LEGEND, KEYPAD_ROWS

if TYPE_CHECKING:
    from boardkit.hardware import Board, Pin

_LEGEND = KEYPAD_LEGEND.encode()


class Keypad:
    """A key counts at first contact, and again only once it has been steadily open."""

    def __init__(self, board: Board) -> None:
        self._rows: list[Pin] = [getattr(board, name) for name in KEYPAD_ROWS]
        self._columns: list[Pin] = [getattr(board, name) for name in KEYPAD_COLUMNS]
        self._down = self._counted = self._settled_at = 0  # the first two have a bit for each key
        # A pin's pull-down comes on at its first read, which may still find the pin high.
        for pin in self._rows + self._columns:
            pin.read_digital()

    def new_key(self, now: int) -> int:
        """The character code of a key that has just gone down, or 0."""
        down = index = key = doubt = 0
        for row in self._rows:
            row.write_digital(1)
            for column in self._columns:
                if column.read_digital():
                    down |= 1 << index
                    doubt += 1
                    if not self._counted >> index & 1:
                        key = _LEGEND[index]
                        doubt += 1
                index += 1
            row.read_digital()  # an idle row is an input, so two keys cannot short two outputs
        if down != self._down:
            self._down = down
            self._settled_at = now + SETTLE_MS
        self._counted = down if now >= self._settled_at else self._counted | down
        # One new key beside at most one old one: any more, and it might be a ghost.
        return key if doubt < 4 else 0
