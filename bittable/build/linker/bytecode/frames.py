"""Which locals are a function's own, and which it shares with functions around and inside it.

List, set and dict comprehensions run in the frame around them. Their names are already distinct,
and a V1's stack has room for only about a dozen calls.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..program import COMPREHENSIONS, names_in, scope_tag, walk

Scope = ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.GeneratorExp
ITERABLE = "iterable@"  # a generator expression's one parameter


@dataclass(frozen=True)
class Frame:
    free: list[str]  # closed over; they arrive as the first arguments
    slots: list[str]  # every local, by number
    cells: list[str]  # its own locals that inner functions close over


class OwnFrames(ast.NodeTransformer):
    """Turns `[...]` into `list(...)` if a closure captures its variable, which must be new."""

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> ast.expr:
        self.generic_visit(node)
        captured = (name for scope in _inner_scopes([node]) for name in _free(scope))
        if scope_tag(node) not in map(_tag, captured):
            return node
        if isinstance(node, ast.DictComp):
            kind, item = "dict", ast.Tuple([node.key, node.value], ast.Load())
            items = ast.GeneratorExp(item, node.generators)
        else:
            kind = "list" if isinstance(node, ast.ListComp) else "set"
            items = ast.GeneratorExp(node.elt, node.generators)
        vars(items)["tag"] = scope_tag(node)
        return ast.Call(ast.Name(kind, ast.Load()), [ast.copy_location(items, node)], [])

    visit_SetComp = visit_DictComp = visit_ListComp


def frame(scope: Scope) -> Frame:
    free = _free(scope)
    names = (name for part in _inside(scope) for name in names_in(part))
    inner = list(_inner_scopes(_inside(scope)))
    theirs = {tag for each in inner for tag in _tags(each)}
    own = [name for name in names if "@" in name and _tag(name) not in theirs]
    shared = {name for each in inner for name in _free(each)}
    slots = list(dict.fromkeys([*free, *parameters(scope), *own]))
    return Frame(free, slots, [name for name in slots[len(free) :] if name in shared])


def parameters(scope: Scope) -> list[str]:
    if isinstance(scope, ast.FunctionDef | ast.Lambda):
        given = scope.args
        return [p.arg for p in (*given.args, *given.kwonlyargs, given.vararg, given.kwarg) if p]
    return [ITERABLE] if isinstance(scope, ast.GeneratorExp) else []


def _tag(name: str) -> str:
    return name[name.index("@") :]


def _free(scope: Scope) -> list[str]:
    tags = _tags(scope)
    names = {name for part in _inside(scope) for name in names_in(part) if "@" in name}
    return sorted(name for name in names if _tag(name) not in tags)


def _tags(scope: Scope) -> set[str]:
    """Those of the scope and of every scope in it."""
    kinds = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)
    nodes = (node for part in _inside(scope) for node in walk(part))
    return {scope_tag(scope), *(scope_tag(node) for node in nodes if isinstance(node, kinds))}


def _inside(scope: Scope) -> list[ast.AST]:
    """The parts that run in its own frame."""
    if isinstance(scope, ast.GeneratorExp):
        first, *others = scope.generators
        return [first.target, *first.ifs, *others, scope.elt]
    return [scope.body] if isinstance(scope, ast.Lambda) else list(scope.body)


def _inner_scopes(nodes: Iterable[ast.AST]) -> Iterator[Scope]:
    for node in nodes:
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, Scope):
            yield node
            outside = [node.generators[0].iter] if isinstance(node, ast.GeneratorExp) else children
            children = [child for child in outside if child not in _inside(node)]
        yield from _inner_scopes(children)
