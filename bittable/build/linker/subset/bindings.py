"""The rules for a module's top-level names.

The build inlines constants, and resolves imports before anything runs. That keeps a program's
meaning only if each such name is bound once, and before its first use.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Set
from typing import NoReturn

from ..host import is_constant_name
from ..program import (
    BLOCKS,
    PACKAGE,
    Definitions,
    LinkError,
    Module,
    Purity,
    Unit,
    find,
    globals_in,
    plain,
)
from ..scopes import bound_names, evaluated_now, same_scope


class Bindings:
    """Collects a module's top-level statements in order, and fills in its `symbols`."""

    def __init__(self, module: Module) -> None:
        self.units: list[Unit] = []
        self._module = module
        self._binders: defaultdict[str, list[ast.stmt]] = defaultdict(list)  # by name
        self._imports: dict[str, ast.stmt] = {}  # by symbol

    def add(self, statement: ast.stmt, purity: Purity) -> None:
        symbols = [self._bind(name, statement) for name in bound_names([statement])]
        self.units.append(Unit(self._module.name, statement, symbols, purity))

    def add_import(self, statement: ast.stmt, name: str, symbol: str) -> None:
        if self._module.symbols.get(name) != symbol:
            self._binders[name].append(statement)
            self._module.symbols[name] = symbol
            self._imports.setdefault(symbol, statement)

    def _bind(self, name: str, statement: ast.stmt) -> str:
        self._binders[name].append(statement)
        symbol = self._module.symbols[name] = f"{self._module.name}:{name}"
        return symbol

    def check_nothing_has_run(self, statement: ast.stmt, source: str) -> None:
        if ran := next((unit.node for unit in self.units if not unit.optional), None):
            why = f"importing {source} runs code, which a board would run before line {ran.lineno}"
            self._refuse(statement, f"{why}; move the import above that line")

    def settle(self, fixed: Set[str]) -> set[str]:
        """Refuses names that are bound too often. Gives the symbols that functions rebind."""
        rebound = set()
        for unit in self.units:
            for declaration in find(ast.Global, unit):
                rebound |= {self._bind(name, declaration) for name in declaration.names}
            for node in same_scope([unit.node]):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Del):
                    self._refuse(node, "a top-level name cannot be deleted; set it to None")
        for name, binders in self._binders.items():
            binders.sort(key=_position)
            if len(binders) > 1 and (rewrite := _bound_once(name, binders, fixed)):
                why = f"{name} is bound here and at line {binders[0].lineno}"
                self._refuse(binders[1], f"{why}; {rewrite}")
            if hasattr(builtins, name) and isinstance(binders[0], (ast.Global, *BLOCKS)):
                self._refuse(binders[0], f"{name} may or may not hide the builtin; rename it")
        return rebound

    def check_submodules(self, exists: Callable[[str], object]) -> None:
        """On CPython, importing a submodule binds its name in the package."""
        for name, symbol in self._module.symbols.items():
            submodule = f"{self._module.name.removesuffix(PACKAGE)}.{name}"
            if not symbol.startswith((f"{submodule}:", f"{submodule}.")) and exists(submodule):
                why = f"importing {submodule} would replace {name}; rename one of them"
                self._refuse(self._binders[name][0], why)

    def check_order(self, units: list[Unit], constants: Set[str]) -> None:
        """Any other name that is used too early raises NameError on a board, as it should."""
        bound_at = dict(self._imports)
        for name, (first, *_) in self._binders.items():
            symbol = self._module.symbols[name]
            if symbol in constants or hasattr(builtins, name):
                bound_at.setdefault(symbol, first)
        defined = Definitions(units)
        for unit in units:
            now = list(evaluated_now(unit.node))
            read = (n for n in now if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
            used = [name.id for name in read]
            if not unit.optional or any(isinstance(node, ast.Call) for node in now):
                used += [symbol for symbol in globals_in(unit) if symbol not in unit.defines]
                reached = defined.reached_by(used) - {unit}
                early = (each for each in reached if _position(each.node) < _position(unit.node))
                used += sorted(globals_in(*early))
            for symbol in used:
                if symbol in bound_at and _position(bound_at[symbol]) >= _position(unit.node):
                    why = f"this may use {plain(symbol)} before line {bound_at[symbol].lineno}"
                    self._refuse(unit.node, f"{why} binds it; move that line up, or rename it")

    def _refuse(self, node: ast.AST, why: str) -> NoReturn:
        raise LinkError.at(self._module.name, node, why)


def _position(statement: ast.stmt) -> tuple[int, int]:
    return statement.lineno, statement.col_offset


def _bound_once(name: str, binders: list[ast.stmt], fixed: Set[str]) -> str | None:
    """How to mend a second binding of this name, or None if it is a variable and may have one."""
    if any(isinstance(each, ast.Import | ast.ImportFrom) for each in binders):
        return "an imported name is bound once, so import it `as` another"
    if any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in binders):
        return "a function or class is bound once, so rename one of them"
    assigned = any(isinstance(each, ast.Assign | ast.AnnAssign) for each in binders)
    if name in fixed or is_constant_name(name) and assigned:
        return f"a constant is bound once, so make it a variable: {name.lower()}"
    return None
