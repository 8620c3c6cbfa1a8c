"""The V2's 5x5 LED matrix, read off the pins each time a row is switched on."""

from __future__ import annotations

from collections.abc import Callable

from bittable.simulator.units import MS

from ..chip import Chip
from ..peripherals.timer import CC, COMPARE
from ..wiring import Wiring

_ROWS = (21, 22, 15, 24, 19)
_COLUMNS = (28, 11, 31, 37, 30)
_AFTERGLOW = 25 * MS  # longer than one scan of the matrix


class LedMatrix:
    def __init__(self, wiring: Wiring, chip: Callable[[], Chip]) -> None:
        self._chip = chip
        self._rows: dict[int, tuple[int, list[int]]] = {}  # pin: (when lit, brightnesses)
        wiring.on_rise.update(dict.fromkeys(_ROWS, self._row_lit))

    def picture(self) -> str:
        now, rows = self._chip().cpu.now, []
        for pin in _ROWS:
            when, row = self._rows.get(pin, (0, []))
            rows.append("".join(map(str, row)) if row and now - when < _AFTERGLOW else "00000")
        return ":".join(rows)

    def _row_lit(self, row: int) -> None:
        chip = self._chip()
        sinking = chip.gpio.outputs & ~chip.gpio.out
        columns = {pin: 9 * (sinking >> pin & 1) for pin in _COLUMNS}
        for pin, initial_level, set_task in chip.gpiote.task_pins():
            columns[pin] = 0 if initial_level else self._brightness(chip, set_task)
        self._rows[row] = chip.cpu.now, [columns[pin] for pin in _COLUMNS]

    @staticmethod
    def _brightness(chip: Chip, set_task: int) -> int:
        """A column is lit until a timer compare sets it high. Each step doubles that time."""
        for event, task in chip.ppi.links():
            if task == set_task:
                timer = chip.peripherals[event & ~0xFFF]
                duty = timer[CC + (event & 0xFFF) - COMPARE] / timer[CC]
                return min(9, int(duty * 256 * 1.4).bit_length())
        return 9
