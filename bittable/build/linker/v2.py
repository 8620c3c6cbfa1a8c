"""Links a program for the micro:bit V2, in the layout that `boardkit/loader.py` reads."""

import ast
import struct
from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from bittable.build.firmware import V2, Contents

from .bytecode.assembler import Function
from .bytecode.rom import Rom, words
from .bytecode.statements import Target, guarded
from .bytecode.v2 import V2Assembler, V2Rom, image
from .main_py import GIVE_UP, main_py, source
from .names import NameMap
from .overlays import RESIDENT, Namespace, place_units
from .pairs import pack
from .program import LOADER, Fetch, Thumb, TooBig, Unit, find, globals_in, respell
from .reader import Reader
from .rename import rename, short_names
from .subset import check

_MAIN = "boardkit.loader_v2"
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
    tree = Reader(roots, entry, settings, left_out).read([LOADER], [GIVE_UP, _START])
    check(tree, V2)
    namespaces = place_units(tree, [LOADER, entry], [GIVE_UP, _START])
    # The loader and its imports run straight from the flash.
    own = [unit for unit in tree.units if unit.module.startswith(LOADER) and RESIDENT in unit.homes]
    in_flash = {*own, *tree.defined.of(globals_in(*own))}
    loader = [unit for unit in tree.units if unit in in_flash]
    program = [unit for unit in tree.units if unit not in in_flash]

    spellings = short_names(tree, [namespace.symbols for namespace in namespaces.values()])
    names = NameMap(tree.units, spellings)
    for unit in tree.units:
        _Fetches(list(namespaces), spellings).visit(unit)
    rename(tree.units, spellings)
    for unit in tree.units:
        if isinstance(unit.node, Thumb):  # the board assembles these itself
            unit.node = ast.parse(f"exec({source(unit.node)!r}, globals())").body[0]
    listing = "".join(f"\n# {sorted(unit.homes)}\n{source(unit.node)}" for unit in program)

    target = Target(V2Rom(), V2Assembler, tree.units)
    target.rom.place(bytes(_HEADER_SIZE))
    # The main loop runs once `load` has returned, or it would sit on that one's stale pointers.
    main_loop = [unit for unit in program[-1:] if not unit.optional and unit.homes == {RESIDENT}]
    running = [*ast.parse(f"{spellings[_START]}()").body, *main_loop]
    first = target.compile([*loader, guarded(running, spellings[GIVE_UP])])
    chunks = [_borrowing(name, ns, spellings) for name, ns in namespaces.items() if ns.borrowed]
    chunks += _cut([unit for unit in program if unit not in main_loop])
    images = [image(target.compile(chunk.statements)) for chunk in chunks]
    sizes = {name or "resident": 0 for name in namespaces}
    for chunk, code in zip(chunks, images, strict=True):
        for name in chunk.homes:
            sizes[name or "resident"] += len(code)
    homes = [[list(namespaces).index(name) for name in chunk.homes] for chunk in chunks]
    flash, files = _lay_out(target.rom, first, images, homes)
    files["main.py"] = main_py(Reader(roots, _MAIN, settings).read().units).encode()
    return Contents(files, flash, sizes, listing), names


def _cut(units: list[Unit]) -> list[_Chunk]:
    """Neighbours that go to the same namespaces share a chunk. Order is kept in each namespace."""
    chunks: list[_Chunk] = []
    for unit in units:
        last = next((chunk for chunk in reversed(chunks) if chunk.homes & unit.homes), None)
        nodes = find(ast.AST, *last.statements, unit) if last else []
        if last and last.homes == unit.homes and len(nodes) < _CHUNK_NODES:
            last.statements.append(unit)
        else:
            chunks.append(_Chunk(unit.homes, [unit]))
    return chunks


class _Fetches(ast.NodeTransformer):
    """Turns `from module import a, b` into `b = load(3); a = b['x']; b = b['y']`."""

    def __init__(self, namespaces: list[str], spellings: Mapping[str, str]) -> None:
        self._namespaces, self._spellings = namespaces, spellings

    def visit_Fetch(self, node: Fetch) -> list[ast.stmt]:
        pairs = list(zip(node.targets, node.symbols, strict=True))
        if node.module not in self._namespaces:
            return [ast.Assign([to], ast.Name(symbol, ast.Load())) for to, symbol in pairs]
        scope = ast.Call(node.loader, [ast.Constant(self._namespaces.index(node.module))], [])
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
    respell({"word": "word@"}, loop)
    return _Chunk({name}, loop.body)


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
        else:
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
