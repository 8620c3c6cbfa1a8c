"""Decides which namespace each unit is loaded into: the resident one, or overlays."""

import ast
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from .program import BLOCKS, Fetch, Purity, Thumb, Unit, closure, find, globals_in, imported_with
from .tree import Tree

RESIDENT = ""  # an overlay's namespace goes by the name of the module imported


@dataclass
class Namespace:
    symbols: set[str]  # every global in it
    borrowed: set[str]  # those that an overlay copies from the resident namespace


def place_units(tree: Tree, entries: list[str], needed: Iterable[str]) -> dict[str, Namespace]:
    """Fills in each unit's `homes`. The resident namespace comes first in the result."""

    def effects(modules: set[str]) -> list[Unit]:
        return [unit for unit in tree.units if unit.module in modules and not unit.optional]

    def reached(roots: list[Unit], outside: set[Unit]) -> set[Unit]:
        return closure(set(roots) - outside, lambda unit: set(defined.of(uses[unit])) - outside)

    defined, resident_modules = tree.defined, imported_with(entries, tree.modules)
    uses = {unit: set(globals_in(unit)) for unit in tree.units}
    wanted = {RESIDENT: effects(resident_modules) + defined.of(needed)}
    for fetch in tree.all(Fetch):
        if fetch.module in resident_modules:
            wanted[RESIDENT] += defined.of(fetch.symbols)
            uses[tree.unit[fetch]].update(fetch.symbols)
        else:
            run = imported_with([fetch.module], tree.modules) - resident_modules
            wanted.setdefault(fetch.module, []).extend(defined.of(fetch.symbols) + effects(run))

    # A resident module's helper moves into the one overlay that uses it, and leaves with it.
    movable = _movable(tree)
    while True:
        resident = reached(wanted[RESIDENT], set())
        members = {name: reached(roots, resident) for name, roots in wanted.items()}
        users = Counter(unit for found in members.values() for unit in found)
        pinned = [
            unit
            for unit, count in users.items()
            if unit.module in resident_modules and (count > 1 or unit not in movable)
        ]
        if not pinned:
            break
        wanted[RESIDENT] += pinned

    members[RESIDENT] = resident
    namespaces = {}
    for name, found in members.items():
        for unit in found:
            unit.homes.add(name)
        symbols = {symbol for unit in found for symbol in uses[unit]}
        symbols.update(symbol for unit in wanted[name] for symbol in unit.defines)
        borrowed = {symbol for symbol in symbols if resident.intersection(defined.of([symbol]))}
        namespaces[name] = Namespace(symbols, borrowed if name != RESIDENT else set())
    return namespaces


def _movable(tree: Tree) -> set[Unit]:
    """Imports, constant data, and functions that cannot keep an overlay alive.

    A function refers to its namespace, so it must only ever be called, and make no functions.
    """
    passed = {name.id for name in tree.all(ast.Name) if not tree.call_of(name)}
    rebound = set(globals_in(*tree.all(ast.Global)))
    # An overlay copies the globals that it uses as it loads, so they must have values by then.
    blocks = (unit for unit in tree.units if isinstance(unit.node, BLOCKS))
    rebound.update(symbol for unit in blocks for symbol in unit.defines)
    lasting = (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.GeneratorExp, ast.Yield)

    def is_movable(unit: Unit) -> bool:
        if unit.purity is not Purity.IMMUTABLE or rebound.intersection(globals_in(unit)):
            return False
        match unit.node:
            case ast.FunctionDef(name, given, body, decorator_list=[]) if not globals_in(given):
                return name not in passed and not find(lasting, *body)
            case ast.Assign(value=ast.Constant()) | ast.Import() | ast.ImportFrom() | Thumb():
                return True
        return False

    return set(filter(is_movable, tree.units))
