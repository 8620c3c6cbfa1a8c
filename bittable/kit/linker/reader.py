"""Reads the modules that an entry reaches, and turns each into stripped, folded units."""

import ast
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from bittable.kit.firmware import V2

from . import thumb
from .constants import Host, is_literal, literal
from .fold import fold
from .program import Fetch, LinkError, Module, Unit, globals_in
from .scopes import bound_names, qualify
from .strip import strip

SETTINGS = "boardkit.settings"
_TYPING_MODULES = {"__future__", "typing", "collections.abc"}
_FIRMWARE_NAMES = {"struct": "ustruct", "time": "utime"}  # the spellings that both boards know
_MAKE_ONLY = {"bytearray", "bytes", "dict", "list", "memoryview", "range", "tuple", "NewType"}


class Reader:
    """`modules` lists each module after those that it imports at its top level."""

    def __init__(self, roots: Sequence[Path], entry: str, settings: Mapping[str, object]) -> None:
        self.modules: dict[str, Module] = {}
        self.constants: dict[str, object] = {}
        self.firmware_imports: dict[str, Unit] = {}
        self.classes: dict[str, tuple[list[str], set[str]]] = {}  # bases, attributes
        self._roots, self._entry, self._settings = roots, entry, settings
        self._hosts: dict[str, Host] = {}
        self._rebound: set[str] = set()
        self._fetches: list[tuple[str, Fetch]] = []

    @property
    def attributes(self) -> set[str]:
        return {name for _, attributes in self.classes.values() for name in attributes}

    def read(self, *names: str) -> list[Unit]:
        """All units that these modules may need, in an order that they can run in."""
        for name in names:
            if not self._find(name):
                raise LinkError(f"there is no module {name}")
            self._read(name)
        while self._fetches:
            importer, fetch = self._fetches.pop(0)
            module = self._read(fetch.module)
            fetch.symbols = [self._export(module, name, importer, fetch) for name in fetch.symbols]
        # The entry never returns, so it goes last, even after modules that only functions import.
        modules = sorted(self.modules.values(), key=lambda module: module.name == self._entry)
        return [*self.firmware_imports.values(), *(unit for each in modules for unit in each.units)]

    def _find(self, name: str) -> Path | None:
        # Once bittable is installed, its root holds other people's packages too.
        if name in V2.modules or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        places = (root.joinpath(*name.split(".")) for root in self._roots)
        paths = (path for at in places for path in (at.with_suffix(".py"), at / "__init__.py"))
        return next((path for path in paths if path.is_file()), None)

    def _read(self, name: str) -> Module:
        if name in self.modules:
            return self.modules[name]
        module = Module(name)
        self._hosts[name] = Host(name, is_entry=name == self._entry)
        statements = list(self._top_level(module, self._parse(name).body))
        for statement in statements:
            declared = (node for node in ast.walk(statement) if isinstance(node, ast.Global))
            rebound = {each: f"{name}:{each}" for node in declared for each in node.names}
            self._rebound.update(rebound.values())
            module.symbols |= rebound | {
                each: f"{name}:{each}" for each in bound_names([statement])
            }
        for statement in statements:
            module.units += self._units(module, statement)
        self.modules[name] = module
        return module

    def _parse(self, name: str) -> ast.Module:
        path = self._find(name)
        assert path
        try:
            return ast.parse(path.read_bytes())
        except SyntaxError as error:
            raise LinkError(f"{name.replace('.', '/')}.py:{error.lineno}: {error.msg}") from None

    def _top_level(self, module: Module, statements: list[ast.stmt]) -> Iterator[ast.stmt]:
        """Follows imports, takes the branches that constants choose, and works out constants."""
        host = self._hosts[module.name]
        for statement in statements:
            match statement:
                case ast.Import() | ast.ImportFrom():
                    self._import(module, statement)
                case ast.If(test, body, orelse) if (taken := host.decide(test)) is not None:
                    yield from self._top_level(module, body if taken else orelse)
                case ast.FunctionDef() | ast.ClassDef():
                    host.define(statement)
                    yield statement
                case ast.Assign() | ast.AnnAssign(value=ast.expr()) if _is_constant(statement):
                    yield from self._constant(module, statement)
                case _:
                    yield statement

    def _constant(self, module: Module, assignment: ast.stmt) -> Iterator[ast.stmt]:
        host, names = self._hosts[module.name], bound_names([assignment])
        known = host.assign(assignment)
        if module.name == SETTINGS:
            host.names.update((n, self._settings[n]) for n in names if n in self._settings)
        if not (known and all(is_literal(host.names[name]) for name in names)):
            yield assignment  # an ordinary global, made on the board
            return
        for name in names:
            if f"{module.name}:{name}" in self.constants:
                raise LinkError.at(module.name, assignment, f"the constant {name} is set twice")
            self.constants[f"{module.name}:{name}"] = host.names[name]
            plain = ast.Assign([ast.Name(name, ast.Store())], literal(host.names[name]))
            yield ast.fix_missing_locations(ast.copy_location(plain, assignment))

    def _import(self, module: Module, statement: ast.Import | ast.ImportFrom) -> None:
        host = self._hosts[module.name]
        for source, member, name in self._imported(module.name, statement):
            if member and self._find(source):
                if source in self._hosts and source not in self.modules:
                    raise LinkError.at(module.name, statement, f"{source} is imported in a circle")
                symbol = self._export(self._read(source), member, module.name, statement)
                module.symbols[name] = symbol
                if member in self._hosts[source].names:
                    host.names[name] = self._hosts[source].names[member]
                if symbol not in self.constants:
                    module.needs.append(source)
                continue
            host.take_import(source, member, name)
            if source not in _TYPING_MODULES:
                source = _FIRMWARE_NAMES.get(source, source)
                symbol = module.symbols[name] = f"{source}:{member or ''}"
                alias = [ast.alias(member or source, symbol)]
                node = ast.ImportFrom(source, alias, 0) if member else ast.Import(alias)
                unit = Unit(module.name, ast.copy_location(node, statement), [symbol], True)
                self.firmware_imports.setdefault(symbol, unit)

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
                yield statement.module or "", alias.name, name

    def _export(self, module: Module, name: str, importer: str, statement: ast.stmt) -> str:
        if name not in module.symbols:
            why = f"{module.name} defines no {name} (import names, not modules)"
            raise LinkError.at(importer, statement, why)
        symbol = module.symbols[name]
        if symbol in self._rebound:
            why = f"{name} cannot be imported, because {module.name} rebinds it with `global`"
            raise LinkError.at(importer, statement, why)
        return symbol

    def _units(self, module: Module, statement: ast.stmt) -> Iterator[Unit]:
        defines = [module.symbols[name] for name in bound_names([statement])]
        if isinstance(statement, ast.FunctionDef) and thumb.is_thumb(statement):
            values = {name: self.constants.get(symbol) for name, symbol in module.symbols.items()}
            numbers = {name: value for name, value in values.items() if isinstance(value, int)}
            yield Unit(module.name, thumb.shorten(statement, defines[0], numbers), defines, True)
            return
        optional = _only_defines(statement)
        classes = [(n, _attributes(n)) for n in ast.walk(statement) if isinstance(n, ast.ClassDef)]
        if not (stripped := strip(statement)):
            return
        qualify(stripped, module.symbols)
        for node, attributes in classes:
            bases, known = self.classes.setdefault(node.name, ([], set()))
            bases += [name for base in node.bases for name in globals_in(base)]
            known |= attributes
        for folded in fold(stripped, self.constants):
            yield Unit(module.name, self._mark_fetches(module.name, folded), defines, optional)

    def _mark_fetches(self, importer: str, statement: ast.stmt) -> ast.stmt:
        reader = self

        class Imports(ast.NodeTransformer):
            def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
                imported = list(reader._imported(importer, node))
                source = imported[0][0]
                if not reader._find(source):
                    return node
                if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                    why = "a top-level import may depend only on constants"
                    raise LinkError.at(importer, node, why)
                targets = [ast.Name(name, ast.Store()) for _, _, name in imported]
                fetch = Fetch(source, [member or "" for _, member, _ in imported], targets)
                reader._fetches.append((importer, ast.copy_location(fetch, node)))
                return fetch

            visit_ImportFrom = visit_Import

        marked: ast.stmt = Imports().visit(statement)
        return marked


def _is_constant(assignment: ast.stmt) -> bool:
    names = bound_names([assignment])
    return bool(names) and all(name.isupper() for name in names)


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return True
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or not bound_names([statement]):
        return False
    called = {ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call)}
    return _is_constant(statement) or called <= _MAKE_ONLY


def _attributes(definition: ast.ClassDef) -> set[str]:
    """All that the class declares, or reaches through a method's first parameter."""
    found = set(bound_names(definition.body))
    for method in definition.body:
        if isinstance(method, ast.FunctionDef) and method.args.args:
            for node in ast.walk(method):
                match node:
                    case ast.Attribute(ast.Name(owner), name) if owner == method.args.args[0].arg:
                        found.add(name)
    return found
