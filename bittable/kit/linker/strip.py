"""Removes what is there only for readers and type checkers."""

import ast

_TYPING_DECORATORS = {"final", "override", "runtime_checkable"}
_TYPING_BASES = {"object", "Generic", "Protocol"}


def strip(statement: ast.stmt) -> ast.stmt | None:
    stripped: ast.stmt | None = _Stripper().visit(statement)
    return stripped


class _Stripper(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> None:
        return None

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_arguments(self, node: ast.arguments) -> ast.AST:
        node.args, node.posonlyargs = node.posonlyargs + node.args, []
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        if any(ast.unparse(decorator) == "overload" for decorator in node.decorator_list):
            return None
        node.returns = None
        node.decorator_list = _without(node.decorator_list, _TYPING_DECORATORS)
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        node.bases = _without(bases, _TYPING_BASES)
        node.decorator_list = _without(node.decorator_list, _TYPING_DECORATORS)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        node.cause = None  # the board would print a warning that it cannot chain exceptions
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("cast"), [_, value]) | ast.Call(ast.Name("const"), [value]):
                return value
        return node


def _without(expressions: list[ast.expr], unwanted: set[str]) -> list[ast.expr]:
    return [expression for expression in expressions if ast.unparse(expression) not in unwanted]
