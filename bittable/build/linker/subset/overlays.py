"""The rules for modules that only functions import.

CPython runs such a module once, at its first import. A V2 runs it at every import, and a V1 once
at the start. The three agree only if it has no effects, and nothing in it can change.
"""

import ast
from collections.abc import Iterator, Mapping

from ..program import LOADER, Fetch, Module, Purity, Unit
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

    nodes = (unit.node for unit in loaded)
    made = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    classes = [node for name, node in tree.classes.items() if name in made]
    flows = list(_flows(tree))
    fresh = _Fresh(flows, made | {name for unit in loaded for name in _tuples(unit)})
    _check_class_state(tree, classes, _Fresh(flows, {each.name for each in classes}))
    _check_identity(tree, _Fresh(flows, made), fresh, any_classes=bool(classes))


def _tuples(unit: Unit) -> list[str]:
    return unit.defines if isinstance(getattr(unit.node, "value", None), ast.Tuple) else []


class _Fresh:
    """The expressions that may be one of these globals, which a V2 makes afresh at each import.

    It follows them through imports, variables, and the arguments and results of functions.
    """

    def __init__(self, flows: list[tuple[str, ast.expr]], symbols: set[str]) -> None:
        self._names = set(symbols)
        while new := [name for name, value in flows if name not in self._names and value in self]:
            self._names.update(new)

    def __contains__(self, value: ast.expr) -> bool:
        match value:
            case ast.Name(name):
                return name in self._names
            case ast.Call(ast.Name(name)):
                return f"{name}()" in self._names
            case ast.Call(ast.Attribute(attr=name)):
                return f".{name}()" in self._names
        return False


def _flows(tree: Tree) -> Iterator[tuple[str, ast.expr]]:
    """Each name, and a value that it may be given. `f()` names the result of the function f."""
    for fetch in tree.all(Fetch):
        for symbol, to in zip(fetch.symbols, fetch.targets, strict=True):
            yield to.id, ast.Name(symbol)
            yield f"{to.id}()", ast.Call(ast.Name(symbol), [], [])
    for line in tree.all(ast.Assign):
        yield from ((to.id, line.value) for to in line.targets if isinstance(to, ast.Name))
    for result in tree.all(ast.Return):
        *_, (function, _) = tree.enclosing(result)
        if result.value and isinstance(function, ast.FunctionDef):
            yield f"{function.name}()", result.value
    for function in tree.all(ast.FunctionDef):
        for call in filter(None, map(tree.call_of, tree.mentions.get(function.name, []))):
            yield from zip((each.arg for each in function.args.args), call.args, strict=False)


def _holders_of_instances(tree: Tree) -> set[str]:
    """The attributes that are only ever given a new instance, and so are never a class."""
    made, others = set(), set()
    for node in tree.all(ast.Attribute):
        if not isinstance(node.ctx, ast.Load):
            match tree.parent[node]:
                case ast.Assign(value=ast.Call(ast.Name(name))) if name in tree.classes:
                    made.add(node.attr)
                case _:
                    others.add(node.attr)
    bodies = (line for each in tree.classes.values() for line in each.body)
    return made - others - {name[1:] for name in bound_names(bodies)}


def _check_class_state(tree: Tree, classes: list[ast.ClassDef], fresh: _Fresh) -> None:
    fields = {
        name[1:]
        for each in classes
        for name in bound_names(line for line in each.body if isinstance(line, ast.Assign))
    }
    instances, owners = set(), set()
    for definition in tree.classes.values():
        for method in definition.body:
            if isinstance(method, ast.FunctionDef) and method.args.args:
                if not method.decorator_list:
                    instances.add(method.args.args[0].arg)
                elif classes and "classmethod" in map(ast.unparse, method.decorator_list):
                    owners.add(method.args.args[0].arg)
    holders = _holders_of_instances(tree)
    for node in tree.all(ast.Attribute):
        owner = getattr(node.value, "id", None)
        is_instance = owner in instances or getattr(node.value, "attr", None) in holders
        may_be_class = owner in owners or node.value in fresh
        may_be_class |= node.attr in fields and not is_instance
        if may_be_class and not isinstance(node.ctx, ast.Load):
            why = f"this may set {node.attr} on an overlay's class, which a V2 makes afresh"
            tree.refuse(node, why, "set it on an instance, starting in __init__")


def _check_identity(tree: Tree, definitions: _Fresh, objects: _Fresh, any_classes: bool) -> None:
    """A class or function from one import is not the one from the next, nor equal to it."""
    tested = [handler.type for handler in tree.all(ast.ExceptHandler) if handler.type]
    for name in ("isinstance", "issubclass"):
        calls = map(tree.call_of, tree.mentions.get(name, []))
        tested += [call.args[-1] for call in calls if call and call.args]
    compared = [node.slice for node in tree.all(ast.Subscript)]
    compared += [key for node in tree.all(ast.Dict) for key in node.keys if key]
    identified = []
    for node in tree.all(ast.Compare):
        operands = [node.left, *node.comparators]
        if not any(isinstance(operand, ast.Constant) for operand in operands):
            compared += operands
            identified += operands if isinstance(node.ops[0], ast.Is | ast.IsNot) else []
    for parts, fresh in ((_items(compared + tested), definitions), (identified, objects)):
        for part in parts:
            if part in fresh:
                why = "a V2 makes this afresh at every import, so it cannot be compared or caught"
                tree.refuse(part, why, f"test an attribute, {_OR_RESIDENT}")
    for part in _items(tested) if any_classes else ():
        name = getattr(part, "id", "")
        if not (name.isidentifier() or name in tree.classes or name in tree.firmware_names):
            why = "this may be an overlay's class, which a V2 makes afresh at every import"
            tree.refuse(part, why, "name the class itself")


def _items(values: list[ast.expr]) -> list[ast.expr]:
    return [
        item for each in values for item in (each.elts if isinstance(each, ast.Tuple) else [each])
    ]
