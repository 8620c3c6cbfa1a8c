"""The rules for modules that only functions import.

CPython runs such a module once, at its first import. A V2 runs it at every import, and a V1 once
at the start. The three agree only if it has no effects, and nothing in it can change.
"""

import ast
from collections.abc import Iterator

from ..program import (
    LOADER,
    Fetch,
    Purity,
    Unit,
    closure,
    globals_in,
    imported_with,
    is_special,
    walk,
)
from ..scopes import bound_names
from ..tree import Tree

_OR_RESIDENT = "or import its module at the top of a resident one"
_CALL_BACK = {"filter", "iter", "map", "max", "min", "sort", "sorted"}


def check(tree: Tree) -> None:
    resident = imported_with([tree.entry], tree.modules)
    resident.update(name for name in tree.modules if name.startswith(LOADER))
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
    _check_start_up(tree)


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
        for call in tree.calls(function.name):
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
    return made - others - tree.members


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
    tested += [call.args[-1] for call in tree.calls("isinstance", "issubclass") if call.args]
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


def _check_start_up(tree: Tree) -> None:
    """No overlay loads until every resident module has finished, since it may use any of them."""
    importing = {tree.unit[fetch] for fetch in tree.all(Fetch)}
    for unit in tree.units:
        if unit.optional or unit.module == tree.entry or unit.module.startswith(LOADER):
            continue
        reached = tree.defined.reached_by(globals_in(unit))
        if importing & reached and _may_import(tree, unit, reached):
            why = "this may run an import in a function before the program has finished loading"
            tree.refuse(unit.node, why, f"run it from {tree.entry}")


def _may_import(tree: Tree, unit: Unit, reached: set[Unit]) -> bool:
    """Follows its calls. Handing on a function that imports is fine, if nothing can call it."""
    nodes = {each.defines[0]: each.node for each in reached if each.defines}
    classes = (node for node in nodes.values() if isinstance(node, ast.ClassDef))
    methods = [line for each in classes for line in each.body if isinstance(line, ast.FunctionDef)]
    unknown = _CALL_BACK | tree.stored | {name[1:] for name in tree.mentions if name[0] == "."}

    def called_by(call: ast.Call) -> Iterator[ast.AST | None]:
        """None stands for code that may import, as a function that is not known may."""
        match call.func:
            case ast.Name(name) | ast.Attribute(attr=name) if name in unknown:
                yield None
            case ast.Attribute(attr=name):
                yield from (method for method in methods if method.name == f".{name}")
            case ast.Name(name) if name.isidentifier() or name in tree.firmware_names:
                pass
            case ast.Name(name) if isinstance(nodes.get(name), ast.FunctionDef):
                yield nodes[name]
            case ast.Name(name) if name in tree.classes and not tree.classes[name].decorator_list:
                pass  # its __init__ is counted below
            case _:
                yield None

    def following(code: ast.AST | None) -> Iterator[ast.AST | None]:
        for node in walk(code) if code else []:
            if isinstance(node, Fetch) or globals_in(*getattr(node, "decorator_list", [])):
                yield None
            elif isinstance(node, ast.Call):
                yield from called_by(node)

    # Special methods and properties run with no call in sight.
    unseen = [each for each in methods if is_special(each.name[1:]) or each.decorator_list]
    roots: list[ast.AST | None] = [unit, *unseen]
    return None in closure(roots, following)
