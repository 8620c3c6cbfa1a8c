"""The little that a board still compiles for itself: its main.py, and inline assembler."""

import ast
from collections.abc import Iterable

from python_minifier.module_printer import ModulePrinter

from . import thumb
from .program import Thumb, Unit, globals_in, respell, walk

GIVE_UP = "boardkit.loader_failure:give_up"


def main_py(boot: list[Unit], others: Iterable[Unit] = ()) -> str:
    """It makes the board forget every name not the firmware's, so its globals are given those."""
    symbols = dict.fromkeys(globals_in(*boot))
    respell({symbol: f"pin{n}" for n, symbol in enumerate(symbols)}, *boot, *others)
    return "\n".join(source(unit.node) for unit in boot)


def source(statement: ast.stmt) -> str:
    """Printed as tightly as possible."""
    if isinstance(statement, Thumb):
        return thumb.source(statement)
    for node in walk(statement):
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
    text: str = ModulePrinter()(ast.Module([statement], []))  # type: ignore[no-untyped-call]
    return text
