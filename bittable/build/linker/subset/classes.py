"""The rules for classes: where they stand, what they hold, and what they inherit."""

import ast
import builtins
from collections.abc import Iterator

from ..program import COMPREHENSIONS, is_special, plain
from ..scopes import bound_names, evaluated_now
from ..tree import Tree

# Operators are left out: the boards do not try their reflected and in-place forms as CPython does.
SPECIAL_METHODS = frozenset(
    f"__{name}__"
    for name in """init call len bool contains getitem setitem delitem iter next enter exit repr
    str""".split()  # noqa: SIM905
)


def check(tree: Tree) -> None:
    for definition in tree.all(ast.ClassDef):
        if definition in tree.parent:
            why = "a class belongs at the top level of its module"
            tree.refuse(definition, why, "move it there")
        _bases(tree, definition)
        _body(tree, definition)
    for node in tree.all(ast.Attribute):
        if node.attr.startswith("__") and node.attr not in SPECIAL_METHODS:
            rewrite = "keep what you need in an attribute with a plain name"
            tree.refuse(node, f"board code has no attribute {node.attr}", rewrite)
    for name in tree.mentions.get("super", []):
        _super(tree, name)


def _lineage(tree: Tree, definition: ast.ClassDef) -> Iterator[ast.ClassDef]:
    """The class, then each of the program's classes that it inherits from."""
    yield definition
    for base in definition.bases:
        if isinstance(base, ast.Name) and base.id in tree.classes and base.id != definition.name:
            yield from _lineage(tree, tree.classes[base.id])


def _bases(tree: Tree, definition: ast.ClassDef) -> None:
    if definition.keywords:
        tree.refuse(definition, "board code has no metaclasses", "use a plain class")
    match definition.bases:
        case []:
            pass
        case [ast.Name(name)] if name in tree.classes:
            if tree.classes[name].decorator_list:
                why = f"a decorator may have replaced {plain(name)}"
                tree.refuse(definition, why, "inherit from a class that has none")
        case [ast.Name(name)] if _is_exception(name):
            pass
        case _:
            why = "a class has at most one base: a class of the program's, or an exception"
            tree.refuse(definition, why, "keep the other object in an attribute")


def _is_exception(name: str) -> bool:
    found = getattr(builtins, name, None)
    return isinstance(found, type) and issubclass(found, BaseException)


def _body(tree: Tree, definition: ast.ClassDef) -> None:
    *_, root = _lineage(tree, definition)
    bound: set[str] = set()
    for line in definition.body:
        if not isinstance(line, ast.FunctionDef | ast.Assign):
            why = "a class body holds only methods and assignments"
            tree.refuse(line, why, "move this out of the class")
        for node in evaluated_now(line):
            match node:
                case ast.Name(name, ast.Load()) if name[0] == "." and name not in bound:
                    why = f"{name[1:]} is read before the class binds it"
                    tree.refuse(node, why, "give the attribute and the global different names")
        for name in bound_names([line]):
            if name in bound:
                tree.refuse(line, f"the class binds {name[1:]} twice", "rename one of them")
            if is_special(name[1:]) and name[1:] not in SPECIAL_METHODS:
                tree.refuse(line, f"board code has no {name[1:]}", "use a method with a plain name")
            if is_special(name[1:]) and root.bases:
                why = f"a board's exceptions cannot have their own {name[1:]}"
                tree.refuse(line, why, "pass the values when you raise it, and read .args")
            bound.add(name)


def _super(tree: Tree, name: ast.Name) -> None:
    around = [block for block, _ in tree.enclosing(name)]
    definition = tree.parent.get(around[-1])
    match around:
        case [
            ast.Call(args=[]),
            ast.Attribute(attr=wanted) as lookup,
            *_,
            ast.FunctionDef() as method,
        ] if (
            isinstance(definition, ast.ClassDef)
            and tree.call_of(lookup)
            and method.args.args
            and not (method.decorator_list or definition.decorator_list)
            and not any(isinstance(block, COMPREHENSIONS) for block in around)
        ):
            _, *bases = _lineage(tree, definition)
            if not any(f".{wanted}" in bound_names(base.body) for base in bases):
                tree.refuse(name, f"no base class defines {wanted}", "remove the call")
        case _:
            why = "super is only for `super().method(...)`, directly in an undecorated method"
            tree.refuse(name, why, "name the base class instead")
