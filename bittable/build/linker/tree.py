"""The code that reaches a board, indexed for the passes that look at the whole of it."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from .program import Definitions, LinkError, Module, Node, Unit, walk
from .scopes import bound_names


class Tree:
    def __init__(
        self,
        units: list[Unit],
        modules: Mapping[str, Module],
        entry: str,
        constants: Mapping[str, object],
    ) -> None:
        self.units, self.modules, self.entry, self.constants = units, modules, entry, constants
        self.defined = Definitions(units)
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
        # Attributes: those that a class body binds, and those that are set on an object.
        bodies = (line for each in self.classes.values() for line in each.body)
        self.members = {name[1:] for name in bound_names(bodies)}
        self.stored = {node.attr for node in self.all(ast.Attribute) if type(node.ctx) is ast.Store}

    def all(self, *kinds: type[Node]) -> list[Node]:
        return [node for kind in kinds for node in self.by_kind.get(kind, [])]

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

    def calls(self, *names: str) -> list[ast.Call]:
        mentions = (mention for name in names for mention in self.mentions.get(name, []))
        return list(filter(None, map(self.call_of, mentions)))

    def refuse(self, node: ast.AST, why: str, rewrite: str) -> NoReturn:
        module = self.unit[node].module
        while not hasattr(node, "lineno") and node in self.parent:
            node = self.parent[node]
        raise LinkError.at(module, node, f"{why}; {rewrite}")
