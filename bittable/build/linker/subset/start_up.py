"""No overlay loads until every resident module has finished, since it may use any of them."""

import ast
from collections.abc import Iterator

from ..program import LOADER, Fetch, Unit, globals_in, is_special, walk
from ..shake import definitions, reach
from .tree import Tree

_CALL_BACK = {"filter", "iter", "map", "max", "min", "sort", "sorted"}


def check(tree: Tree, entry: str) -> None:
    defined = definitions(tree.units)
    importing = {tree.unit[fetch] for fetch in tree.all(Fetch)}
    for unit in tree.units:
        if unit.optional or unit.module == entry or unit.module.startswith(LOADER):
            continue
        reached = reach(globals_in(unit.node), defined)
        if importing & reached and _may_import(tree, unit, reached):
            why = "this may run an import in a function before the program has finished loading"
            tree.refuse(unit.node, why, f"run it from {entry}")


def _may_import(tree: Tree, unit: Unit, reached: set[Unit]) -> bool:
    """Follows its calls. Handing on a function that imports is fine, if nothing can call it."""
    nodes = {each.defines[0]: each.node for each in reached if each.defines}
    classes = (node for node in nodes.values() if isinstance(node, ast.ClassDef))
    methods = [line for each in classes for line in each.body if isinstance(line, ast.FunctionDef)]
    stored = {node.attr for node in tree.all(ast.Attribute) if isinstance(node.ctx, ast.Store)}
    stored |= {name[1:] for name in tree.mentions if name.startswith(".")}

    def called_by(call: ast.Call) -> Iterator[ast.AST | None]:
        """None stands for a function that is not known."""
        match call.func:
            case ast.Name(name) | ast.Attribute(attr=name) if name in _CALL_BACK | stored:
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

    # Special methods and properties run with no call in sight.
    waiting: list[ast.AST | None] = [unit.node]
    waiting += [each for each in methods if is_special(each.name[1:]) or each.decorator_list]
    seen = set()
    while waiting:
        if (code := waiting.pop()) is None:
            return True
        if code not in seen:
            seen.add(code)
            for node in walk(code):
                decorators = getattr(node, "decorator_list", [])
                if isinstance(node, Fetch) or any(map(globals_in, decorators)):
                    return True
                waiting += called_by(node) if isinstance(node, ast.Call) else []
    return False
