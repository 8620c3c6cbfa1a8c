"""Decides which namespace each unit is loaded into: the resident one, or overlays."""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .program import BLOCKS, Fetch, Module, Purity, Thumb, Unit, globals_in, walk
from .shake import definitions, imported_with

RESIDENT = ""  # an overlay's namespace goes by the name of the module imported


@dataclass
class Namespace:
    symbols: set[str]  # every global in it
    borrowed: set[str]  # those that an overlay copies from the resident namespace


def place_units(
    units: list[Unit], modules: Mapping[str, Module], entries: Iterable[str], also: Iterable[str]
) -> dict[str, Namespace]:
    """Fills in each unit's `homes`. The resident namespace comes first in the result."""
    resident_modules = {name for entry in entries for name in imported_with(entry, modules)}
    defined = definitions(units)
    uses = {unit: set(globals_in(unit.node)) for unit in units}
    wanted = {RESIDENT: [u for u in units if u.module in resident_modules and not u.optional]}
    wanted[RESIDENT] += [unit for symbol in also for unit in defined[symbol]]
    for unit in units:
        for fetch in (node for node in walk(unit.node) if isinstance(node, Fetch)):
            fetched = [found for symbol in fetch.symbols for found in defined[symbol]]
            if fetch.module in resident_modules:
                wanted[RESIDENT] += fetched
                uses[unit].update(fetch.symbols)
            else:
                run = imported_with(fetch.module, modules) - resident_modules
                roots = [each for each in units if each.module in run and not each.optional]
                wanted.setdefault(fetch.module, []).extend(fetched + roots)

    def closure(roots: list[Unit], stop_at: set[Unit]) -> set[Unit]:
        found, waiting = set(), list(roots)
        while waiting:
            if (unit := waiting.pop()) not in found and unit not in stop_at:
                found.add(unit)
                waiting += [used for symbol in uses[unit] for used in defined[symbol]]
        return found

    # A resident module's helper moves into the one overlay that uses it, and leaves with it.
    movable = _movable(units)
    while True:
        resident = closure(wanted[RESIDENT], set())
        members = {name: closure(roots, resident) for name, roots in wanted.items()}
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
        borrowed = {symbol for symbol in symbols if resident.intersection(defined[symbol])}
        namespaces[name] = Namespace(symbols, borrowed if name != RESIDENT else set())
    return namespaces


def _movable(units: list[Unit]) -> set[Unit]:
    """Imports, constant data, and functions that cannot keep an overlay alive.

    A function refers to its namespace, so it must only ever be called, and make no functions.
    """
    nodes = [node for unit in units for node in walk(unit.node)]
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    passed = {node.id for node in nodes if isinstance(node, ast.Name) and id(node) not in called}
    rebound = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    # An overlay copies the globals that it uses as it loads, so they must have values by then.
    blocks = (unit for unit in units if isinstance(unit.node, BLOCKS))
    rebound.update(symbol for unit in blocks for symbol in unit.defines)
    lasting = (ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.GeneratorExp, ast.Yield)

    def is_movable(node: ast.stmt) -> bool:
        if rebound.intersection(globals_in(node)):
            return False
        match node:
            case ast.FunctionDef(name=name, decorator_list=[]) if not globals_in(node.args):
                inner = (part for line in node.body for part in walk(line))
                return name not in passed and not any(isinstance(p, lasting) for p in inner)
            case ast.Assign(value=ast.Constant()) | ast.Import() | ast.ImportFrom() | Thumb():
                return True
        return False

    return {unit for unit in units if unit.purity is Purity.IMMUTABLE and is_movable(unit.node)}
