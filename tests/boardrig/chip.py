"""One nRF52833 (V2) or nRF51822 (V1), from one reset to the next."""

from __future__ import annotations

from random import Random

from bittable.simulator.ether import Ether

from .cpu import Cpu
from .models import V1
from .peripherals import pwm, timer, twim
from .peripherals.base import Peripheral
from .peripherals.flash import Flash, Nvmc
from .peripherals.gpio import Gpio, Gpiote, Ppi
from .peripherals.radio import Radio
from .peripherals.spim import Spim
from .peripherals.system import Adc, ClockAndPower, Rng, Saadc, Thermometer, factory_data
from .peripherals.twi import Twi
from .peripherals.uart import Uart
from .peripherals.uarte import Uarte
from .wiring import Wiring

POWER_ON, RESET_BUTTON, SOFT_RESET = 0, 1, 4  # as POWER.RESETREAS reports them


class Chip:
    def __init__(
        self,
        cpu: Cpu,
        *,
        flash: Flash,
        wiring: Wiring,
        ether: Ether,
        name: str,
        device_id: int,
        random: Random,
        reset_reason: int,
    ) -> None:
        self.cpu = cpu
        self.gpio = Gpio(cpu, wiring)
        self.ppi = Ppi(cpu)
        self.gpiote = Gpiote(cpu, self.gpio, self.ppi, self._trigger)
        self.uart = Uart(cpu, wiring) if cpu.model is V1 else Uarte(cpu, wiring)
        peripherals = [
            self.ppi,
            self.gpiote,
            self.uart,
            ClockAndPower(cpu, reset_reason),
            Rng(cpu, random),
            Thermometer(cpu),
            Adc(cpu) if cpu.model is V1 else Saadc(cpu),
            Nvmc(cpu, flash),
            Radio(cpu, ether, name),
            *(self._nrf51_only(wiring) if cpu.model is V1 else self._nrf52_only(wiring)),
        ]
        self.peripherals = {peripheral.base: peripheral for peripheral in peripherals}
        for base in range(0x40000000, 0x40030000, 0x1000):
            if base not in self.peripherals:  # the rest only remember what was written
                self.peripherals[base] = Peripheral(cpu, base)
        cpu.engine.map_memory(0x10000000, factory_data(device_id, cpu.model))
        for base in (0xE0000000, 0xE0001000, 0xF0000000):  # trace, cycle counter, ROM table
            cpu.engine.map_memory(base, bytearray(0x1000))
        cpu.boot()

    def _nrf51_only(self, wiring: Wiring) -> list[Peripheral]:
        return [
            *(timer.Timer(self.cpu, base) for base in timer.BASES[:3]),
            *(Twi(self.cpu, base, wiring) for base in twim.BASES),
        ]

    def _nrf52_only(self, wiring: Wiring) -> list[Peripheral]:
        return [
            Spim(self.cpu, self.gpio, wiring),
            *(pwm.Pwm(self.cpu, base) for base in pwm.BASES),
            *(timer.Timer(self.cpu, base) for base in timer.BASES),
            *(twim.Twim(self.cpu, base, wiring) for base in twim.BASES),
        ]

    def _trigger(self, task: int) -> None:
        self.peripherals[task & ~0xFFF].write(task & 0xFFF, 1)
