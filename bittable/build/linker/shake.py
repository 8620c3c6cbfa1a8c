"""Drops the functions, classes and methods that nothing reaches."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping

from .program import (
    METHOD_KINDS,
    Fetch,
    Module,
    Unit,
    attributes_read,
    globals_in,
    is_special,
    plain,
    walk,
)


def imported_with(module: str, modules: Mapping[str, Module]) -> set[str]:
    """The module and all that importing it would run."""
    found, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += modules[name].needs
    return found


def definitions(units: Iterable[Unit]) -> defaultdict[str, list[Unit]]:
    defined = defaultdict(list)
    for unit in units:
        for symbol in unit.defines:
            defined[symbol].append(unit)
    return defined


def reach(symbols: Iterable[str], defined: Mapping[str, list[Unit]]) -> set[Unit]:
    """The definitions of these globals, of those that they mention, and so on."""
    found, waiting = set(), list(symbols)
    while waiting:
        for unit in defined.get(waiting.pop(), []):
            if unit not in found:
                found.add(unit)
                waiting += globals_in(unit.node)
    return found


def shake(
    units: list[Unit],
    modules: Mapping[str, Module],
    entries: Iterable[str],
    also: Iterable[str] = (),
) -> list[Unit]:
    """Types are not known, so a method stays if its name is looked up on anything at all."""
    defined = definitions(units)
    live: set[Unit] = set()
    looked_up: set[str] = set()
    unwanted: defaultdict[str, list[ast.AST]] = defaultdict(list)  # methods, by name
    waiting: list[ast.AST] = [ast.Name(symbol) for symbol in also]

    def keep(unit: Unit) -> None:
        if unit in live:
            return
        live.add(unit)
        for part in ast.iter_child_nodes(unit.node):
            if name := _unused_method(part, looked_up):
                unwanted[name].append(part)
            elif isinstance(unit.node, ast.ClassDef):
                waiting.append(part)
        if not isinstance(unit.node, ast.ClassDef):
            waiting.append(unit.node)

    def run(module: str) -> None:
        for name in imported_with(module, modules):
            for unit in modules[name].units:
                if not unit.optional:
                    keep(unit)

    for entry in entries:
        run(entry)
    while waiting:
        tree = waiting.pop()
        symbols = globals_in(tree)
        for node in walk(tree):
            if isinstance(node, Fetch):
                run(node.module)
                symbols += node.symbols
        for symbol in symbols:
            for unit in defined[symbol]:
                keep(unit)
        for name in attributes_read(tree):
            looked_up.add(name)
            waiting += unwanted.pop(name, [])

    for unit in live:
        if isinstance(node := unit.node, ast.ClassDef):
            node.body = [part for part in node.body if not _unused_method(part, looked_up)]
    return [unit for unit in units if unit in live]


def _unused_method(node: ast.AST, looked_up: set[str]) -> str | None:
    if isinstance(node, ast.FunctionDef) and node.name.startswith("."):
        name = plain(node.name)
        if name not in looked_up and not is_special(name) and not _runs_code(node):
            return name
    return None


def _runs_code(method: ast.FunctionDef) -> bool:
    """Whether merely defining it does: by a decorator, or to work out a default value."""
    defaults = filter(None, [*method.args.defaults, *method.args.kw_defaults])
    return not (
        METHOD_KINDS.issuperset(map(ast.unparse, method.decorator_list))
        and all(isinstance(default, ast.Constant | ast.Name) for default in defaults)
    )
