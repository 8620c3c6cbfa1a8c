"""Unpacks a V2's program into its heap, a chunk at a time. This module itself runs from flash.

`bittable/build/linker/v2.py` lays out the chunks, their directory, and the table that unpacks them.
"""

from gc import collect
from typing import Any

from machine import mem8, mem16, mem32

from boardkit.loader_thumb import relocate, unpack, wipe_stack

PAIRS_AT = 0x6800C  # these two hold addresses
DIRECTORY_AT = 0x68010
RESIDENT = 0

# This number always lies on the firmware's stack, so the collector takes it for a pointer and
# never frees what is there. If that were part of an overlay, all of the overlay would stay.
NEVER_FREED = 0x20010000
MOST_OF_THE_WAY = 36_000  # bytes of heap

# A directory record. One of size 0 ends the directory.
NAMESPACE = 0  # RESIDENT, or the number of an overlay
FILE = 1  # the file that holds the chunk, or 0
SIZE = 2  # unpacked
ADDRESS = 4  # in flash, or from the start of the file
RECORD_BYTES = 8


def load(namespace: int) -> dict[str, Any]:
    """Runs a namespace's chunks. An overlay finds the resident namespace under the name `_`."""
    scope: dict[str, Any] = globals() if namespace == RESIDENT else {"_": globals()}
    # A function points into the middle of its chunk, which is not enough to keep that in the heap.
    chunks = scope["__"] = []
    wipe_stack()
    collect()
    record = mem32[DIRECTORY_AT]
    while mem16[record + SIZE]:
        if mem8[record + NAMESPACE] == namespace:
            chunk = bytearray(mem16[record + SIZE])
            file, at = mem8[record + FILE], mem32[record + ADDRESS]
            packed = open(str(file), "rb").read()[at:] if file else at  # noqa: SIM115
            unpack(packed, chunk, len(chunk), mem32[PAIRS_AT])
            chunks.append(relocate(chunk, scope))
            chunks[-1]()
        record += RECORD_BYTES
    return scope


def start() -> None:
    bytearray(MOST_OF_THE_WAY)
    while id(object()) < NEVER_FREED:  # leaves something harmless there
        pass
    load(RESIDENT)
    wipe_stack()
