"""Flash memory and its controller (NVMC): stores only clear bits, and they stall the CPU."""

from __future__ import annotations

from functools import lru_cache, partial

from .. import hexfile
from ..cpu import Cpu, Fault
from ..models import Model
from .base import Peripheral

_UICR_BASE = 0x10001000
_READY, _READYNEXT, _CONFIG, _ERASEPAGE = 0x400, 0x408, 0x504, 0x508
_WRITE_ENABLED, _ERASE_ENABLED = 1, 2


class Flash:
    """The contents, which outlive a reset."""

    def __init__(self, hex_text: str, model: Model) -> None:
        self.code, self.uicr = map(bytearray, _programmed(hex_text, model))


@lru_cache(maxsize=8)  # a table of boards is flashed from the same few files
def _programmed(hex_text: str, model: Model) -> tuple[bytes, bytes]:
    code = bytearray(b"\xff" * model.pages * model.page_size)
    uicr = bytearray(b"\xff" * 0x1000)
    for address, data in hexfile.chunks(hex_text, model.section_id):
        memory, start = (uicr, address - _UICR_BASE) if address >= _UICR_BASE else (code, address)
        if start + len(data) > len(memory):
            raise ValueError(f"the hex has data outside a V{model.version}'s flash: {address:#x}")
        memory[start : start + len(data)] = data
    return bytes(code), bytes(uicr)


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
        self.cpu.stall(self.cpu.model.word_write_time)
        self.cpu.after(0, self._after_store)

    def _after_store(self) -> None:
        while self._overwritten:
            memory, start, old = self._overwritten.pop()
            for index, byte in enumerate(old, start):
                memory[index] &= byte

    def _erase(self, address: int) -> None:
        if self[_CONFIG] == _ERASE_ENABLED and address < len(self._flash.code):
            size = self.cpu.model.page_size
            start = address & -size
            self._flash.code[start : start + size] = b"\xff" * size
            self.cpu.stall(self.cpu.model.page_erase_time)
