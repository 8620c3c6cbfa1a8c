"""The circuit board around the chip: pin names, and whatever is connected to the pins.

A pin is numbered 32 * port + bit; a set of pins or levels is a bit mask of those numbers.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from bittable.simulator.pins import PINS, mask

LED_ROWS = (21, 22, 15, 24, 19)
LED_COLUMNS = (28, 11, 31, 37, 30)
INTERNAL_SCL, INTERNAL_SDA, INTERNAL_IRQ = 8, 16, 25
USB_TX, USB_RX = 6, 40

STRONG_PULL_UPS = mask(INTERNAL_SCL, INTERNAL_SDA, *(PINS[p] for p in ("A", "B", "P19", "P20")))
WEAK_PULL_UPS = mask(*(PINS[p] for p in ("P0", "P1", "P2", "LOGO")))  # 10 megohms


class PinDriver(Protocol):
    def drive(self, outputs: int, levels: int) -> tuple[int, int]:
        """Given the chip's output pins and their levels, return (pins held high, held low)."""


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
    usb_out: bytearray = field(default_factory=bytearray)
    usb_in: bytearray = field(default_factory=bytearray)
