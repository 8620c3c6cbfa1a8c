"""Stands in for the firmware's `microbit` module, wired to the models of the parts."""

import errno
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bittable.simulator.parts.keypad import Keypad
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.parts.ssd1306 import Ssd1306
from bittable.simulator.pins import PINS
from bittable.simulator.units import SECOND
from boardkit.settings import CARD_SELECT

Spend = Callable[[int], int]


class Pins:
    """Inputs are pulled down, unless held keys join them to an output that is high."""

    def __init__(self, keypad: Keypad) -> None:
        self.keypad = keypad
        self.outputs = self.levels = 0
        self.used = 0  # until its first use a pin floats, and may still be high as it is read


class Pin:
    PULL_UP = 0

    def __init__(self, pins: Pins, name: str) -> None:
        self._pins, self._bit = pins, 1 << PINS[name]

    def read_digital(self) -> int:
        pins = self._pins
        pins.outputs &= ~self._bit
        if not pins.used & self._bit:
            pins.used |= self._bit
            return 1
        if not pins.keypad.held:
            return 0
        return int(bool(pins.keypad.drive(pins.outputs, pins.levels)[0] & self._bit))

    def write_digital(self, level: int, /) -> None:
        pins = self._pins
        pins.used |= self._bit
        pins.outputs |= self._bit
        pins.levels = pins.levels | self._bit if level else pins.levels & ~self._bit

    def set_pull(self, pull: int, /) -> None:
        """Only MISO is ever pulled up, and `Spi` takes it that it is."""

    def is_driven_low(self) -> bool:
        return bool(self._pins.outputs & ~self._pins.levels & self._bit)


class Switch:
    """A button, or the logo."""

    def __init__(self) -> None:
        self.down = False
        self._presses = 0

    def set(self, down: bool) -> None:
        self._presses += down and not self.down
        self.down = down

    def get_presses(self) -> int:
        presses, self._presses = self._presses, 0
        return presses

    def is_pressed(self) -> bool:
        return self.down

    is_touched = is_pressed


class Display:
    """Text is kept as text: the firmware's font is not modelled."""

    def __init__(self) -> None:
        self.rows = [[0] * 5 for _ in range(5)]
        self.text = ""
        self._spelled = ""

    def set_pixel(self, x: int, y: int, brightness: int, /) -> None:
        self.rows[y][x] = brightness
        self._spelled = ""

    def spelled(self) -> str:
        """It is asked for far more often than it changes."""
        if not self._spelled:
            self._spelled = ":".join("".join(map(str, row)) for row in self.rows)
        return self._spelled

    def show(self, text: str, /) -> None:
        self.text = text

    scroll = show


class I2c:
    def __init__(self, devices: dict[int, Ssd1306], spend: Spend) -> None:
        self._devices, self._spend = devices, spend
        self._bit_time = SECOND // 100_000

    def init(self, freq: int) -> None:
        self._bit_time = SECOND // freq

    def read(self, address: int, count: int, /) -> bytes:
        return self._reach(address, count).read(count)

    def write(self, address: int, data: bytes | bytearray, /) -> None:
        self._reach(address, len(data)).write(bytes(data))

    def _reach(self, address: int, count: int) -> Ssd1306:
        if address not in self._devices:
            raise OSError(errno.ENODEV)
        self._spend(9 * (1 + count) * self._bit_time)
        return self._devices[address]


class Spi:
    def __init__(self, card: SdCard | None, select: Pin, spend: Spend) -> None:
        self._card, self._select, self._spend = card, select, spend
        self._bit_time = 0

    def init(self, baudrate: int) -> None:
        assert not self._bit_time, "a second spi.init() panics a real board"
        self._bit_time = SECOND // baudrate

    def read(self, count: int, filler: int, /) -> bytes:
        return self._exchange(bytes((filler,)) * count)

    def write(self, data: bytes | bytearray | memoryview, /) -> None:
        self._exchange(bytes(data))

    def write_readinto(
        self, data: bytes | bytearray | memoryview, into: bytearray | memoryview, /
    ) -> None:
        memoryview(into)[:] = self._exchange(bytes(data))

    def _exchange(self, data: bytes) -> bytes:
        if not self._bit_time:
            raise ValueError("SPI not initialised")
        self._spend(8 * len(data) * self._bit_time)
        if self._card is None:
            return b"\xff" * len(data)
        return self._card.exchange(data, self._select.is_driven_low())


class Files:
    """The board's own flat filesystem, which outlasts a reset."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.full = False

    @contextmanager
    def open(self, name: str, mode: str) -> Iterator[io.BytesIO]:
        if "w" in mode:
            self.contents.pop(name, None)  # the firmware deletes the old file at once
            if self.full:
                raise OSError(errno.ENOSPC)
        elif name not in self.contents:
            raise OSError(errno.ENOENT)
        file = io.BytesIO(self.contents.get(name, b""))
        yield file
        self.contents[name] = file.getvalue()


class VirtualMicrobit:
    """Made anew at each start. What it is handed outlasts it."""

    def __init__(
        self,
        switches: dict[str, Switch],
        keypad: Keypad,
        i2c_devices: dict[int, Ssd1306],
        card: SdCard | None,
        spend: Spend,
        running_time: Callable[[], int],
    ) -> None:
        pins = Pins(keypad)
        for name in PINS:
            if name.startswith("P"):
                setattr(self, "pin" + name[1:], Pin(pins, name))
        self.pin14: Pin
        self.button_a, self.button_b = switches["button_a"], switches["button_b"]
        self.pin_logo = switches["logo"]
        self.display = Display()
        self.i2c = I2c(i2c_devices, spend)
        self.spi = Spi(card, getattr(self, CARD_SELECT), spend)
        self.running_time = running_time
