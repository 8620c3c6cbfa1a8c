"""Runs top-level statements on the host, to work out constants and to learn which are pure.

The host holds only what can never change: constants, and functions that keep no state. Code that
asks for anything else, such as a variable, a list or `print`, is stopped and left to the board.
So what does finish here has no effect, and gives the same value whenever it is run.
"""

import __future__

import ast
import builtins
import typing
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from types import FunctionType
from typing import Any, ClassVar, NoReturn

from .fold import is_literal
from .program import (
    METHOD_KINDS,
    PACKAGE,
    TYPING_MODULES,
    LinkError,
    Purity,
    find,
    is_special,
    walk,
)
from .scopes import bound_names

_PURE_MODULES = TYPING_MODULES | set(
    """array base64 binascii collections functools hashlib itertools math operator re string struct
    textwrap zlib""".split()  # noqa: SIM905
)
_HOST_NAMES = {"ustruct": "struct", "uarray": "array"}
_PURE_BUILTINS = {
    name: getattr(builtins, name)
    for name in """abs all any bin bool bytearray bytes chr dict divmod enumerate filter float
    format frozenset hex int isinstance iter len list map max memoryview min next oct ord pow range
    repr reversed round set slice sorted str sum tuple zip""".split()  # noqa: SIM905
} | {name: value for name, value in vars(builtins).items() if name.endswith(("Error", "Exception"))}
_NO_OP_DECORATORS = [getattr(typing, name, typing.final) for name in ("override", "final")]
_NO_OP_DECORATORS += [typing.runtime_checkable]


class _NeedsBoardError(BaseException):
    """Counted as well as raised, since the code being run might catch it."""

    count: ClassVar[int] = 0


def _needs_board(*_: object, **__: object) -> NoReturn:
    _NeedsBoardError.count += 1
    raise _NeedsBoardError


class _Builtins(dict[str, Any]):
    __missing__ = _needs_board


class _StandIn(type):
    """For a class or function that only the board may use. It can still go in a tuple."""

    __call__ = __getitem__ = __repr__ = _needs_board

    def __getattr__(cls, name: str) -> NoReturn:
        if is_special(name):  # `typing` probes for these
            raise AttributeError(name)
        _needs_board()


def is_constant_name(name: str) -> bool:
    return name.isupper()


class Host:
    """One module's namespace on the host."""

    def __init__(self, module: str, is_entry: bool) -> None:
        self._module = module
        self._builtins = _Builtins(_PURE_BUILTINS, __import__=_needs_board)
        self._bound = set(vars(builtins))  # the names that are sure to have a value by now
        self.names: dict[str, Any] = {
            "__name__": "__main__" if is_entry else module.removesuffix(PACKAGE),
            "__builtins__": self._builtins,
        }

    def import_own(self, source: "Host", member: str, name: str) -> None:
        self._bind([name])
        if member in source.names:
            self.names[name] = source.names[member]

    def import_other(self, module: str, member: str | None, name: str) -> None:
        self._bind([name])
        module = _HOST_NAMES.get(module, module)
        if (module, member) == ("micropython", "const"):
            self.names[name] = lambda value: value
        elif module in _PURE_MODULES:
            with suppress(AttributeError):
                found = import_module(module)
                self.names[name] = getattr(found, member) if member else found

    def decide(self, test: ast.expr) -> bool | None:
        """The outcome of a test that depends only on constants, or None."""
        with suppress(Exception, _NeedsBoardError):
            return bool(self._evaluate(test, {}))
        return None

    def run(self, statement: ast.stmt) -> Purity:
        names, values = bound_names([statement]), dict[str, Any]()
        purity = self._purity(statement, values)
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                self._bind(names)
                if purity is Purity.IMMUTABLE and _keeps_no_state(statement):
                    with suppress(_NeedsBoardError):  # for a default value
                        self._execute(statement, self.names)
                elif not statement.decorator_list:
                    self.names[name] = _StandIn(name, (), {})
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                self._bind(names)
                if all(_is_kept(name, value) for name, value in values.items()):
                    self.names.update(values)
            case _:
                for name in names:
                    self._builtins.pop(name, None)
        return purity

    def _bind(self, names: list[str]) -> None:
        self._bound.update(names)
        for name in names:
            self._builtins.pop(name, None)

    def _purity(self, statement: ast.stmt, values: dict[str, Any]) -> Purity:
        """What it binds goes into `values`, which is also the namespace of a class body."""
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name(), value=None):
                return Purity.IMMUTABLE
            case ast.Assign(targets, value):
                return self._assign(statement, targets, value, values)
            case ast.AnnAssign(target, value=ast.expr() as value):
                return self._assign(statement, [target], value, values)
            case ast.FunctionDef(name, given) if name != "__init_subclass__":
                if all(map(self._does_nothing, statement.decorator_list)):
                    return self._worst(_defaults(given), values)
            case ast.ClassDef(bases=bases, keywords=[], body=body):
                if all(map(self._does_nothing, statement.decorator_list)):
                    fields: dict[str, Any] = {}
                    generic = (b.value if isinstance(b, ast.Subscript) else b for b in bases)
                    inside = (self._purity(line, fields) for line in body)
                    return max(self._worst(generic, {}), *inside)
            case ast.If(test, body, orelse) if (taken := self.decide(test)) is not None:
                inside = (self._purity(line, values) for line in (body if taken else orelse))
                return max(inside, default=Purity.IMMUTABLE)
        return Purity.EFFECT

    def _does_nothing(self, decorator: ast.expr) -> bool:
        match decorator:
            case ast.Name(name) if name in self.names:
                return self.names[name] in _NO_OP_DECORATORS
            case ast.Name(name):
                return name in METHOD_KINDS
        return False

    def _assign(
        self, statement: ast.stmt, targets: list[ast.expr], value: ast.expr, values: dict[str, Any]
    ) -> Purity:
        if find((ast.Attribute, ast.Subscript), *targets):
            return Purity.EFFECT
        names, made = bound_names(targets), dict(values)
        try:
            self._execute(ast.copy_location(ast.Assign(targets, value), statement), made)
        except _NeedsBoardError:
            unpacks = not all(isinstance(target, ast.Name) for target in targets)
            return Purity.EFFECT if unpacks else self._mentions_only(value)
        except Exception as error:
            if not all(map(is_constant_name, names)):
                return Purity.EFFECT  # the board raises it
            why = f"this constant cannot be worked out: {error!r}"
            raise LinkError.at(self._module, statement, why) from error
        if not all(_is_immutable(made[name]) for name in names):
            return Purity.MUTABLE
        values.update((name, made[name]) for name in names)
        return Purity.IMMUTABLE

    def _worst(self, expressions: Iterable[ast.expr], values: dict[str, Any]) -> Purity:
        def purity(expression: ast.expr) -> Purity:
            try:
                value = self._evaluate(expression, values)
            except (Exception, _NeedsBoardError):
                return self._mentions_only(expression)
            return Purity.IMMUTABLE if _is_immutable(value) else Purity.MUTABLE

        return max(map(purity, expressions), default=Purity.IMMUTABLE)

    def _mentions_only(self, expression: ast.expr) -> Purity:
        """An expression that the host cannot run is still pure if it only names things."""
        match expression:
            case ast.Constant():
                return Purity.IMMUTABLE
            case ast.Name(name) if name in self._bound:
                return Purity.IMMUTABLE
            case ast.Lambda(given):
                return self._worst(_defaults(given), {})
            case ast.Tuple(items):
                return self._worst(items, {})
            case ast.List(items):
                return max(Purity.MUTABLE, self._worst(items, {}))
        return Purity.EFFECT

    def _evaluate(self, expression: ast.expr, values: dict[str, Any]) -> object:
        made = dict(values)
        keep = ast.Assign([ast.Name("<value>", ast.Store())], expression)
        self._execute(ast.copy_location(keep, expression), made)
        return made["<value>"]

    def _execute(self, statement: ast.stmt, into: dict[str, Any]) -> None:
        if not isinstance(statement, ast.FunctionDef):
            if find(ast.NamedExpr, statement):
                _needs_board()
            ast.fix_missing_locations(statement)
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([statement], []), self._module, "exec", flags)
        before = _NeedsBoardError.count
        try:
            exec(code, self.names, into)
        finally:
            if _NeedsBoardError.count != before:
                _needs_board()


def _defaults(given: ast.arguments) -> list[ast.expr]:
    return [default for default in (*given.defaults, *given.kw_defaults) if default]


def _keeps_no_state(definition: ast.FunctionDef | ast.ClassDef) -> bool:
    if isinstance(definition, ast.ClassDef) or definition.decorator_list:
        return False
    for node in walk(definition):
        match node:
            case ast.Global() | ast.Attribute(ctx=ast.Store() | ast.Del()):
                return False
            case ast.Attribute(attr=name) if is_special(name):
                return False
    return True


def _is_type(value: object) -> bool:
    return isinstance(value, type) or type(value).__module__ in {"types", *TYPING_MODULES}


def _is_immutable(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_immutable, value))
    if isinstance(value, FunctionType):
        return not (value.__closure__ or value.__kwdefaults__) and _is_immutable(value.__defaults__)
    return is_literal(value) or isinstance(value, range) or _is_type(value)


def _is_kept(name: str, value: object) -> bool:
    """Constants, and aliases of types. Any other name is a variable, and may be set again."""
    return is_constant_name(name) or name.lstrip("_")[:1].isupper() and _is_type(value)
