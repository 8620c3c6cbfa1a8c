"""Links a program for the micro:bit V2, in the layout that `boardkit/loader.py` reads."""

import ast
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path

from bittable.kit.firmware import V2, Contents, file_room

from .chunks import SCRATCH, Chunk, cut, source
from .names import NameMap
from .overlays import RESIDENT, Namespace, place_units
from .pairs import pack
from .program import LOADER, Fetch, LinkError, Unit, globals_in, order_matters, walk
from .reader import Reader
from .rename import Renamer
from .shake import definitions, shake
from .subset import check

_LOAD = f"{LOADER}:load"
_OBJECT_AT = "boardkit.loader_thumb:object_at"
_RECORD = struct.Struct("<BBHI")  # namespace, file or 0, unpacked size, address

# Shorter constants stay in the heap. They include commands for the OLED and the card, which the
# chip's DMA could not read from flash.
_SHORTEST_IN_FLASH = 64


def link(
    entry: str, roots: Sequence[Path], settings: Mapping[str, object]
) -> tuple[Contents, NameMap]:
    reader = Reader(roots, entry, settings)
    units = reader.read(LOADER, entry)
    _call_loader(units, reader.constants)
    units = shake(units, reader.modules, [LOADER, entry])
    check(units, V2, reader.modules, entry, reader.constants)
    namespaces = place_units(units, reader.modules, [LOADER, entry])
    boot = _loader_units(units)

    _evaluate_ranges_in_order(units)
    data = _store_constants(units)
    names = NameMap(units)
    renamer = Renamer(units, [ns.symbols for ns in namespaces.values()], V2.words)
    names.spellings = renamer.globals | {f".{old}": new for old, new in renamer.attributes.items()}
    for unit in units:
        unit.node = _Fetches(list(namespaces), renamer.globals).visit(unit.node)
        renamer.apply(unit.node)

    units = [unit for unit in units if unit not in boot]
    if units and not units[-1].optional and units[-1].homes == {RESIDENT}:
        guard = next(unit.node for unit in boot if isinstance(unit.node, ast.Try))
        guard.body.append(units.pop().node)
    chunks = [
        _borrowing(name, ns, renamer.globals) for name, ns in namespaces.items() if ns.borrowed
    ]
    chunks += cut(units)
    main = "\n".join(source(unit.node) for unit in boot)
    return _lay_out(main, chunks, list(namespaces), data), names


def _call_loader(units: list[Unit], constants: Mapping[str, object]) -> None:
    """Writes in the uses of the loader, so that the passes see them."""

    class BigBytes(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            if isinstance(node.value, bytes) and len(node.value) >= _SHORTEST_IN_FLASH:
                return ast.Call(ast.Name(_OBJECT_AT, ast.Load()), [node], [])
            return node

    for unit in units:
        if unit.defines and unit.defines[0] in constants:
            BigBytes().visit(unit.node)
        for node in walk(unit.node):
            if isinstance(node, Fetch):
                node.loader = ast.Name(_LOAD, ast.Load())


def _evaluate_ranges_in_order(units: list[Unit]) -> None:
    """The board compiles `for n in range(a(), b())` to call `b` first, unless `iter` hides it."""
    for loop in (node for unit in units for node in walk(unit.node)):
        match loop:
            case ast.For(iter=ast.Call(ast.Name("range"), [start, stop, *_])):
                if order_matters(start, stop):
                    loop.iter = ast.Call(ast.Name("iter", ast.Load()), [loop.iter], [])


def _loader_units(units: list[Unit]) -> list[Unit]:
    """The loader and its imports, which go into main.py."""
    own = [unit for unit in units if unit.module.startswith(LOADER) and RESIDENT in unit.homes]
    defined = definitions(units)
    imports = {found for unit in own for name in globals_in(unit.node) for found in defined[name]}
    return [unit for unit in units if unit in imports or unit in own]


def _store_constants(units: list[Unit]) -> bytes:
    """Whole bytes objects, to end where the spare flash ends. They will take no heap."""
    data = b""
    for node in (node for unit in units for node in walk(unit.node)):
        match node:
            case ast.Call(ast.Name(name), [ast.Constant(bytes(value))]) if name == _OBJECT_AT:
                body = value + bytes(4 - len(value) % 4)
                address = V2.spare.stop - len(data) - len(body) - 16
                data = (
                    struct.pack("<4I", V2.addresses["bytes"], 0, len(value), address + 16)
                    + body
                    + data
                )
                node.args = [ast.Constant(address)]
    return data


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


def _borrowing(name: str, namespace: Namespace, spellings: Mapping[str, str]) -> Chunk:
    """An overlay starts by copying names from the resident namespace, which `load` hands it."""
    words = " ".join(sorted(spellings[symbol] for symbol in namespace.borrowed))
    return Chunk({name}, f"for a in'{words}'.split():globals()[a]={SCRATCH}[a]")


def _lay_out(main: str, chunks: list[Chunk], namespaces: list[str], data: bytes) -> Contents:
    """The spare flash holds the pair table, the directory, chunks and data; files hold the rest."""
    texts = [chunk.text.encode() for chunk in chunks]
    table, packed = pack(texts)
    directory_size = _RECORD.size * (sum(len(chunk.homes) for chunk in chunks) + 1)
    start = V2.spare.start + len(table) + directory_size
    room = V2.spare.stop - len(data) - start
    if room < 0:
        raise LinkError(f"the constants are {-room:,} bytes too big for the spare flash")

    # A file takes whole blocks, so flash goes first to the chunks that would waste most as files.
    def waste(n: int) -> float:
        return file_room(str(n + 1), packed[n]) / len(packed[n])

    files = {"main.py": main.encode()}
    places, stored = {}, b""
    for n in sorted(range(len(chunks)), key=waste, reverse=True):
        if len(stored) + len(packed[n]) <= room:
            places[n] = 0, start + len(stored)
            stored += packed[n]
        else:
            places[n] = len(files), 0
            files[str(len(files))] = packed[n]
    directory = b"".join(
        _RECORD.pack(number, places[n][0], len(texts[n]), places[n][1])
        for number, name in enumerate(namespaces)
        for n, chunk in enumerate(chunks)
        if name in chunk.homes
    )
    flash = table + directory.ljust(directory_size, b"\0") + stored
    sizes = {
        name or "resident": sum(len(chunk.text) for chunk in chunks if name in chunk.homes)
        for name in namespaces
    }
    listing = "\n".join([main, *(f"# {sorted(c.homes)}\n{c.text}" for c in chunks)])
    return Contents(files, {V2.spare.start: flash, V2.spare.stop - len(data): data}, sizes, listing)
