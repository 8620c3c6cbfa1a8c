"""Links a program for the micro:bit V1: bytecode in flash, and a main.py that points at it."""

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path

from bittable.kit.firmware import V1, Contents

from .bytecode.frames import OwnFrames
from .bytecode.rom import Rom, words
from .bytecode.statements import compile_program
from .chunks import source
from .program import LinkError, Thumb, Unit, globals_in, respell, walk
from .reader import Reader
from .shake import definitions, shake
from .subset import check

LOADER = "boardkit.loader_v1"
_GIVE_UP = "boardkit.loader_failure:give_up"
_LONGEST_MAIN = 1700  # what a V1 can compile; it also keeps main.py clear of the bytecode


def link(entry: str, roots: Sequence[Path], settings: Mapping[str, object]) -> Contents:
    settings = {**settings, "V1": True}
    reader = Reader(roots, entry, settings)
    failure = _GIVE_UP.partition(":")[0]
    units = shake(reader.read(failure, entry), reader.modules, [entry], [_GIVE_UP])
    check(units, V1, reader.modules, entry, reader.constants)
    loader = Reader(roots, LOADER, settings)
    boot = shake(loader.read(LOADER), loader.modules, [LOADER])

    # The board assembles Thumb functions itself, in main.py.
    boot = [unit for unit in units if isinstance(unit.node, Thumb)] + boot
    units = [unit for unit in units if unit not in boot]
    _borrow_firmware_names(boot, units)
    for unit in units:
        _spell_out_super(unit.node)
        unit.node = OwnFrames().visit(unit.node)

    defined = definitions(units)
    setup = [found for name in globals_in(defined[_GIVE_UP][0].node) for found in defined[name]]
    setup = [unit for unit in units if unit in setup]
    rom = Rom()
    rom.place(words(1, 0, 0))  # a mark for the filesystem, then the header that is filled in below
    code = compile_program(rom, setup, [unit for unit in units if unit not in setup], _GIVE_UP)
    header = words(rom.finish(), code)
    main = "\n".join(source(unit.node) for unit in boot)
    if len(main) > _LONGEST_MAIN:
        raise LinkError(
            f"the inline Thumb is {len(main) - _LONGEST_MAIN:,} bytes too long for a V1"
        )
    flash = {V1.spare.start: rom.data[:4] + header + rom.data[12:]}
    return Contents({"main.py": main.encode()}, flash, {"flash": len(rom.data)}, main)


def _borrow_firmware_names(boot: list[Unit], others: list[Unit]) -> None:
    """main.py makes the board forget every name not the firmware's, so its globals use those."""
    symbols = dict.fromkeys(name for unit in boot for name in globals_in(unit.node))
    spellings = {symbol: f"pin{n}" for n, symbol in enumerate(symbols)}
    for unit in boot + others:
        respell(unit.node, lambda name: spellings.get(name, name))


def _spell_out_super(tree: ast.AST) -> None:
    for definition in (node for node in walk(tree) if isinstance(node, ast.ClassDef)):
        for method in (node for node in definition.body if isinstance(node, ast.FunctionDef)):
            for node in walk(method):
                match node:
                    case ast.Call(ast.Name("super"), []):
                        names = definition.name, method.args.args[0].arg
                        node.args = [ast.Name(name, ast.Load()) for name in names]
