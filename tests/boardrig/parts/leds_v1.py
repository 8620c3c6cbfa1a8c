"""The V1's LEDs: wired as 3 rows by 9 columns, and dimmed by software that toggles the pins."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from itertools import pairwise

from bittable.simulator.units import MS, US

from ..wiring import Wiring

_FIRST_COLUMN, _COLUMNS, _FIRST_ROW = 4, 9, 13
_COLUMN_PINS, _ROW_PINS = 0x1FF0, 0xE000
_AFTERGLOW = 25 * MS  # longer than one scan of the matrix

# The wired (row, column) of each LED in the picture.
_PLACES = (
    ((0, 0), (1, 3), (0, 1), (1, 4), (0, 2)),
    ((2, 3), (2, 4), (2, 5), (2, 6), (2, 7)),
    ((1, 1), (0, 8), (1, 2), (2, 8), (1, 0)),
    ((0, 7), (0, 6), (0, 5), (0, 4), (0, 3)),
    ((2, 2), (1, 6), (2, 0), (1, 5), (2, 1)),
)
# MicroPython lights levels 1 to 9 for 32, 64, 128, 240, 448, 848, 1632, 3184 and 6000 us.
_LEVEL_STARTS = [us * US for us in (1, 46, 92, 176, 330, 620, 1180, 2280, 4400)]


class V1LedMatrix:
    """Times each LED while its row is on, so a row's brightnesses are known when it goes off."""

    def __init__(self, wiring: Wiring, now: Callable[[], int]) -> None:
        self._now = now
        self._changes: list[tuple[int, int]] = []  # (when, columns sinking) since the row lit
        self._lit = 0
        self._scans: dict[int, list[tuple[int, int]]] = {}  # the last whole one, by row pin
        wiring.on_output = self._pins_changed

    def picture(self) -> str:
        rows = [self._brightnesses(row) for row in range(3)]
        return ":".join("".join(str(rows[r][c]) for r, c in line) for line in _PLACES)

    def _pins_changed(self, outputs: int, levels: int) -> None:
        lit, change = outputs & levels & _ROW_PINS, (self._now(), outputs & ~levels & _COLUMN_PINS)
        if lit != self._lit:
            self._scans[self._lit] = [*self._changes, change]
            self._lit, self._changes = lit, [change]
        elif lit and change[1] != self._changes[-1][1]:
            self._changes.append(change)

    def _brightnesses(self, row: int) -> list[int]:
        scan = self._scans.get(1 << _FIRST_ROW + row)
        if not scan or self._now() - scan[-1][0] >= _AFTERGLOW:
            return [0] * _COLUMNS
        spans = [(end - start, sinking) for (start, sinking), (end, _) in pairwise(scan)]
        return [
            bisect(_LEVEL_STARTS, sum(time for time, sinking in spans if sinking >> pin & 1))
            for pin in range(_FIRST_COLUMN, _FIRST_COLUMN + _COLUMNS)
        ]
