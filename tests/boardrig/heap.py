"""Reads MicroPython's heap from outside, by marking from the collector's own roots."""

from __future__ import annotations

import struct

from .cpu import Cpu
from .models import V2

_BLOCK = 16
_FREE, _TAIL = 0, 2  # of the allocation table's two-bit states; the other two begin an object

# CODAL's scheduler, in MicroPython 2.1.2.
_CURRENT_FIBER, _NEWEST_FIBER = 0x20003E78, 0x20003E8C
_SWAP_CONTEXT = range(0x29B30, 0x29BAE)
_FIBER_SIZE, _OLDER_FIBER = 36, 8  # bytes; the word that links the list


def free_bytes(cpu: Cpu) -> int:
    """What `gc.mem_free()` would say after a collection at this instant. Nothing is changed."""
    table, table_size, pool, pool_end = _words(cpu, cpu.model.heap.collector, 16)
    if not table_size or pool_end - pool != table_size * 4 * _BLOCK:
        raise ValueError("no heap: MicroPython has not started, or is a release the rig lacks")
    packed = cpu.dma_read(table, table_size)
    states = [byte >> shift & 3 for byte in packed for shift in (0, 2, 4, 6)] + [_FREE]
    pointers = _roots(cpu)
    free = pool_end - pool
    while pointers:
        pointer = pointers.pop()
        block, misaligned = divmod(pointer - pool, _BLOCK)
        if misaligned or not pool <= pointer < pool_end or states[block] in (_FREE, _TAIL):
            continue
        states[block] = _FREE  # so that it is counted once
        size = _BLOCK
        while states[block + size // _BLOCK] == _TAIL:
            size += _BLOCK
        free -= size
        pointers += _words(cpu, pointer, size)
    return free


def _roots(cpu: Cpu) -> list[int]:
    layout = cpu.model.heap
    pc, stack, roots = cpu.program_state()
    (stack_top,) = _words(cpu, layout.stack_top, 4)
    roots += _words(cpu, layout.roots, layout.collector - layout.roots)
    roots += _words(cpu, stack, max(0, stack_top - stack))
    if cpu.model is V2:
        (current,), main = _words(cpu, _CURRENT_FIBER, 4), _main_fiber(cpu)
        if current != main or pc in _SWAP_CONTEXT or stack > stack_top:
            roots += _parked_state(cpu, main)
    return roots


def _main_fiber(cpu: Cpu) -> int:
    (fiber,) = _words(cpu, _NEWEST_FIBER, 4)
    while older := _words(cpu, fiber, _FIBER_SIZE)[_OLDER_FIBER]:
        fiber = older
    return fiber


def _parked_state(cpu: Cpu, fiber: int) -> list[int]:
    """While MicroPython waits for SPI, CODAL keeps its registers and its stack elsewhere."""
    context, bottom, top = _words(cpu, fiber, 12)
    *registers, stack, _, stack_base = _words(cpu, context, 64)
    size = min(top - bottom, stack_base - stack)
    return registers + _words(cpu, top - size, size)


def _words(cpu: Cpu, address: int, size: int) -> list[int]:
    return list(struct.unpack(f"<{size // 4}I", cpu.dma_read(address, size)))
