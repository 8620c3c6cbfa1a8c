"""A micro:bit as someone at the table sees it."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, TypeVar

from bittable.simulator.parts.keypad import Switches
from bittable.simulator.units import NEVER

from . import heap
from .chip import POWER_ON, RESET_BUTTON, SOFT_RESET, Chip
from .cpu import Cpu, Fault
from .models import V1, Model
from .parts.leds import LedMatrix
from .parts.leds_v1 import V1LedMatrix
from .parts.onboard import InternalBus, V1Sensors
from .peripherals.flash import Flash
from .wiring import I2cDevice, PinDriver, Renumbered, SpiDevice, SpiSlot, Wiring

if TYPE_CHECKING:
    from .room import Room

_I2c = TypeVar("_I2c", bound=I2cDevice)
_Spi = TypeVar("_Spi", bound=SpiDevice)
_Driver = TypeVar("_Driver", bound=PinDriver)


class Board:
    """Made by `Room.add`. It starts as a board does just after being flashed."""

    def __init__(self, room: Room, name: str, hex_text: str, model: Model, random: Random) -> None:
        self.name = name
        self.version = model.version
        self.device_id = random.getrandbits(64)
        self.flash = Flash(hex_text, model)
        self.powered = True
        self._room, self._model, self._random = room, model, random
        self._wiring, self._switches = Wiring(), Switches()
        self._wiring.drivers.append(self._switches)
        if model is V1:
            self._matrix = V1LedMatrix(self._wiring, lambda: self.chip.cpu.now)
            self.internal = V1Sensors(self._wiring, lambda: self.chip.cpu.now)
        else:
            self._matrix = LedMatrix(self._wiring, lambda: self.chip)
            self.internal = InternalBus(self._wiring, lambda: self.chip.cpu.now)
        self._boot(room.now, RESET_BUTTON)

    # USB serial

    @property
    def serial(self) -> str:
        """All output not yet taken by `read`, as text with plain newlines."""
        return self._wiring.usb_out.decode(errors="replace").replace("\r\n", "\n")

    def read(self) -> bytes:
        """Take the raw output."""
        data = bytes(self._wiring.usb_out)
        self._wiring.usb_out.clear()
        return data

    def write(self, data: bytes | str) -> None:
        """Queue input. It arrives at the baud rate, once the board has its receiver on."""
        self._wiring.usb_in += data.encode() if isinstance(data, str) else data
        self.chip.uart.feed()

    # Buttons, pins and LEDs

    def press(self, button: str, ms: float = 100) -> None:
        """Hold 'A', 'B' or a V2's 'LOGO' and let go, running the whole room for `ms` after each."""
        for level in (False, None):
            self.set_pin(button, level)
            self._room.run(ms)

    def set_pin(self, pin: str, level: bool | None) -> None:
        """Hold a pin high or low from outside; None lets go."""
        self._switches.set(self._number(pin), level)
        self.chip.gpiote.look_for_edges()

    def pin(self, pin: str) -> bool:
        return bool(self.chip.gpio.levels() >> self._number(pin) & 1)

    def leds(self) -> str:
        """The picture, spelled as for `Image`: '09090:99999:99999:09990:00900'."""
        return self._matrix.picture() if self.powered else ":".join(["00000"] * 5)

    def heap(self) -> int:
        """The bytes that would be free after `gc.collect()`. The program notices nothing."""
        return heap.free_bytes(self.chip.cpu)

    # Outside parts

    def attach_i2c(self, address: int, device: _I2c) -> _I2c:
        self._wiring.i2c[self._number("P19"), address] = device
        return device

    def attach_spi(
        self, device: _Spi, select: str, sck: str = "P13", mosi: str = "P15", miso: str = "P14"
    ) -> _Spi:
        bus = self._number(sck), self._number(mosi), self._number(miso)
        self._wiring.spi.append(SpiSlot(device, self._number(select), bus))
        return device

    def attach_pins(self, driver: _Driver) -> _Driver:
        plug = Renumbered(driver, V1.pins) if self._model is V1 else driver
        self._wiring.drivers.append(plug)
        return driver

    # Power. Flash keeps its contents, and outside parts keep their state.

    def reset(self) -> None:
        if self.powered:
            self._boot(self._room.now, RESET_BUTTON)

    def power_off(self) -> None:
        self.powered = False
        self._room.ether.leave(self.name)

    def power_on(self) -> None:
        if not self.powered:
            self.powered = True
            self._boot(self._room.now, POWER_ON)

    # For the room

    @property
    def next_activity(self) -> int:
        return self.chip.cpu.next_activity if self.powered else NEVER

    def run_until(self, end: int) -> None:
        try:
            while self.powered:
                self.chip.cpu.run_until(end)
                if not self.chip.cpu.nvic.reset_requested:
                    return
                self._boot(self.chip.cpu.now, SOFT_RESET)
        except Fault as fault:
            raise Fault(f"{self.name}: {fault}") from None

    def _number(self, pin: str) -> int:
        if pin not in self._model.pins:
            raise ValueError(f"a V{self.version} has no pin called {pin}")
        return self._model.pins[pin]

    def _boot(self, now: int, reason: int) -> None:
        self._room.ether.leave(self.name)
        self.chip = Chip(
            Cpu(self._model, now, self._room.cycles_per_instruction),
            flash=self.flash,
            wiring=self._wiring,
            ether=self._room.ether,
            name=self.name,
            device_id=self.device_id,
            random=self._random,
            reset_reason=reason,
        )
