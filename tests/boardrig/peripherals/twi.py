"""The nRF51's I2C masters, a byte at a time. A write reaches the device whole, when it ends."""

from __future__ import annotations

from ..cpu import Action, Cpu, Fault
from ..wiring import I2cDevice, Wiring
from .base import ENABLE, SHORTS, Peripheral

_STOPPED, _RXDREADY, _TXDSENT, _ERROR = 0x104, 0x108, 0x11C, 0x124
_ERRORSRC, _PSEL_SCL, _RXD, _TXD, _FREQUENCY, _ADDRESS = 0x4C4, 0x508, 0x518, 0x51C, 0x524, 0x588
_BYTE_STOP = 2
_ADDRESS_NACK = 2
_AS_SPI = 1
_LONGEST_READ = 256  # the chip is not told the length in advance


class Twi(Peripheral):
    skips_waits = False  # the driver times out by counting its polls

    def __init__(self, cpu: Cpu, base: int, wiring: Wiring) -> None:
        super().__init__(cpu, base)
        self._wiring = wiring
        self._device: I2cDevice | None = None
        self._written, self._unread = bytearray(), bytearray()
        self._address_bits = 0  # still to be clocked, before the first byte
        self.registers[_FREQUENCY] = 0x04000000
        self.writers = {_TXD: self._send, ENABLE: self._enable}
        self.tasks = {
            0x000: self._start_reading,
            0x008: self._start,
            0x014: self._stop,
            0x020: lambda: self._clock_byte(self._received),
        }

    def _enable(self, mode: int) -> None:
        if mode == _AS_SPI:
            raise Fault("SPI is not modelled on the V1")

    def _start(self) -> None:
        self._deliver()
        self._device = self._wiring.i2c.get((self[_PSEL_SCL], self[_ADDRESS]))
        self._address_bits = 10
        if self._device is None:
            self.registers[_ERRORSRC] = _ADDRESS_NACK
            self.signal(_ERROR)

    def _start_reading(self) -> None:
        self._start()
        if self._device:
            self._unread = bytearray(self._device.read(_LONGEST_READ))

    def _clock_byte(self, done: Action) -> None:
        if self._device:
            bits, self._address_bits = self._address_bits + 9, 0
            self.cpu.stall(bits * (4 << 32) // self[_FREQUENCY])  # the driver only waits
            done()

    def _send(self, byte: int) -> None:
        self._clock_byte(self._sent)

    def _sent(self) -> None:
        self._written.append(self[_TXD] & 0xFF)
        self.signal(_TXDSENT)

    def _received(self) -> None:
        self.registers[_RXD] = self._unread.pop(0) if self._unread else 0xFF
        self.signal(_RXDREADY)
        if self[SHORTS] & _BYTE_STOP:
            self.signal(_STOPPED)

    def _stop(self) -> None:
        self._deliver()
        self.signal(_STOPPED)

    def _deliver(self) -> None:
        if self._device and self._written:
            self._device.write(bytes(self._written))
        self._written.clear()
