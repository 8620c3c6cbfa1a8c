"""The linked program, indexed for the rules that look at it."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NoReturn, TypeVar

from ..program import LinkError, Unit, is_local, walk

_Node = TypeVar("_Node", bound=ast.AST)


class Tree:
    def __init__(self, units: list[Unit]) -> None:
        self.units = units
        self.by_kind: defaultdict[type[ast.AST], list[Any]] = defaultdict(list)
        self.parent: dict[ast.AST, ast.AST] = {}
        self.unit: dict[ast.AST, Unit] = {}
        for unit in units:
            for node in walk(unit.node):
                self.by_kind[type(node)].append(node)
                self.unit[node] = unit
                self.parent.update(dict.fromkeys(ast.iter_child_nodes(node), node))
        self.classes = {node.name: node for node in self.all(ast.ClassDef)}
        self.firmware_names = {alias.asname for alias in self.all(ast.alias)}
        self.mentions: defaultdict[str, list[ast.Name]] = defaultdict(list)
        for name in self.all(ast.Name):
            self.mentions[name.id].append(name)
        shared = {name for declaration in self.all(ast.Nonlocal) for name in declaration.names}
        self.unshared = set(filter(is_local, self.mentions)) - shared  # no call can change these

    def all(self, kind: type[_Node]) -> list[_Node]:
        return self.by_kind.get(kind, [])

    def enclosing(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Each node around it, with the child that leads to it, as far as its own function."""
        while parent := self.parent.get(node):
            yield parent, node
            if isinstance(parent, ast.FunctionDef | ast.Lambda):
                return
            node = parent

    def call_of(self, function: ast.AST) -> ast.Call | None:
        call = self.parent.get(function)
        return call if isinstance(call, ast.Call) and call.func is function else None

    def refuse(self, node: ast.AST, why: str, rewrite: str) -> NoReturn:
        module = self.unit[node].module
        while not hasattr(node, "lineno") and node in self.parent:
            node = self.parent[node]
        raise LinkError.at(module, node, f"{why}; {rewrite}")
