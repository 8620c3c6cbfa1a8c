"""Reads the modules that an entry reaches, and turns each into stripped, folded units."""

import ast
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from pathlib import Path

from bittable.build.firmware import V2

from .fold import fold, is_literal, literal
from .host import Host, is_constant_name
from .main_py import is_thumb, shorten_thumb
from .program import LOADER, PACKAGE, TYPING_MODULES, Fetch, LinkError, Module, Purity, Unit
from .scopes import Qualifier, bound_names
from .shake import shake
from .strip import Stripper
from .subset.bindings import Bindings
from .tree import Tree

SETTINGS = "boardkit.settings"
_FIRMWARE_NAMES = {"struct": "ustruct", "time": "utime"}  # the spellings that both boards know


class Reader:
    """`modules` lists each module after those that it imports at its top level."""

    def __init__(
        self,
        roots: Sequence[Path],
        entry: str,
        settings: Mapping[str, object],
        left_out: Mapping[str, Set[str]] | None = None,
    ) -> None:
        """`left_out` has, by module, imported names to drop from it and from its tuples."""
        self._left_out = left_out or {}
        self.modules: dict[str, Module] = {}
        self.constants: dict[str, object] = {"typing:TYPE_CHECKING": False}
        self._firmware_imports: dict[str, Unit] = {}
        self._classes: set[str] = set()
        self._roots, self._entry, self._settings = roots, entry, settings
        self._hosts: dict[str, Host] = {}
        self._rebound: set[str] = set()
        self._fetches: list[tuple[str, Fetch]] = []

    def read(self, first: Sequence[str] = (), needed: Sequence[str] = ()) -> Tree:
        """What the entry reaches, in an order that it can run in.

        The `first` modules run before the entry, and the `needed` globals are kept in any case.
        """
        entries = [*first, self._entry]
        for name in [symbol.partition(":")[0] for symbol in needed] + entries:
            if not self._find(name):
                raise LinkError(f"there is no module {name}")
            self._read(name)
        while self._fetches:
            importer, fetch = self._fetches.pop(0)
            if fetch.module == self._entry:
                why = f"{self._entry} starts the program, so it cannot be imported; move the name"
                raise LinkError.at(importer, fetch, why)
            module = self._read(fetch.module)
            fetch.symbols = [self._export(module, name, importer, fetch) for name in fetch.symbols]
        # The entry never returns, so it goes last, even after modules that only functions import.
        modules = sorted(self.modules.values(), key=lambda module: module.name == self._entry)
        units = [*self._firmware_imports.values(), *(u for each in modules for u in each.units)]
        units = shake(units, self.modules, entries, needed)
        return Tree(units, self.modules, self._entry, self.constants)

    def _find(self, name: str) -> Path | None:
        # Once bittable is installed, its root holds other people's packages too.
        if name in V2.modules or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        places = (root.joinpath(*name.split(".")) for root in self._roots)
        paths = (path for at in places for path in (at.with_suffix(".py"), at / "__init__.py"))
        return next((path for path in paths if path.is_file()), None)

    def _in_full(self, name: str) -> str:
        """A package goes by the name of its file, which is what a message must point to."""
        path = self._find(name)
        return name + PACKAGE if path and path.name == "__init__.py" else name

    def _read(self, name: str) -> Module:
        packages = self._packages(name)
        for package in packages:
            if package not in self._hosts:
                self._read(package)
        if name in self.modules:
            return self.modules[name]
        module = Module(name)
        for package in packages:
            if package in self.modules and self.modules[package].has_effects:
                module.needs.append(package)
                module.has_effects = True
        host = self._hosts[name] = Host(name, is_entry=name == self._entry)
        bindings = Bindings(module)
        self._top_level(module, self._parse(name).body, bindings)
        self._rebound |= bindings.settle(fixed=host.names.keys())
        if name.endswith(PACKAGE):
            bindings.check_submodules(self._find)
        units = [unit for unit in bindings.units if self._prepare(module, unit)]
        bindings.check_order(units, self.constants.keys())
        for unit in units:
            for folded in fold(unit.node, self.constants):
                node = self._mark_fetches(name, folded)
                module.units.append(Unit(name, node, unit.defines, unit.purity))
        self.modules[name] = module
        return module

    def _packages(self, name: str) -> list[str]:
        """Those whose `__init__.py` runs before this module does."""
        parts = name.removesuffix(PACKAGE).split(".")
        files = (".".join(parts[:n]) + PACKAGE for n in range(1, len(parts)))
        return list(filter(self._find, files))

    def _parse(self, name: str) -> ast.Module:
        path = self._find(name)
        assert path
        try:
            tree = ast.parse(path.read_bytes())
            compile(tree, name, "exec")  # some errors, such as a stray `nonlocal`, show only here
        except SyntaxError as error:
            raise LinkError(f"{name.replace('.', '/')}.py:{error.lineno}: {error.msg}") from None
        if names := self._left_out.get(name.removesuffix(PACKAGE)):
            _leave_out(tree, names)
        return tree

    def _top_level(self, module: Module, statements: list[ast.stmt], bindings: Bindings) -> None:
        """Follows imports, takes the branches that constants choose, and works out constants."""
        host = self._hosts[module.name]
        for statement in statements:
            match statement:
                case ast.Import() | ast.ImportFrom():
                    self._import(module, statement, bindings)
                case ast.If(test, body, orelse) if (taken := host.decide(test)) is not None:
                    self._top_level(module, body if taken else orelse, bindings)
                case ast.FunctionDef(decorator_list=[ast.Name(name), *_]) if (
                    module.symbols.get(name) == "typing:overload"
                ):
                    pass
                case ast.AnnAssign(ast.Name(), value=None):
                    pass
                case ast.FunctionDef() if is_thumb(statement):
                    bindings.add(statement, Purity.IMMUTABLE)
                case _:
                    purity = host.run(statement)
                    module.has_effects |= purity is Purity.EFFECT
                    for each in self._as_literals(module, statement) or [statement]:
                        bindings.add(each, purity)

    def _as_literals(self, module: Module, statement: ast.stmt) -> list[ast.stmt]:
        """`NAME = value` for each name, if the statement sets constants to plain data."""
        known, names = self._hosts[module.name].names, bound_names([statement])
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            return []
        if module.name == SETTINGS:
            known.update((n, self._settings[n]) for n in names if n in self._settings)
        if not all(is_constant_name(n) and n in known and is_literal(known[n]) for n in names):
            return []
        self.constants.update((f"{module.name}:{name}", known[name]) for name in names)
        lines = (ast.Assign([ast.Name(name, ast.Store())], literal(known[name])) for name in names)
        return [ast.fix_missing_locations(ast.copy_location(line, statement)) for line in lines]

    def _import(
        self, module: Module, statement: ast.Import | ast.ImportFrom, bindings: Bindings
    ) -> None:
        host = self._hosts[module.name]
        for source, member, name in self._imported(module.name, statement):
            if member and self._find(source):
                if source in self._hosts and source not in self.modules:
                    why = f"{source} is imported in a circle; move what both need to a third module"
                    raise LinkError.at(module.name, statement, why)
                read_before = len(self.modules)
                imported = self._read(source)
                if any(new.has_effects for new in list(self.modules.values())[read_before:]):
                    bindings.check_nothing_has_run(statement, source)
                symbol = self._export(imported, member, module.name, statement)
                host.import_own(self._hosts[source], member, name)
                module.has_effects |= imported.has_effects
                if symbol not in self.constants or imported.has_effects:
                    module.needs.append(source)
            else:
                host.import_other(source, member, name)
                symbol = self._import_firmware(module.name, statement, source, member)
            bindings.add_import(statement, name, symbol)

    def _import_firmware(self, importer: str, at: ast.stmt, source: str, member: str | None) -> str:
        """Or from the host's library, which is refused later unless only constants use it."""
        if source not in V2.modules and source.partition(".")[0] not in sys.stdlib_module_names:
            raise LinkError.at(importer, at, f"there is no module {source}; check its spelling")
        source = _FIRMWARE_NAMES.get(source, source)
        symbol = f"{source}:{member or ''}"
        if source not in TYPING_MODULES:
            alias = [ast.alias(member or source, symbol)]
            node = ast.ImportFrom(source, alias, 0) if member else ast.Import(alias)
            ast.fix_missing_locations(ast.copy_location(node, at))
            unit = Unit(importer, node, [symbol], Purity.IMMUTABLE)
            self._firmware_imports.setdefault(symbol, unit)
        return symbol

    def _imported(
        self, importer: str, statement: ast.Import | ast.ImportFrom
    ) -> Iterator[tuple[str, str | None, str]]:
        """The module, the member if any, and the name that it is given."""
        for alias in statement.names:
            name = alias.asname or alias.name
            if isinstance(statement, ast.Import) and not self._find(alias.name):
                yield alias.name, None, name
            elif isinstance(statement, ast.Import) or statement.level or alias.name == "*":
                why = "write this import as `from package.module import name`"
                raise LinkError.at(importer, statement, why)
            else:
                yield self._in_full(statement.module or ""), alias.name, name

    def _export(self, module: Module, name: str, importer: str, statement: ast.stmt) -> str:
        if name not in module.symbols:
            why = f"{module.name} defines no {name} (import names, not modules)"
            raise LinkError.at(importer, statement, why)
        symbol = module.symbols[name]
        if symbol in self._rebound:
            why = f"{name} cannot be imported, because {module.name} rebinds it with `global`"
            why += "; import a function that returns it"
            raise LinkError.at(importer, statement, why)
        return symbol

    def _prepare(self, module: Module, unit: Unit) -> bool:
        """Qualifies and strips it. False if nothing is left."""
        if isinstance(unit.node, ast.FunctionDef) and is_thumb(unit.node):
            values = {name: self.constants.get(symbol) for name, symbol in module.symbols.items()}
            numbers = {name: value for name, value in values.items() if isinstance(value, int)}
            unit.node = shorten_thumb(unit.node, unit.defines[0], numbers)
            return True
        Qualifier(module).visit(unit)
        if isinstance(unit.node, ast.ClassDef):
            self._classes.add(unit.node.name)
        stripped = Stripper(module.name, self._classes).visit(unit.node)
        unit.node = stripped or unit.node
        return stripped is not None

    def _mark_fetches(self, importer: str, statement: ast.stmt) -> ast.stmt:
        reader = self

        class Imports(ast.NodeTransformer):
            def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
                imported = list(reader._imported(importer, node))
                source = imported[0][0]
                if not reader._find(source):
                    return node
                if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    why = "a top-level import may depend only on constants; move it into a function"
                    raise LinkError.at(importer, node, why)
                targets = [ast.Name(name, ast.Store()) for _, _, name in imported]
                members = [member or "" for _, member, _ in imported]
                fetch = Fetch(source, members, targets, ast.Name(f"{LOADER}:load", ast.Load()))
                reader._fetches.append((importer, ast.copy_location(fetch, node)))
                return fetch

            visit_ImportFrom = visit_Import

        marked: ast.stmt = Imports().visit(statement)
        return marked


def _leave_out(tree: ast.Module, names: Set[str]) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            node.names = [each for each in node.names if (each.asname or each.name) not in names]
        elif isinstance(node, ast.Tuple):
            node.elts = [each for each in node.elts if getattr(each, "id", "") not in names]
