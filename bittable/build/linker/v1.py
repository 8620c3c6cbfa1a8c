"""Links a program for the micro:bit V1: bytecode in flash, and a main.py that points at it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bittable.build.firmware import V1, Contents

from .bytecode.rom import words
from .bytecode.statements import Target, compile_program, guarded, keywords_in, top_level
from .bytecode.v1 import V1Assembler, V1Rom
from .main_py import GIVE_UP, borrow_firmware_names, read_main, source
from .program import LinkError, Thumb, globals_in
from .reader import Reader
from .shake import definitions, shake
from .subset import check

LOADER = "boardkit.loader_v1"
_LONGEST_MAIN = 1700  # what a V1 can compile; it also keeps main.py clear of the bytecode


def link(entry: str, roots: Sequence[Path], settings: Mapping[str, object]) -> Contents:
    settings = {**settings, "V1": True}
    reader = Reader(roots, entry, settings)
    failure = GIVE_UP.partition(":")[0]
    units = shake(reader.read(failure, entry), reader.modules, [entry], [GIVE_UP])
    check(units, V1, reader.modules, entry, reader.constants)
    boot = read_main(LOADER, roots, settings)

    # The board assembles Thumb functions itself, in main.py.
    boot = [unit for unit in units if isinstance(unit.node, Thumb)] + boot
    units = [unit for unit in units if unit not in boot]
    borrow_firmware_names(boot, units)

    defined = definitions(units)
    setup = [found for name in globals_in(defined[GIVE_UP][0].node) for found in defined[name]]
    setup = [unit for unit in units if unit in setup]
    rom = V1Rom()
    rom.place(words(1, 0, 0))  # a mark for the filesystem, then the header that is filled in below
    program = guarded([top_level(unit) for unit in units if unit not in setup], GIVE_UP)
    target = Target(rom, V1Assembler, keywords_in(units))
    code = rom.place(compile_program(target, [*map(top_level, setup), program]).code)
    header = words(rom.finish(), code)
    main = "\n".join(source(unit.node) for unit in boot)
    if len(main) > _LONGEST_MAIN:
        raise LinkError(
            f"the inline Thumb is {len(main) - _LONGEST_MAIN:,} bytes too long for a V1"
        )
    flash = {V1.spare.start: rom.data[:4] + header + rom.data[12:]}
    return Contents({"main.py": main.encode()}, flash, {"flash": len(rom.data)}, main)
