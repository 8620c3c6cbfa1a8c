"""Reads MicroPython's heap from outside, by marking from the collector's own roots."""

from __future__ import annotations

import struct

from .cpu import RAM_BASE, Cpu

_BLOCK = 16
_FREE, _TAIL = 0, 2  # of the allocation table's two-bit states; the other two begin an object


def free_bytes(cpu: Cpu) -> int:
    """What `gc.mem_free()` would say after a collection at this instant. Nothing is changed."""
    layout = cpu.model.heap

    def words(start: int, end: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{(end - start) // 4}I", cpu.ram, start - RAM_BASE)

    table, table_size, pool, pool_end = words(layout.collector, layout.collector + 16)
    if not table_size or pool_end - pool != table_size * 4 * _BLOCK:
        raise ValueError("no heap: MicroPython has not started, or is a release the rig lacks")
    packed = cpu.dma_read(table, table_size)
    states = [byte >> shift & 3 for byte in packed for shift in (0, 2, 4, 6)] + [_FREE]
    stack, registers = cpu.program_state()
    (stack_top,) = words(layout.stack_top, layout.stack_top + 4)
    pointers = [*registers, *words(stack, stack_top), *words(layout.roots, layout.collector)]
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
        pointers += words(pointer, pointer + size)
    return free
