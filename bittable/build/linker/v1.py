"""Links a program for the micro:bit V1: bytecode in flash, and a main.py that points at it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bittable.build.firmware import V1, Contents

from .bytecode.rom import words
from .bytecode.statements import Target, guarded
from .bytecode.v1 import V1Assembler, V1Rom
from .main_py import GIVE_UP, main_py
from .program import LinkError, Thumb, globals_in
from .reader import Reader
from .subset import check

LOADER = "boardkit.loader_v1"
_LONGEST_MAIN = 1700  # what a V1 can compile; it also keeps main.py clear of the bytecode


def link(entry: str, roots: Sequence[Path], settings: Mapping[str, object]) -> Contents:
    settings = {**settings, "V1": True}
    tree = Reader(roots, entry, settings).read(needed=[GIVE_UP])
    check(tree, V1)
    # The board assembles Thumb functions itself, in main.py.
    thumbs = [unit for unit in tree.units if isinstance(unit.node, Thumb)]
    units = [unit for unit in tree.units if unit not in thumbs]
    main = main_py(thumbs + Reader(roots, LOADER, settings).read().units, units)

    for_giving_up = tree.defined.of(globals_in(*tree.defined.of([GIVE_UP])))
    setup = [unit for unit in units if unit in for_giving_up]
    program = guarded([unit for unit in units if unit not in setup], GIVE_UP)
    rom = V1Rom()
    rom.place(words(1, 0, 0))  # a mark for the filesystem, then the header that is filled in below
    code = rom.place(Target(rom, V1Assembler, units).compile([*setup, program]).code)
    header = words(rom.finish(), code)
    if len(main) > _LONGEST_MAIN:
        raise LinkError(
            f"the inline Thumb is {len(main) - _LONGEST_MAIN:,} bytes too long for a V1"
        )
    flash = {V1.spare.start: rom.data[:4] + header + rom.data[12:]}
    return Contents({"main.py": main.encode()}, flash, {"flash": len(rom.data)}, main)
