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
        self._drive_all_rows()

    def _drive_all_rows(self) -> None:
        """Between scans, so that the columns alone tell whether any key is down."""
        for row in self._rows:
            row.write_digital(1)

    def new_key(self, now: int) -> int:
        """The character code of a key that has just gone down, or 0."""
        if self._counted:
            self._drive_all_rows()
            return self._scan(now)
        for column in self._columns:
            if column.read_digital():
                return self._scan(now)
        return 0

    def _scan(self, now: int) -> int:
        rows, columns = self._rows, self._columns
        closed = [column for column in columns if column.read_digital()]
        down = first = key = doubt = 0
        for row in rows:
            row.read_digital()  # an input, so that two keys cannot short two outputs
        for row in rows:
            row.write_digital(1)
            for column in closed:
                if column.read_digital():
                    place = first + columns.index(column)
                    down |= 1 << place
                    doubt += 1
                    if not self._counted >> place & 1:
                        key = _LEGEND[place]
                        doubt += 1
            row.read_digital()
            first += len(columns)
        if down != self._down:
            self._down = down
            self._settled_at = now + SETTLE_MS
        self._counted = down if now >= self._settled_at else self._counted | down
        if not self._counted:  # or else the next look does it, so that a move is sent sooner
            self._drive_all_rows()
        # One new key beside at most one old one: any more, and it might be a ghost.
        return key if doubt < 4 else 0
