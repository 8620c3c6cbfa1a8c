"""Removes what is there only for readers and type checkers, and turns `assert` into `if`."""

import ast
from collections.abc import Set

from .program import LinkError, find

_TYPING_DECORATORS = {"typing:final", "typing:override", "typing:runtime_checkable"}
_TYPING_BASES = {"object", "typing:Generic", "typing:Protocol"}


class Stripper(ast.NodeTransformer):
    """Names are qualified already, so a function of the program's own named `cast` stays."""

    def __init__(self, module: str, classes: Set[str]) -> None:
        self._module, self._generic = module, classes | _TYPING_BASES

    def _discard(self, expression: ast.expr | None) -> None:
        if expression and (found := find((ast.Call, ast.NamedExpr, ast.Yield), expression)):
            why = "the build removes types and an error's cause, so this would never run"
            raise LinkError.at(self._module, found[0], f"{why}; give it a line of its own")

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        error = ast.Call(ast.Name("AssertionError", ast.Load()), [node.msg] if node.msg else [], [])
        test = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Raise(error, None)], [])
        return self.generic_visit(ast.fix_missing_locations(ast.copy_location(test, node)))

    def visit_Delete(self, node: ast.Delete) -> ast.AST | None:
        """Neither board takes every kind of bracket here, and none is needed."""
        node.targets = [part for target in node.targets for part in _unbracketed(target)]
        return self.generic_visit(node) if node.targets else None

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_arg(self, node: ast.arg) -> ast.arg:
        self._discard(node.annotation)
        node.annotation = None
        return node

    def visit_arguments(self, node: ast.arguments) -> ast.AST:
        node.args, node.posonlyargs = node.posonlyargs + node.args, []
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        if any(_name(decorator) == "typing:overload" for decorator in node.decorator_list):
            return None
        self._discard(node.returns)
        node.returns = None
        node.decorator_list = _without(node.decorator_list, _TYPING_DECORATORS)
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        for n, base in enumerate(node.bases):
            if isinstance(base, ast.Subscript) and _name(base.value) in self._generic:
                self._discard(base.slice)
                node.bases[n] = base.value
        node.bases = _without(node.bases, _TYPING_BASES)
        node.decorator_list = _without(node.decorator_list, _TYPING_DECORATORS)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        self._discard(node.annotation)
        if node.value is None:
            self._discard(node.target)
            return None
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        self._discard(node.cause)
        node.cause = None  # the board would print a warning that it cannot chain exceptions
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("typing:cast"), [kind, value], []):
                self._discard(kind)
                return value
            case ast.Call(ast.Name("micropython:const"), [value], []):
                return value
        return node


def _unbracketed(target: ast.expr) -> list[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        return [part for item in target.elts for part in _unbracketed(item)]
    return [target]


def _name(expression: ast.expr) -> str | None:
    return expression.id if isinstance(expression, ast.Name) else None


def _without(expressions: list[ast.expr], unwanted: set[str]) -> list[ast.expr]:
    return [expression for expression in expressions if _name(expression) not in unwanted]
