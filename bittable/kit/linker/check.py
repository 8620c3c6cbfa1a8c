"""Refuses the syntax, builtins, methods and modules that the board's MicroPython lacks."""

import ast
from collections.abc import Iterable, Set

from bittable.kit.firmware import Firmware

from .program import LinkError, Unit

_HOST_METHODS = {
    name for kind in (bytearray, bytes, dict, int, list, set, str) for name in dir(kind)
}
_NOT_METHODS = {"hex"}  # known to the firmware, but as something else


def check(units: Iterable[Unit], firmware: Firmware, own_attributes: Set[str]) -> None:
    missing_methods = (_HOST_METHODS - firmware.words | _NOT_METHODS) - own_attributes
    for unit in units:
        for node in ast.walk(unit.node):
            if lacks := _syntax(node) or _library(node, firmware, missing_methods):
                why = f"MicroPython on a micro:bit V{firmware.board} has no {lacks}"
                raise LinkError.at(unit.module, node, why)


def _syntax(node: ast.AST) -> str | None:
    match node:
        case ast.JoinedStr():
            return "f-strings; use % instead"
        case ast.Match():
            return "match statement"
        case ast.AsyncFunctionDef() | ast.Await():
            return "async or await"
        case ast.TryStar():
            return "except*"
        case ast.NamedExpr():
            return ":= that the build can follow"
        case ast.ClassDef(keywords=[_, *_]):
            return "metaclasses"
        case ast.Dict(keys) if None in keys:
            return "** inside braces"
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()) | ast.Set(items):
            return "* inside brackets; use + instead" if _starred(items) else None
        case ast.Call(args=items) if _starred(items[:-1]):
            return "arguments after a * argument"
    return None


def _starred(items: list[ast.expr]) -> bool:
    return any(isinstance(item, ast.Starred) for item in items)


def _library(node: ast.AST, firmware: Firmware, missing_methods: Set[str]) -> str | None:
    match node:
        case ast.Name(name) if name.isidentifier() and name not in firmware.builtins:
            return f"builtin {name}, and the module does not define it"
        case ast.Attribute(attr=name) if name in missing_methods:
            return f"method .{name}"
        case ast.Attribute(ast.Name(module), name) if module.endswith(":"):
            return None if name in firmware.words else f"{module[:-1]}.{name}"
        case ast.Import(aliases):
            missing = [alias.name for alias in aliases if alias.name not in firmware.modules]
            return f"module {missing[0]}" if missing else None
        case ast.ImportFrom(module) if module not in firmware.modules:
            return f"module {module}"
        case ast.ImportFrom(module, aliases):
            missing = [alias.name for alias in aliases if alias.name not in firmware.words]
            return f"{module}.{missing[0]}" if missing else None
    return None
