"""The little that a board still compiles for itself: its main.py, and inline assembler."""

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path

from python_minifier.module_printer import ModulePrinter

from . import thumb
from .program import Thumb, Unit, globals_in, respell, walk
from .reader import Reader
from .shake import shake

GIVE_UP = "boardkit.loader_failure:give_up"


def read_main(module: str, roots: Sequence[Path], settings: Mapping[str, object]) -> list[Unit]:
    reader = Reader(roots, module, settings)
    return shake(reader.read(module), reader.modules, [module])


def borrow_firmware_names(boot: list[Unit], others: list[Unit]) -> None:
    """main.py makes the board forget every name not the firmware's, so its globals use those."""
    symbols = dict.fromkeys(name for unit in boot for name in globals_in(unit.node))
    spellings = {symbol: f"pin{n}" for n, symbol in enumerate(symbols)}
    for unit in boot + others:
        respell(unit.node, lambda name: spellings.get(name, name))


def source(statement: ast.stmt) -> str:
    """Printed as tightly as possible."""
    if isinstance(statement, Thumb):
        return thumb.source(statement)
    for node in walk(statement):
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
    text: str = ModulePrinter()(ast.Module([statement], []))  # type: ignore[no-untyped-call]
    return text
