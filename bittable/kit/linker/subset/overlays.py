"""The rules for modules that only functions import.

CPython runs such a module once, at its first import. A V2 runs it at every import, and a V1 once
at the start. The three agree only if it has no effects, and nothing in it can change.
"""

import ast
from collections.abc import Mapping

from ..program import LOADER, Fetch, Module, Purity, plain
from ..scopes import bound_names
from ..shake import imported_with
from .tree import Tree

_OR_RESIDENT = "or import its module at the top of a resident one"


def check(tree: Tree, modules: Mapping[str, Module], entry: str) -> None:
    resident = imported_with(entry, modules)
    resident.update(name for name in modules if name.startswith(LOADER))
    loaded = [unit for unit in tree.units if unit.module not in resident]
    for unit in loaded:
        if unit.purity is Purity.EFFECT:
            why = "an overlay's top level runs at every import on a V2, and at the start on a V1"
            tree.refuse(unit.node, why, f"move this into a function, {_OR_RESIDENT}")
        if unit.purity is Purity.MUTABLE:
            why = "this makes an object that can change, and a V2 makes it afresh at every import"
            tree.refuse(unit.node, why, f"use a tuple or bytes, {_OR_RESIDENT}")
    for declaration in tree.all(ast.Global):
        if tree.unit[declaration].module not in resident:
            why = "a V2 resets an overlay's globals at every import"
            tree.refuse(declaration, why, f"keep the value in an object, {_OR_RESIDENT}")

    defining = (unit.node for unit in loaded)
    made = {node.name for node in defining if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    classes = [node for name, node in tree.classes.items() if name in made]
    for fetch in tree.all(Fetch):
        pairs = zip(fetch.symbols, fetch.targets, strict=True)
        made.update([target.id for symbol, target in pairs if symbol in made])
    _check_class_state(tree, classes, made)
    _check_identity(tree, made, any_classes=bool(classes))


def _check_class_state(tree: Tree, classes: list[ast.ClassDef], made: set[str]) -> None:
    fields = {
        name[1:]
        for each in classes
        for name in bound_names(line for line in each.body if isinstance(line, ast.Assign))
    }
    instances, owners = set(), set(made)
    for definition in tree.classes.values():
        for method in definition.body:
            if isinstance(method, ast.FunctionDef) and method.args.args:
                if not method.decorator_list:
                    instances.add(method.args.args[0].arg)
                elif classes and "classmethod" in map(ast.unparse, method.decorator_list):
                    owners.add(method.args.args[0].arg)
    for node in tree.all(ast.Attribute):
        owner = getattr(node.value, "id", None)
        may_be_class = owner in owners or node.attr in fields and owner not in instances
        if may_be_class and not isinstance(node.ctx, ast.Load):
            why = f"this may set {node.attr} on an overlay's class, which a V2 makes afresh"
            tree.refuse(node, why, "set it on an instance, starting in __init__")


def _check_identity(tree: Tree, made: set[str], any_classes: bool) -> None:
    """A class from one import is not the class from the next."""
    compared = [part for each in tree.all(ast.Compare) for part in (each.left, *each.comparators)]
    tested = [handler.type for handler in tree.all(ast.ExceptHandler) if handler.type]
    for name in ("isinstance", "issubclass"):
        calls = map(tree.call_of, tree.mentions.get(name, []))
        tested += [call.args[-1] for call in calls if call and call.args]
    for operand in compared + tested:
        for part in operand.elts if isinstance(operand, ast.Tuple) else [operand]:
            name = getattr(part, "id", "")
            if name in made:
                why = f"a V2 makes a new {plain(name)} at every import, so it cannot be compared"
                tree.refuse(part, why, f"test an attribute, {_OR_RESIDENT}")
            is_known = name.isidentifier() or name in tree.classes or name in tree.firmware_names
            if any_classes and operand in tested and not is_known:
                why = "this may be an overlay's class, which a V2 makes afresh at every import"
                tree.refuse(part, why, "name the class itself")
