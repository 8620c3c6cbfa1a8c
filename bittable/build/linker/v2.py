"""Links a program for the micro:bit V2, in the layout that `boardkit/loader.py` reads."""

import ast
import struct
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from bittable.build.firmware import V2, Contents

from .bytecode.assembler import Function
from .bytecode.rom import Rom, words
from .bytecode.statements import Target, compile_program, guarded, keywords_in, top_level
from .bytecode.v2 import V2Assembler, V2Rom, image
from .main_py import GIVE_UP, borrow_firmware_names, read_main, source
from .names import NameMap
from .overlays import RESIDENT, Namespace, place_units
from .pairs import pack
from .program import LOADER, Fetch, Thumb, TooBig, Unit, globals_in, respell, walk
from .reader import Reader
from .rename import Renamer
from .shake import definitions, shake
from .subset import check

_MAIN = "boardkit.loader_v2"
_LOAD = f"{LOADER}:load"
_START = f"{LOADER}:start"
_RECORD = struct.Struct("<BBHI")  # namespace, file or 0, unpacked size, address or offset
_HEADER_SIZE = 20  # the addresses of the names, the loader's code and table, pairs and directory

# A chunk needs one free piece of the heap. This many nodes of the syntax tree make about 1 KB.
_CHUNK_NODES = 500
# A file takes whole blocks, so chunks share files. This fills eight, and is read all at once.
_FILE_BYTES = 1003


class _Chunk(NamedTuple):
    homes: set[str]
    statements: list[ast.stmt]


def link(
    entry: str,
    roots: Sequence[Path],
    settings: Mapping[str, object],
    left_out: Mapping[str, Set[str]] | None = None,
) -> tuple[Contents, NameMap]:
    reader = Reader(roots, entry, settings, left_out)
    units = reader.read(GIVE_UP.partition(":")[0], LOADER, entry)
    for node in (node for unit in units for node in walk(unit.node)):
        if isinstance(node, Fetch):  # written in, so that the passes see it
            node.loader = ast.Name(_LOAD, ast.Load())
    units = shake(units, reader.modules, [LOADER, entry], [GIVE_UP, _START])
    check(units, V2, reader.modules, entry, reader.constants)
    namespaces = place_units(units, reader.modules, [LOADER, entry], [GIVE_UP, _START])
    loader = _loader_units(units)

    names = NameMap(units)
    renamer = Renamer(units, [ns.symbols for ns in namespaces.values()], V2)
    names.spellings = renamer.globals | {f".{old}": new for old, new in renamer.attributes.items()}
    for unit in units:
        unit.node = _Fetches(list(namespaces), renamer.globals).visit(unit.node)
        renamer.apply(unit.node)
        if isinstance(unit.node, Thumb):  # the board assembles these itself
            unit.node = ast.parse(f"exec({source(unit.node)!r}, globals())").body[0]

    program = units = [unit for unit in units if unit not in loader]
    # The main loop runs once `load` has returned, or it would sit on that one's stale pointers.
    main_loop = [unit for unit in units[-1:] if not unit.optional and unit.homes == {RESIDENT}]
    units = [unit for unit in units if unit not in main_loop]
    chunks = [_borrowing(name, ns, renamer.globals) for name, ns in namespaces.items()]
    chunks = [chunk for chunk in chunks if chunk.statements]
    listing = "".join(f"\n# {sorted(unit.homes)}\n{source(unit.node)}" for unit in program)
    chunks += _cut(units)

    target = Target(V2Rom(), V2Assembler, keywords_in(loader + program))
    target.rom.place(bytes(_HEADER_SIZE))
    running = [*ast.parse(f"{renamer.globals[_START]}()").body, *map(top_level, main_loop)]
    setup = [*map(top_level, loader), guarded(running, renamer.globals[GIVE_UP])]
    first = compile_program(target, setup)
    images = [image(compile_program(target, chunk.statements)) for chunk in chunks]
    sizes = {name or "resident": 0 for name in namespaces}
    for chunk, code in zip(chunks, images, strict=True):
        for name in chunk.homes:
            sizes[name or "resident"] += len(code)
    homes = [[list(namespaces).index(name) for name in chunk.homes] for chunk in chunks]
    flash, files = _lay_out(target.rom, first, images, homes)
    boot = read_main(_MAIN, roots, settings)
    borrow_firmware_names(boot, [])
    files["main.py"] = "\n".join(source(unit.node) for unit in boot).encode()
    return Contents(files, flash, sizes, listing), names


def _loader_units(units: list[Unit]) -> list[Unit]:
    """The loader and its imports, which run straight from the flash."""
    own = [unit for unit in units if unit.module.startswith(LOADER) and RESIDENT in unit.homes]
    defined = definitions(units)
    imports = {found for unit in own for name in globals_in(unit.node) for found in defined[name]}
    return [unit for unit in units if unit in imports or unit in own]


def _cut(units: list[Unit]) -> list[_Chunk]:
    """Neighbours that go to the same namespaces share a chunk. Order is kept in each namespace."""
    chunks: list[_Chunk] = []
    for unit in units:
        statement = top_level(unit)
        last = next((chunk for chunk in reversed(chunks) if chunk.homes & unit.homes), None)
        if (
            last
            and last.homes == unit.homes
            and _nodes([*last.statements, statement]) < _CHUNK_NODES
        ):
            last.statements.append(statement)
        else:
            chunks.append(_Chunk(unit.homes, [statement]))
    return chunks


def _nodes(statements: list[ast.stmt]) -> int:
    return sum(len(walk(statement)) for statement in statements)


class _Fetches(ast.NodeTransformer):
    """Turns `from module import a, b` into `b = load(3); a = b['x']; b = b['y']`."""

    def __init__(self, namespaces: list[str], spellings: Mapping[str, str]) -> None:
        self._namespaces, self._spellings = namespaces, spellings

    def visit_Fetch(self, node: Fetch) -> list[ast.stmt]:
        pairs = list(zip(node.targets, node.symbols, strict=True))
        if node.module not in self._namespaces:
            return [ast.Assign([to], ast.Name(symbol, ast.Load())) for to, symbol in pairs]
        assert node.loader
        scope: ast.expr = ast.Call(
            node.loader, [ast.Constant(self._namespaces.index(node.module))], []
        )
        lines: list[ast.stmt] = []
        if len(pairs) > 1:
            lines.append(ast.Assign([ast.Name(node.targets[-1].id, ast.Store())], scope))
        for to, symbol in pairs:
            held = ast.Name(node.targets[-1].id, ast.Load()) if len(pairs) > 1 else scope
            key = ast.Constant(self._spellings[symbol])
            lines.append(ast.Assign([to], ast.Subscript(held, key, ast.Load())))
        return lines


def _borrowing(name: str, namespace: Namespace, spellings: Mapping[str, str]) -> _Chunk:
    """An overlay starts by copying names from the resident namespace, which `load` hands it."""
    wanted = " ".join(sorted(spellings[symbol] for symbol in namespace.borrowed))
    loop = ast.parse(f"for word in {wanted!r}.split(): globals()[word] = _[word]")
    respell(loop, lambda word: "word@" if word == "word" else word)
    return _Chunk({name}, loop.body if wanted else [])


def _lay_out(
    rom: Rom, first: Function, images: list[bytes], homes: list[list[int]]
) -> tuple[dict[int, bytes], dict[str, bytes]]:
    """The spare flash, and files of the chunks for which that has no room."""
    pool = rom.finish()
    _, _, *loader = struct.unpack_from("<4I", code := image(first, rom.end + -rom.end % 4))
    rom.place(code)
    table, packed = pack(images)
    pairs = rom.place(table + bytes(-len(table) % 4))
    directory_size = _RECORD.size * (sum(map(len, homes)) + 1)
    start = rom.end + directory_size
    room = V2.spare.stop - start
    if room < 0:
        raise TooBig(f"the constants are {-room:,} bytes too big for a micro:bit V2")

    places, shared = {}, list[bytes]()
    stored = {range(start, V2.spare.stop): b"", V2.gap: b""}
    for n in sorted(range(len(images)), key=lambda n: -len(packed[n])):
        for area, held in stored.items():
            if len(held + packed[n]) <= len(area):
                places[n] = 0, area.start + len(held)
                stored[area] += packed[n]
                break
        if n in places:
            continue
        fits = (at for at, held in enumerate(shared) if len(held + packed[n]) <= _FILE_BYTES)
        if (file := next(fits, len(shared))) == len(shared):
            shared.append(b"")
        places[n] = file + 1, len(shared[file])
        shared[file] += packed[n]
    directory = b"".join(
        _RECORD.pack(namespace, places[n][0], len(images[n]), places[n][1])
        for n, namespaces in enumerate(homes)
        for namespace in sorted(namespaces)
    )
    header = words(pool, *loader, pairs, rom.end)
    head = header + rom.data[_HEADER_SIZE:] + directory.ljust(directory_size, b"\0")
    after_head, in_gap = stored.values()
    flash = {V2.spare.start: head + after_head} | ({V2.gap.start: in_gap} if in_gap else {})
    return flash, {str(number): held for number, held in enumerate(shared, 1)}
