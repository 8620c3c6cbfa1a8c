"""Flash memory and its controller (NVMC): stores only clear bits, and they stall the CPU."""

from __future__ import annotations

from functools import partial

from bittable.simulator.units import MS, US

from .. import hexfile
from ..cpu import Cpu, Fault
from .base import Peripheral

_UICR_BASE = 0x10001000
_PAGE = 4096
_READY, _READYNEXT, _CONFIG, _ERASEPAGE = 0x400, 0x408, 0x504, 0x508
_WRITE_ENABLED, _ERASE_ENABLED = 1, 2


class Flash:
    """The contents, which outlive a reset."""

    def __init__(self, hex_text: str) -> None:
        self.code = bytearray(b"\xff" * 128 * _PAGE)
        self.uicr = bytearray(b"\xff" * _PAGE)
        for address, data in hexfile.chunks(hex_text):
            in_uicr = address >= _UICR_BASE
            memory, start = (self.uicr, address - _UICR_BASE) if in_uicr else (self.code, address)
            if start + len(data) > len(memory):
                raise ValueError(f"the hex file has data outside flash, at {address:#x}")
            memory[start : start + len(data)] = data


class Nvmc(Peripheral):
    def __init__(self, cpu: Cpu, flash: Flash) -> None:
        super().__init__(cpu, 0x4001E000)
        self._flash = flash
        self._overwritten: list[tuple[bytearray, int, bytes]] = []
        self.registers = {_READY: 1, _READYNEXT: 1}
        self.writers = {_ERASEPAGE: self._erase}
        for base, memory in ((0, flash.code), (_UICR_BASE, flash.uicr)):
            cpu.engine.map_memory(base, memory, partial(self._before_store, memory))

    def _before_store(self, memory: bytearray, start: int, size: int) -> None:
        if self[_CONFIG] != _WRITE_ENABLED:
            raise Fault(f"store to flash offset {start:#x} while writing is disabled")
        self._overwritten.append((memory, start, bytes(memory[start : start + size])))
        self.cpu.stall(41 * US)
        self.cpu.after(0, self._after_store)

    def _after_store(self) -> None:
        while self._overwritten:
            memory, start, old = self._overwritten.pop()
            for index, byte in enumerate(old, start):
                memory[index] &= byte

    def _erase(self, address: int) -> None:
        if self[_CONFIG] == _ERASE_ENABLED and address < len(self._flash.code):
            start = address & -_PAGE
            self._flash.code[start : start + _PAGE] = b"\xff" * _PAGE
            self.cpu.stall(85 * MS)
