"""Which locals are a function's own, and which it shares with functions around and inside it.

List, set and dict comprehensions run in the frame around them. Their names are already distinct,
and a V1's stack has room for only about a dozen calls.
"""

import ast
import enum
from collections.abc import Iterable, Iterator, Set

from ..program import COMPREHENSIONS, find, is_local, names_in, plain, scope_tag

Scope = ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.GeneratorExp
ITERABLE = "iterable@"  # a generator expression's one parameter


class Flag(enum.Flag):
    STAR_ARGUMENT, DOUBLE_STAR_ARGUMENT = enum.auto(), enum.auto()
    GENERATOR, KEYWORD_DEFAULTS = enum.auto(), enum.auto()


class Frame:
    """What a function's header says of it. `keywords` are all that the program's calls use."""

    def __init__(self, scope: Scope, file: str, keywords: Set[str]) -> None:
        self.name, self.file = plain(getattr(scope, "name", "<lambda>")), file
        self.free = _free(scope)  # closed over; they arrive as the first arguments
        first = [ast.arg(ITERABLE)] if isinstance(scope, ast.GeneratorExp) else []
        given = getattr(scope, "args", ast.arguments([], first, None, [], [], None, []))
        self.positional = len(self.free) + len(given.args)
        self.keyword_only, self.defaults = len(given.kwonlyargs), len(given.defaults)
        self.flags = Flag.STAR_ARGUMENT if given.vararg else Flag(0)
        self.flags |= Flag.DOUBLE_STAR_ARGUMENT if given.kwarg else Flag(0)
        self.flags |= Flag.KEYWORD_DEFAULTS if any(given.kw_defaults) else Flag(0)
        names = [plain(each.arg) for each in given.args + given.kwonlyargs]
        by_keyword = given.kwonlyargs or given.kwarg or keywords & set(names)
        # The parameters' names, or none if no call could give one by keyword.
        self.keywords = ["*"] * len(self.free) + names if by_keyword else []

        parameters = filter(None, (*given.args, *given.kwonlyargs, given.vararg, given.kwarg))
        inner = list(_inner_scopes(_inside(scope)))
        theirs = {tag for each in inner for tag in _tags(each)}
        own = [name for name in _locals_in(scope) if _tag(name) not in theirs]
        self.slots = list(dict.fromkeys([*self.free, *names_in(*parameters), *own]))
        shared = {name for each in inner for name in _free(each)}.difference(self.free)
        # The slots of its own locals that inner functions close over.
        self.cells = [slot for slot, name in enumerate(self.slots) if name in shared]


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


def _tag(name: str) -> str:
    return name[name.index("@") :]


def _locals_in(scope: Scope) -> Iterator[str]:
    return filter(is_local, names_in(*_inside(scope)))


def _free(scope: Scope) -> list[str]:
    tags = _tags(scope)
    return sorted({name for name in _locals_in(scope) if _tag(name) not in tags})


def _tags(scope: Scope) -> set[str]:
    """Those of the scope and of every scope in it."""
    inner = find((ast.FunctionDef, ast.Lambda, *COMPREHENSIONS), *_inside(scope))
    return set(map(scope_tag, [scope, *inner]))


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
