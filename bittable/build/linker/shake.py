"""Drops the functions, classes and methods that nothing reaches."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping

from .program import (
    METHOD_KINDS,
    Definitions,
    Fetch,
    Module,
    Unit,
    attributes_read,
    find,
    globals_in,
    imported_with,
    is_special,
    plain,
)


def shake(
    units: list[Unit], modules: Mapping[str, Module], entries: list[str], needed: Iterable[str]
) -> list[Unit]:
    """Types are not known, so a method stays if its name is looked up on anything at all."""

    def effects(names: list[str]) -> list[Unit]:
        run = (unit for name in imported_with(names, modules) for unit in modules[name].units)
        return [unit for unit in run if not unit.optional]

    defined = Definitions(units)
    live: set[ast.AST] = set()
    looked_up: set[str] = set()
    unwanted: defaultdict[str, list[ast.AST]] = defaultdict(list)  # methods, by name
    waiting: list[ast.AST] = [*defined.of(needed), *effects(entries)]
    while waiting:
        code = waiting.pop()
        if name := _unused_method(code, looked_up):
            unwanted[name].append(code)
        elif code not in live:
            live.add(code)
            if isinstance(code, Unit) and isinstance(code.node, ast.ClassDef):
                waiting += ast.iter_child_nodes(code.node)
                continue
            waiting += defined.of(globals_in(code))
            for fetch in find(Fetch, code):
                waiting += effects([fetch.module]) + defined.of(fetch.symbols)
            for name in attributes_read(code):
                looked_up.add(name)
                waiting += unwanted.pop(name, [])

    for unit in units:
        if isinstance(unit.node, ast.ClassDef):
            unit.node.body = [part for part in unit.node.body if part in live]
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
