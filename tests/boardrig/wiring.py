"""The circuit board around the chip: whatever is connected to the pins.

A pin is numbered 32 * port + bit; a set of pins or levels is a bit mask of those numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from bittable.simulator.pins import PINS, mask


class PinDriver(Protocol):
    def drive(self, outputs: int, levels: int) -> tuple[int, int]:
        """Given the chip's output pins and their levels, return (pins held high, held low)."""


class Renumbered:
    """Lets a part that uses the V2's pin numbers plug into a board with other numbers."""

    def __init__(self, driver: PinDriver, pins: Mapping[str, int]) -> None:
        pairs = [(pin, PINS[name]) for name, pin in pins.items()]
        self._driver = driver
        self._outward = cache(lambda bits: mask(*(to for pin, to in pairs if bits >> pin & 1)))
        self._inward = cache(lambda bits: mask(*(to for to, pin in pairs if bits >> pin & 1)))

    def drive(self, outputs: int, levels: int) -> tuple[int, int]:
        high, low = self._driver.drive(self._outward(outputs), self._outward(levels))
        return self._inward(high), self._inward(low)


class I2cDevice(Protocol):
    def write(self, data: bytes) -> None: ...

    def read(self, count: int) -> bytes: ...


class SpiDevice(Protocol):
    def exchange(self, data: bytes, selected: bool) -> bytes:
        """Answer a byte for each byte. Clocks also arrive while the device is not selected."""


@dataclass
class SpiSlot:
    device: SpiDevice
    select: int
    bus: tuple[int, int, int]  # SCK, MOSI, MISO


@dataclass
class Wiring:
    """Outlives a reset of the chip."""

    drivers: list[PinDriver] = field(default_factory=list)
    i2c: dict[tuple[int, int], I2cDevice] = field(default_factory=dict)  # by (SCL, address)
    spi: list[SpiSlot] = field(default_factory=list)
    on_rise: dict[int, Callable[[int], None]] = field(default_factory=dict)  # by output pin
    on_output: Callable[[int, int], None] | None = None  # told (output pins, their levels)
    usb_out: bytearray = field(default_factory=bytearray)
    usb_in: bytearray = field(default_factory=bytearray)
