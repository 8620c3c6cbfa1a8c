"""The small peripherals: clock and power, random numbers, thermometer, factory data."""

from __future__ import annotations

import struct
from random import Random

from bittable.simulator.units import US

from ..cpu import Cpu, Fault
from ..models import V2, Model
from .base import Peripheral


class ClockAndPower(Peripheral):
    _RESETREAS, _HFCLKSTAT, _LFCLKSTAT = 0x400, 0x40C, 0x418

    def __init__(self, cpu: Cpu, reset_reason: int) -> None:
        super().__init__(cpu, 0x40000000)
        self._reset_reason = reset_reason
        self.tasks = {0x000: self._start_crystal, 0x008: self._start_slow_clock}
        self.readers = {self._RESETREAS: lambda: self._reset_reason}
        self.writers = {self._RESETREAS: self._clear_reset_reason}

    def _start_crystal(self) -> None:
        self.cpu.after(0 if self[self._HFCLKSTAT] else 360 * US, self._crystal_runs)

    def _crystal_runs(self) -> None:
        self.registers[self._HFCLKSTAT] = 0x10001
        self.signal(0x100)

    def _start_slow_clock(self) -> None:
        self.registers[self._LFCLKSTAT] = 0x10000
        self.signal(0x104)

    def _clear_reset_reason(self, bits: int) -> None:
        self._reset_reason &= ~bits


class Rng(Peripheral):
    def __init__(self, cpu: Cpu, random: Random) -> None:
        super().__init__(cpu, 0x4000D000)
        self._random = random
        self.tasks = {0x000: self._start, 0x004: lambda: cpu.cancel(self._produce)}

    def _start(self) -> None:
        self.cpu.after(120 * US, self._produce)

    def _produce(self) -> None:
        self.registers[0x508] = self._random.getrandbits(8)
        self.signal(0x100)
        self._start()


class Thermometer(Peripheral):
    def __init__(self, cpu: Cpu) -> None:
        super().__init__(cpu, 0x4000C000)
        self.registers[0x508] = 21 * 4
        self.tasks = {0x000: lambda: self.signal(0x100)}


class Adc(Peripheral):
    """The V1's is not modelled. Saying so is better than leaving the firmware to wait for ever."""

    def __init__(self, cpu: Cpu) -> None:
        super().__init__(cpu, 0x40007000)
        self.tasks = {0x000: self._refuse}

    def _refuse(self) -> None:
        raise Fault("analog input (read_analog, microphone) is not modelled")


class Saadc(Peripheral):
    """The V2's. MakeCode's runtime starts it and waits for one sample, which here is always 0."""

    _STARTED, _END, _CALIBRATED, _STOPPED, _RESULT_POINTER = 0x100, 0x104, 0x110, 0x114, 0x62C

    def __init__(self, cpu: Cpu) -> None:
        super().__init__(cpu, 0x40007000)
        self.tasks = {
            0x000: self._start,
            0x008: lambda: self.signal(self._END, self._STOPPED),
            0x00C: lambda: self.signal(self._CALIBRATED),
        }

    def _start(self) -> None:
        self.cpu.dma_write(self[self._RESULT_POINTER], bytes(2))
        self.signal(self._STARTED)


def factory_data(device_id: int, model: Model) -> bytearray:
    """The FICR page."""
    page = bytearray(b"\xff" * 0x1000)
    struct.pack_into("<II", page, 0x010, model.page_size, model.pages)
    struct.pack_into("<Q", page, 0x060, device_id)
    struct.pack_into("<IQ", page, 0x0A0, 1, device_id)  # a random static device address
    if model is V2:
        struct.pack_into("<5I", page, 0x100, 0x52833, 0x41414130, 0x2004, 128, 512)
        struct.pack_into("<II", page, 0x130, 0x0D, 1)  # the revision that errata checks read
    return page
