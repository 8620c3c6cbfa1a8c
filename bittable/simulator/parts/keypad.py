"""Switches: single pins held at a level, and a key matrix without diodes."""

from __future__ import annotations

from collections.abc import Sequence

from bittable.simulator.pins import PINS, mask


class Switches:
    def __init__(self) -> None:
        self._high = self._low = 0

    def set(self, pin: int, level: bool | None) -> None:
        self._high = self._high & ~(1 << pin) | (level is True) << pin
        self._low = self._low & ~(1 << pin) | (level is False) << pin

    def drive(self, outputs: int, levels: int) -> tuple[int, int]:
        return self._high, self._low


class Keypad:
    """A held key joins its row to its column, so three keys can make a ghost of a fourth."""

    def __init__(
        self,
        rows: Sequence[str] = ("P0", "P1", "P2", "P8"),
        columns: Sequence[str] = ("P13", "P14", "P15", "P16"),
        legend: Sequence[str] = ("123A", "456B", "789C", "*0#D"),
    ) -> None:
        self._keys = {
            key: mask(PINS[row], PINS[column])
            for row, keys in zip(rows, legend, strict=True)
            for column, key in zip(columns, keys, strict=True)
        }
        self.held: set[int] = set()
        self.shorted = False  # held keys have joined an output driven high to one driven low

    def hold(self, key: str) -> None:
        self.held.add(self._keys[key])

    def release(self, key: str) -> None:
        self.held.discard(self._keys[key])

    def drive(self, outputs: int, levels: int) -> tuple[int, int]:
        high, low = self._reach(outputs & levels), self._reach(outputs & ~levels)
        self.shorted |= bool(high & low)
        return high & ~outputs, low & ~outputs

    def _reach(self, pins: int) -> int:
        for _ in self.held:
            for joined in self.held:
                if joined & pins:
                    pins |= joined
        return pins
