"""Which values the build can write as literals, and how."""

import ast
import math
from typing import Any

from .bytecode.rom import LONGEST_NAME


def is_inlined(value: object) -> bool:
    if isinstance(value, str):
        return len(value.encode()) <= LONGEST_NAME  # it is interned, so repeating it costs nothing
    if isinstance(value, bytes):
        return not value
    return not isinstance(value, tuple) and is_literal(value)


def is_literal(value: object) -> bool:
    """Whether it is plain data that nothing can change."""
    if type(value) is tuple:
        return all(map(is_literal, value))
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str, bytes)


def literal(value: Any) -> ast.expr:
    if isinstance(value, tuple):
        return ast.Tuple([literal(item) for item in value], ast.Load())
    if isinstance(value, int | float) and (value or math.copysign(1, value)) < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)
