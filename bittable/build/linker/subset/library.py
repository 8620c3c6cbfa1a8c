"""Refuses the builtins, methods and modules that a board lacks, or that linking would upset."""

import ast
from collections.abc import Iterator

from bittable.build.firmware import Firmware

from ..program import LOADER, TYPING_MODULES, is_local, plain
from ..tree import Tree

_HOST_METHODS = {
    name for kind in (bytearray, bytes, dict, float, int, list, set, str) for name in dir(kind)
}
_NOT_METHODS = {"hex"}  # known to the firmware, but as something else

# The firmware has these, but they would see shortened names, or do not work as in CPython.
_UNSOUND = {
    **dict.fromkeys(("dir", "eval", "exec", "globals", "locals"), "keep the values in a dict"),
    **dict.fromkeys(("setattr", "delattr"), "write the attribute out, or use a dict"),
    "hash": "compute a checksum of your own",
    "slice": "write the slice in brackets",
    "type": "use isinstance",
}
_MOST_ARGUMENTS = {
    "iter": (1, "write a loop"),
    "next": (1, "catch StopIteration"),
    "pow": (2, "use % on the result"),
}
_KEYWORDS = {
    "max": {"key", "default"},
    "min": {"key", "default"},
    "print": {"sep", "end"},
    "sorted": {"key", "reverse"},
}
_METHODS_WITH_KEYWORDS = {"format", "sort", "update"}


def check(tree: Tree, firmware: Firmware) -> None:
    lacks = f"MicroPython on a micro:bit V{firmware.board} has no"
    for name, mentions in tree.mentions.items():
        if name.partition(":")[0] in TYPING_MODULES and ":" in name:
            why = f"{plain(name)} exists only for type checkers"
            tree.refuse(mentions[0], why, "use it only in annotations")
        if name.isidentifier():
            if name not in firmware.builtins:
                why = f"{name} is not defined in this module, and {lacks} builtin {name}"
                tree.refuse(mentions[0], why, "define or import it")
            for mention in mentions:
                if not tree.unit[mention].module.startswith(LOADER):
                    _builtin(tree, mention)
    own = tree.members | tree.stored
    by_position = _HOST_METHODS - _METHODS_WITH_KEYWORDS - own
    for call in tree.all(ast.Call):
        if call.keywords and isinstance(call.func, ast.Attribute) and call.func.attr in by_position:
            why = f"a board's .{call.func.attr}() takes no keywords"
            tree.refuse(call, why, "pass the arguments by position")
        match call:
            case ast.Call(ast.Attribute(attr="startswith" | "endswith" as method), [first, *_]):
                value = tree.constants.get(first.id) if isinstance(first, ast.Name) else first
                if isinstance(value, ast.Tuple | tuple) and method not in own:
                    why = f"a board's .{method}() takes no tuple"
                    tree.refuse(call, why, "test each in turn, joined by `or`")
    for node, what in _missing(tree, firmware, own):
        tree.refuse(node, f"{lacks} {what}", "do without it, or use it only to work out a constant")


def _missing(tree: Tree, firmware: Firmware, own: set[str]) -> Iterator[tuple[ast.AST, str]]:
    for alias in tree.all(ast.alias):
        line = tree.parent[alias]
        module = line.module if isinstance(line, ast.ImportFrom) else alias.name
        if module not in firmware.modules:
            yield line, f"module {module}"
        if isinstance(line, ast.ImportFrom) and alias.name not in firmware.words:
            yield line, f"{module}.{alias.name}"
    methods = (_HOST_METHODS - firmware.words | _NOT_METHODS) - own
    for node in tree.all(ast.Attribute):
        owner = getattr(node.value, "id", "")
        if node.attr in methods:
            yield node, f"method .{node.attr}"
        if owner.endswith(":") and node.attr not in firmware.words:
            yield node, f"{owner[:-1]}.{node.attr}"


def _builtin(tree: Tree, name: ast.Name) -> None:
    call = tree.call_of(name)
    if name.id in _UNSOUND:
        tree.refuse(name, f"board code has no {name.id}()", _UNSOUND[name.id])
    if name.id in ("getattr", "hasattr"):
        arguments = call.args if call else []
        if len(arguments) < 2 or not _is_spelled_out(tree, arguments[1]):
            why = f"the name given to {name.id} must be a constant, or an item of a constant tuple"
            tree.refuse(name, why, "look the method up in a dict instead")
    if call and name.id in _MOST_ARGUMENTS:
        most, rewrite = _MOST_ARGUMENTS[name.id]
        if len(call.args) > most:
            tree.refuse(call, f"a board's {name.id}() has no argument {most + 1}", rewrite)
    for keyword in call.keywords if call and name.id != "dict" else []:
        if keyword.arg not in _KEYWORDS.get(name.id, ()):
            why = f"a board's {name.id}() has no keyword {keyword.arg or '**'}"
            tree.refuse(name, why, "pass it by position, or leave it out")


def _is_spelled_out(tree: Tree, value: ast.expr) -> bool:
    """Whether it stands whole in the program, where the build sees it and keeps that attribute."""
    match value:
        case ast.Constant(text):
            return not str(text).startswith("__")
        case ast.Tuple(parts):
            return all(_is_spelled_out(tree, part) for part in parts)
        case ast.Name(name) if is_local(name):
            stores = [
                tree.parent[n] for n in tree.mentions[name] if not isinstance(n.ctx, ast.Load)
            ]
            is_parameter = any(parameter.arg == name for parameter in tree.all(ast.arg))
            match stores:
                case [ast.For(iter=items) | ast.comprehension(iter=items)] if not is_parameter:
                    is_tuple = isinstance(tree.constants.get(getattr(items, "id", "")), tuple)
                    return is_tuple or (
                        isinstance(items, ast.Tuple) and _is_spelled_out(tree, items)
                    )
        case ast.Name(name):
            return name in tree.constants
    return False
