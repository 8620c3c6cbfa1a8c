"""The main.py of a micro:bit V2. It compiles the linked program, a small chunk at a time.

The spare flash starts with the table that unpacks chunks, and then a directory of them.
`bittable/kit/linker/v2.py` writes both.
"""

from gc import collect
from typing import Any

from machine import mem8, mem16, mem32
from micropython import opt_level

from boardkit.loader_failure import give_up
from boardkit.loader_thumb import unpack, wipe_stack

PAIRS = 0x68000
DIRECTORY = PAIRS + 512
RESIDENT = 0

# This number always lies on the firmware's stack, so the collector takes it for a pointer and
# never frees what is there. If that were part of an overlay, all of the overlay would stay.
NEVER_FREED = 0x20010000
MOST_OF_THE_WAY = 36_000  # bytes of heap

# A directory record. One of size 0 ends the directory.
NAMESPACE = 0  # RESIDENT, or the number of an overlay
FILE = 1  # the file that holds the chunk, or 0
SIZE = 2  # unpacked
ADDRESS = 4  # in flash, if it is not in a file
RECORD_BYTES = 8


def load(namespace: int) -> dict[str, Any]:
    """Runs a namespace's chunks. An overlay finds the resident namespace under the name `_`."""
    scope = globals() if namespace == RESIDENT else {"_": globals()}
    record = DIRECTORY
    while mem16[record + SIZE]:
        if mem8[record + NAMESPACE] == namespace:
            source = None
            wipe_stack()
            collect()
            source = bytearray(mem16[record + SIZE])
            file = mem8[record + FILE]
            unpack(
                open(str(file), "rb").read() if file else mem32[record + ADDRESS],  # noqa: SIM115
                source,
                len(source),
                PAIRS,
            )
            exec(source, scope)
        record += RECORD_BYTES
    return scope


try:
    opt_level(3)  # keeps line numbers, which say nothing about linked code, out of the heap
    bytearray(MOST_OF_THE_WAY)
    while id(object()) < NEVER_FREED:  # leaves something harmless there
        pass
    load(RESIDENT)
    wipe_stack()
    # The build puts the program's last statement, its main loop, here. Run by `exec`, it would sit
    # on stale pointers of the compiler's, and they would keep the first overlay for ever.
except BaseException as error:
    give_up(error)
