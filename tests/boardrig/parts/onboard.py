"""The I2C devices on the board itself: the motion sensors, and a V2's USB interface chip."""

from __future__ import annotations

import struct
from collections.abc import Callable

from bittable.simulator.units import MS

from ..models import INTERNAL_IRQ, INTERNAL_SCL, V1
from ..wiring import Wiring


class _Mailbox:
    """A request is written, the interrupt line falls, and the reply is read."""

    reply = b""

    def read(self, count: int) -> bytes:
        reply, self.reply = self.reply, b""
        return reply.ljust(count, b"\0")


class InterfacePower(_Mailbox):
    """Says: board V2.2, protocol 2, DAPLink 0257, powered by USB."""

    _PROPERTIES = {1: b"\x06\x99", 2: b"\2\0", 3: b"\1\1", 4: b"\1", 5: bytes(8), 6: b"\2"}

    def write(self, data: bytes) -> None:
        if data[0] == 0x10 and data[1] in self._PROPERTIES:
            value = self._PROPERTIES[data[1]]
            self.reply = bytes([0x11, data[1], len(value)]) + value
        elif data[0] == 0x12:
            self.reply = bytes([0x13, data[1]])
        elif data[0]:
            self.reply = b"\x20\x34"


class InterfaceStorage(_Mailbox):
    """The 124 KB behind the `log` module."""

    _READ, _WRITE, _ERASE, _SECTOR = 0x0A, 0x0B, 0x0C, 4096

    def __init__(self) -> None:
        self.memory = bytearray(b"\xff" * 31 * self._SECTOR)
        self._settings = {1: b"DATA    BIN", 2: bytes(4), 3: b"\0", 6: b"\x7c", 7: b"\x10\0"}

    def write(self, data: bytes) -> None:
        command, start = data[0], int.from_bytes(data[1:4], "big")
        argument = int.from_bytes(data[4:8], "big")
        self.reply = data
        if command == self._READ:
            self.reply += self.memory[start : start + argument]
        elif command == self._WRITE:
            for index, byte in enumerate(data[8 : 8 + argument], start):
                self.memory[index] &= byte
        elif command == self._ERASE:
            end = argument + self._SECTOR
            self.memory[start:end] = b"\xff" * (end - start)
        elif len(data) > 1:
            self._settings[command] = data[1:]
        else:
            self.reply += self._settings.get(command, b"")


class Sensor:
    """An accelerometer or a compass: a register file with a fixed reading, fresh every 20 ms."""

    def __init__(
        self, now: Callable[[], int], identity: tuple[int, int], output: int, switch: int
    ) -> None:
        self._now, self._output, self._switch = now, output, switch
        self._registers = bytearray(256)
        self._registers[identity[0]] = identity[1]
        self._index = self._fresh_at = 0

    @property
    def has_data(self) -> bool:
        return self._registers[self._switch] != 0 and self._now() >= self._fresh_at

    def set_reading(self, x: int, y: int, z: int) -> None:
        struct.pack_into("<3h", self._registers, self._output, x, y, z)

    def write(self, data: bytes) -> None:
        self._index = data[0] & 0x7F
        self._registers[self._index : self._index + len(data) - 1] = data[1:]

    def read(self, count: int) -> bytes:
        self._registers[self._output - 1] = 0x0F if self.has_data else 0
        if self._index <= self._output < self._index + count:
            self._fresh_at = self._now() + 20 * MS
        return bytes(self._registers[self._index : self._index + count])


class InternalBus:
    """A V2's LSM303AGR and interface chip, and the interrupt line that they share."""

    def __init__(self, wiring: Wiring, now: Callable[[], int]) -> None:
        self.power, self.storage = InterfacePower(), InterfaceStorage()
        self.accelerometer = Sensor(now, identity=(0x0F, 0x33), output=0x28, switch=0x20)
        self.magnetometer = Sensor(now, identity=(0x4F, 0x40), output=0x68, switch=0x62)
        self.accelerometer.set_reading(0, 0, -16384)  # lying face up
        wiring.i2c[INTERNAL_SCL, 0x70] = self.power
        wiring.i2c[INTERNAL_SCL, 0x72] = self.storage
        wiring.i2c[INTERNAL_SCL, 0x19] = self.accelerometer
        wiring.i2c[INTERNAL_SCL, 0x1E] = self.magnetometer
        wiring.drivers.append(self)

    def drive(self, outputs: int, levels: int) -> tuple[int, int]:
        replying = self.power.reply or self.storage.reply
        calling = replying or self.accelerometer.has_data or self.magnetometer.has_data
        return 0, 1 << INTERNAL_IRQ if calling else 0


class V1Sensors:
    """A V1.3's MMA8653 and MAG3110, which share the edge connector's I2C bus."""

    def __init__(self, wiring: Wiring, now: Callable[[], int]) -> None:
        self.accelerometer = Sensor(now, identity=(0x0D, 0x5A), output=0x01, switch=0x2A)
        self.magnetometer = Sensor(now, identity=(0x07, 0xC4), output=0x01, switch=0x10)
        self.accelerometer.set_reading(0, 0, 0xC0)  # lying face up; the high byte comes first
        wiring.i2c[V1.pins["P19"], 0x1D] = self.accelerometer
        wiring.i2c[V1.pins["P19"], 0x0E] = self.magnetometer
