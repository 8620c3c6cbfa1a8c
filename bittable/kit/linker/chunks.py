"""Prints units as tightly as possible, in chunks that the board compiles one at a time."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from python_minifier.module_printer import ModulePrinter

from . import thumb
from .program import Thumb, Unit, is_special, walk
from .scopes import evaluated_now

# Compiling takes many times a chunk's size in heap. Each chunk also costs a collection.
CHUNK_BYTES = 800
SCRATCH = "_"  # a global that the renamer never hands out


@dataclass
class Chunk:
    homes: set[str]
    text: str


def cut(units: Iterable[Unit]) -> list[Chunk]:
    """Neighbours that go to the same namespaces share a chunk. Order is kept in each namespace."""
    chunks: list[Chunk] = []
    for unit in units:
        for text in _pieces(unit.node):
            last = next((chunk for chunk in reversed(chunks) if chunk.homes & unit.homes), None)
            if last and last.homes == unit.homes and len(last.text) + len(text) < CHUNK_BYTES:
                last.text += "\n" + text
            else:
                chunks.append(Chunk(unit.homes, text))
    return chunks


def source(statement: ast.stmt) -> str:
    if isinstance(statement, Thumb):
        return thumb.source(statement)
    for node in walk(statement):
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
    text: str = ModulePrinter()(ast.Module([statement], []))  # type: ignore[no-untyped-call]
    return text


def _pieces(statement: ast.stmt) -> Iterator[str]:
    """A big class arrives in parts: later methods are compiled in a scratch class, and copied."""
    whole = source(statement)
    if len(whole) <= CHUNK_BYTES or not isinstance(statement, ast.ClassDef):
        yield whole
        return
    movable = [line for line in statement.body if _can_join_later(line, statement)]
    statement.body = [line for line in statement.body if line not in movable]
    yield source(statement)
    batches: list[list[ast.FunctionDef]] = []
    size = CHUNK_BYTES
    for method in movable:
        assert isinstance(method, ast.FunctionDef)
        if (size := size + (length := len(source(method)) + 20)) > CHUNK_BYTES:
            batches.append([])
            size = length
        batches[-1].append(method)
    for batch in batches:
        scratch = ast.parse(f"class {SCRATCH}:pass").body[0]
        scratch.body = batch  # type: ignore[attr-defined]
        copies = "".join(f"{statement.name}.{m.name}={SCRATCH}.{m.name};" for m in batch)
        yield f"{source(scratch)}\n{copies}del {SCRATCH}"


def _can_join_later(line: ast.stmt, definition: ast.ClassDef) -> bool:
    if not isinstance(line, ast.FunctionDef) or line.decorator_list or is_special(line.name):
        return False
    if definition.decorator_list or line.args.defaults or any(line.args.kw_defaults):
        return False  # these are evaluated as the class is made
    mentions = {node.id for node in walk(line) if isinstance(node, ast.Name)}
    in_class_body = {node.id for node in evaluated_now(definition) if isinstance(node, ast.Name)}
    return "super" not in mentions and line.name not in in_class_body
