"""Applies Python's scope rules, once, by rewriting each name into a form of `program`."""

import ast
from collections.abc import Iterable, Iterator

from .program import COMPREHENSIONS, Module


def bound_names(nodes: Iterable[ast.AST]) -> list[str]:
    """The names that these nodes bind in the scope that they stand in."""
    names = []
    for node in same_scope(nodes):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
                names.append(name)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.ExceptHandler(name=str(name)):
                names.append(name)
            case ast.alias():
                names.append(node.asname or node.name)
    return list(dict.fromkeys(names))


def same_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and all that is in them, but not the insides of functions and classes."""
    for node in nodes:
        yield node
        if not isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.Lambda, *COMPREHENSIONS)):
            yield from same_scope(ast.iter_child_nodes(node))


def evaluated_now(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all that is in it, but not the bodies of functions, which run later."""
    yield node
    parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        parts = [node.args, *getattr(node, "decorator_list", [])]
    for part in parts:
        yield from evaluated_now(part)


class Qualifier(ast.NodeVisitor):
    def __init__(self, module: Module) -> None:
        self._module, self._visible = module, module.symbols
        self._inherited = module.symbols  # what a function defined here sees: no class's names

    def _tag(self, scope: ast.stmt | ast.expr) -> str:
        tag = f"@{self._module.name}.{scope.lineno}.{scope.col_offset}"
        vars(scope)["tag"] = tag
        return tag

    def _resolve(self, name: str) -> str:
        return self._visible.get(name, name)

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _enter(self, own: dict[str, str], nodes: Iterable[ast.AST], inherit: bool = True) -> None:
        outer = self._visible, self._inherited
        self._visible = {**self._inherited, **own}
        if inherit:
            self._inherited = self._visible
        self._visit_all(nodes)
        self._visible, self._inherited = outer

    def visit_Name(self, node: ast.Name) -> None:
        node.id = self._resolve(node.id)

    def visit_arg(self, node: ast.arg) -> None:
        node.arg = self._resolve(node.arg)

    def visit_alias(self, node: ast.alias) -> None:
        node.asname = self._resolve(node.asname or node.name)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        node.name = node.name and self._resolve(node.name)
        self.generic_visit(node)

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        node.names = [self._resolve(name) for name in node.names]

    visit_Nonlocal = visit_Global

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        node.name = self._resolve(node.name)
        self._tag(node)
        self._visit_all([*node.bases, *node.keywords, *node.decorator_list])
        self._enter({name: f".{name}" for name in bound_names(node.body)}, node.body, inherit=False)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        node.name = self._resolve(node.name)
        self._visit_all(node.decorator_list)
        self._function(node, node.body)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._function(node, [node.body])

    def _function(self, node: ast.FunctionDef | ast.Lambda, body: Iterable[ast.AST]) -> None:
        self._visit_all([*node.args.defaults, *node.args.kw_defaults])
        parameters = [arg for arg in ast.iter_child_nodes(node.args) if isinstance(arg, ast.arg)]
        inside = [*parameters, *body]
        tag = self._tag(node)
        own = {name: name + tag for name in bound_names(inside)}
        # The boards have no positional-only parameters, so these get names that no keyword has.
        own.update((each.arg, f"{each.arg}/{tag}") for each in node.args.posonlyargs)
        for inner in same_scope(inside):
            if isinstance(inner, ast.Global):
                own.update((name, self._module.symbols[name]) for name in inner.names)
            elif isinstance(inner, ast.Nonlocal):
                own.update((name, self._inherited[name]) for name in inner.names)
        self._enter(own, inside)

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        first, *others = node.generators
        self.visit(first.iter)  # the only part that is evaluated outside
        targets = bound_names(generator.target for generator in node.generators)
        tag = self._tag(node)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        own = {name: name + tag for name in targets}
        self._enter(own, [first.target, *first.ifs, *others, *results])

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp
