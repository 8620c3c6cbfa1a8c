"""Shortens inline assembler functions, whose registers, mnemonics and lines must stay."""

import ast
from collections.abc import Mapping
from string import ascii_letters

from .fold import literal
from .program import Thumb

DECORATOR = "micropython.asm_thumb"
_RESULT_TYPES = {"bool", "object", "uint"}


def is_thumb(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and any(
        ast.unparse(decorator) == DECORATOR for decorator in statement.decorator_list
    )


def shorten(function: ast.FunctionDef, symbol: str, numbers: Mapping[str, int]) -> Thumb:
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


def source(function: Thumb) -> str:
    return f"@{DECORATOR}\ndef {function.name}{function.text}"
