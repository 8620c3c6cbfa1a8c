"""The little that a board still compiles for itself: its main.py, and inline assembler."""

import ast
from collections.abc import Iterable, Mapping
from string import ascii_letters

from python_minifier.module_printer import ModulePrinter

from .fold import literal
from .program import Thumb, Unit, globals_in, respell, walk

GIVE_UP = "boardkit.loader_failure:give_up"
_THUMB = "micropython.asm_thumb"
_RESULT_TYPES = {"bool", "object", "uint"}


def main_py(boot: list[Unit], others: Iterable[Unit] = ()) -> str:
    """It makes the board forget every name not the firmware's, so its globals are given those."""
    symbols = dict.fromkeys(globals_in(*boot))
    respell({symbol: f"pin{n}" for n, symbol in enumerate(symbols)}, *boot, *others)
    return "\n".join(source(unit.node) for unit in boot)


def source(statement: ast.stmt) -> str:
    """Printed as tightly as possible."""
    if isinstance(statement, Thumb):
        return f"@{_THUMB}\ndef {statement.name}{statement.text}"
    for node in walk(statement):
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
    text: str = ModulePrinter()(ast.Module([statement], []))  # type: ignore[no-untyped-call]
    return text


def is_thumb(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and any(
        ast.unparse(decorator) == _THUMB for decorator in statement.decorator_list
    )


def shorten_thumb(function: ast.FunctionDef, symbol: str, numbers: Mapping[str, int]) -> Thumb:
    """Its registers, mnemonics and lines must stay."""
    calls = [
        line.value
        for line in function.body
        if isinstance(line, ast.Expr) and isinstance(line.value, ast.Call)
    ]
    labels = [ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func) == "label"]
    short_labels = dict(zip(labels, ascii_letters, strict=False))

    class Operands(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id in numbers and node.id not in labels:
                return literal(numbers[node.id])
            return ast.Name(short_labels.get(node.id, node.id))

    for call in calls:
        call.args = [Operands().visit(operand) for operand in call.args]
    result = ast.unparse(function.returns) if function.returns else ""
    head = f"({','.join(parameter.arg for parameter in function.args.args)})"
    head += f"->{result}:" if result in _RESULT_TYPES else ":"
    text = "\n\t".join([head, *(ast.unparse(call).replace(" ", "") for call in calls)])
    return ast.copy_location(Thumb(symbol, text), function)
