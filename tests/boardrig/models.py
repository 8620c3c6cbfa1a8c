"""What differs between the two micro:bits, as data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bittable.simulator.pins import PINS, mask
from bittable.simulator.units import MS, US


class HeapLayout(NamedTuple):
    """Where one MicroPython release keeps the parts of `mp_state_ctx`."""

    roots: int  # its start; the root pointers run from here to `collector`
    stack_top: int  # the field that holds the top of the C stack
    collector: int  # the allocation table's address and length, then the pool's two ends


@dataclass(frozen=True, eq=False)
class Model:
    version: int
    section_id: int  # of its half of a Universal Hex
    cycle: int  # one CPU cycle, in the room's 64 MHz time
    exception_frame: int  # bytes
    exception_cycles: int  # to enter a handler, and again to leave it
    ram_size: int
    page_size: int
    pages: int
    word_write_time: int
    page_erase_time: int
    pins: Mapping[str, int]
    other_pull_ups: int  # on lines that do not reach the edge connector
    heap: HeapLayout

    @property
    def strong_pull_ups(self) -> int:
        return self.other_pull_ups | self._mask("A", "B", "P19", "P20")

    @property
    def weak_pull_ups(self) -> int:
        """The touch pins' 10 megohms."""
        return self._mask("P0", "P1", "P2", "LOGO")

    def _mask(self, *names: str) -> int:
        return mask(*(self.pins[name] for name in names if name in self.pins))


INTERNAL_SCL, INTERNAL_SDA, INTERNAL_IRQ = 8, 16, 25  # V2 only
_V1_COMPASS_READY = 29

_V1_PINS = {
    "P0": 3, "P1": 2, "P2": 1, "P3": 4, "P4": 5, "P5": 17, "P6": 12, "P7": 11, "P8": 18,
    "P9": 10, "P10": 6, "P11": 26, "P12": 20, "P13": 23, "P14": 22, "P15": 21, "P16": 16,
    "P19": 0, "P20": 30, "A": 17, "B": 26,
}  # fmt: skip

V1 = Model(
    version=1,
    section_id=0x9900,
    cycle=4,
    exception_frame=0x20,
    exception_cycles=16,
    ram_size=16 * 1024,
    page_size=1024,
    pages=256,
    word_write_time=46 * US,
    page_erase_time=22 * MS,
    pins=_V1_PINS,
    other_pull_ups=mask(_V1_COMPASS_READY),
    heap=HeapLayout(0x20002A10, 0x20002A1C, 0x20002ABC),  # MicroPython 1.1.1
)

V2 = Model(
    version=2,
    section_id=0x9903,
    cycle=1,
    exception_frame=0x68,  # with the FPU's registers
    exception_cycles=12,
    ram_size=128 * 1024,
    page_size=4096,
    pages=128,
    word_write_time=41 * US,
    page_erase_time=85 * MS,
    pins=PINS,
    other_pull_ups=mask(INTERNAL_SCL, INTERNAL_SDA),
    heap=HeapLayout(0x2000469C, 0x2000469C, 0x20004790),  # MicroPython 2.1.2
)

MODELS = {1: V1, 2: V2}
