"""The linker's intermediate form: top-level statements, with each name marked by its scope.

`scopes` rewrites every name into one of four forms, so that no later pass needs to know
Python's scope rules:

    games.shoe:draw   a global; `radio:` is a firmware module, `radio:config` a name from it
    total@shoe.12.4   a local of the function or comprehension at shoe.py's line 12, column 4
    .step             a name bound in a class body, and so an attribute
    len               a builtin
"""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import TypeVar

from gateway.errors import UserError

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
BLOCKS = (ast.If, ast.For, ast.While, ast.Try, ast.With)
METHOD_KINDS = {"classmethod", "property", "staticmethod"}
TYPING_MODULES = {"__future__", "typing", "collections.abc"}
PACKAGE = ".__init__"  # ends the name of a package's own module
LOADER = "boardkit.loader"  # its other modules' names start with this

Node = TypeVar("Node", bound=ast.AST)
_Item = TypeVar("_Item")


class LinkError(UserError):
    """Board code that cannot be built."""

    @classmethod
    def at(cls, module: str, node: ast.AST, why: str) -> "LinkError":
        return cls(f"{place(module, node)}: {why}")


class TooBig(LinkError):
    """For the flash memory."""


@dataclass(eq=False)
class Thumb(ast.stmt):
    """An inline assembler function, kept as text because its words are not Python names."""

    _fields = ("name", "text")
    name: str
    text: str  # all that follows `def name`


@dataclass(eq=False)
class Fetch(ast.stmt):
    """An import of project code inside a function: `targets[n]` gets the global `symbols[n]`."""

    _fields = ("module", "symbols", "targets", "loader")
    module: str
    symbols: list[str]
    targets: list[ast.Name]
    loader: ast.Name  # the function that loads a V2's overlays, so that the passes see it used


class Purity(IntEnum):
    """What running a top-level statement does, from least to most."""

    IMMUTABLE = auto()  # only names things that never change, so it may run any number of times
    MUTABLE = auto()  # only names things, but makes one that can change, such as a list
    EFFECT = auto()  # anything else: it must run once, in its turn


@dataclass(eq=False)
class Unit(ast.stmt):
    """One top-level statement, and the namespaces that it is loaded into."""

    _fields = ("node",)
    module: str
    node: ast.stmt
    defines: list[str]
    purity: Purity
    homes: set[str] = field(default_factory=set)

    @property
    def optional(self) -> bool:
        """It only defines names, so it can go if nothing uses them."""
        return self.purity is not Purity.EFFECT


@dataclass
class Module:
    name: str
    units: list[Unit] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)  # imports with more to them than constants
    has_effects: bool = False  # of its own, or through what it imports
    symbols: dict[str, str] = field(default_factory=dict)  # top-level name -> global


class Definitions:
    """The units that bind each global."""

    def __init__(self, units: Iterable[Unit]) -> None:
        self._units: dict[str, list[Unit]] = {}
        for unit in units:
            for symbol in unit.defines:
                self._units.setdefault(symbol, []).append(unit)

    def of(self, symbols: Iterable[str]) -> list[Unit]:
        return [unit for symbol in symbols for unit in self._units.get(symbol, [])]

    def reached_by(self, symbols: Iterable[str]) -> set[Unit]:
        """The definitions of these globals, of those that they mention, and so on."""
        return closure(self.of(symbols), lambda unit: self.of(globals_in(unit)))


def closure(roots: Iterable[_Item], following: Callable[[_Item], Iterable[_Item]]) -> set[_Item]:
    """The roots, what follows from them, what follows from that, and so on."""
    found, waiting = set(), list(roots)
    while waiting:
        if (item := waiting.pop()) not in found:
            found.add(item)
            waiting += following(item)
    return found


def imported_with(names: Iterable[str], modules: Mapping[str, Module]) -> set[str]:
    """These modules and all that importing them would run."""
    return closure(names, lambda name: modules[name].needs)


def place(module: str, node: ast.AST) -> str:
    return f"{module.replace('.', '/')}.py:{getattr(node, 'lineno', 1)}"


def scope_tag(node: ast.AST) -> str:
    """What `scopes` has put after the name of each of this scope's locals."""
    return getattr(node, "tag", "@")


def plain(name: str) -> str:
    """The name as the source spells it."""
    module, _, rest = name.rpartition(":")
    return rest.partition("@")[0].lstrip(".") or module


def walk(tree: ast.AST) -> list[ast.AST]:
    """As `ast.walk`, without Load, Store and Del. It is where a build spends most of its time."""
    nodes = [tree]
    for node in nodes:
        for name in node._fields:
            part = getattr(node, name, None)
            if type(part) is list:
                nodes += [item for item in part if isinstance(item, ast.AST)]
            elif name != "ctx" and isinstance(part, ast.AST):
                nodes.append(part)
    return nodes


def find(kind: type[Node] | tuple[type[Node], ...], *trees: ast.AST) -> list[Node]:
    return [node for tree in trees for node in walk(tree) if isinstance(node, kind)]


_NAME_FIELDS: dict[type[ast.AST], str] = {
    **{ast.Name: "id", ast.arg: "arg", ast.alias: "asname"},
    **dict.fromkeys((ast.FunctionDef, ast.ClassDef, Thumb, ast.ExceptHandler), "name"),
}


def names_in(*trees: ast.AST) -> Iterator[str]:
    """Every name that is read or bound, once for each mention."""
    for node in find(ast.AST, *trees):
        if (name_field := _NAME_FIELDS.get(type(node))) and getattr(node, name_field):
            yield getattr(node, name_field)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            yield from node.names


def globals_in(*trees: ast.AST) -> list[str]:
    return [name for name in names_in(*trees) if ":" in name]


def attributes_read(tree: ast.AST) -> Iterator[str]:
    """The attributes that the code may look up. Any string might be one, through `getattr`."""
    for node in walk(tree):
        match node:
            case ast.Attribute(attr=name) | ast.Constant(value=str(name)):
                yield name
            case ast.Name(id=name, ctx=ast.Load()) if name.startswith("."):
                yield name[1:]


def respell(spellings: Mapping[str, str], *trees: ast.AST) -> None:
    for node in find(ast.AST, *trees):
        if (name_field := _NAME_FIELDS.get(type(node))) and (name := getattr(node, name_field)):
            setattr(node, name_field, spellings.get(name, name))
        elif isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [spellings.get(name, name) for name in node.names]


def is_local(name: str) -> bool:
    return "@" in name


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
