"""Puts constants in place, does their arithmetic, and drops the code that they switch off."""

import ast
import math
import warnings
from collections.abc import Mapping
from keyword import iskeyword
from typing import Any

from .bytecode.rom import LONGEST_NAME
from .program import names_in, scope_tag, walk
from .scopes import bound_names, same_scope

_PURE_BUILTINS = {"abs", "bool", "chr", "len", "max", "min", "ord"}
_FOLDED = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.Call)
_CONSTANT_PARTS = (*_FOLDED, ast.Constant, ast.Tuple, ast.Slice)
_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_UNKNOWN = object()


def _is_inlined(value: object) -> bool:
    if isinstance(value, str):
        return len(value.encode()) <= LONGEST_NAME  # it is interned, so repeating it costs nothing
    if isinstance(value, bytes):
        return not value
    return not isinstance(value, tuple) and is_literal(value)


def is_literal(value: object) -> bool:
    """Whether it is plain data that nothing can change."""
    if type(value) is tuple:
        return all(map(is_literal, value))
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str, bytes)


def literal(value: Any) -> ast.expr:
    if isinstance(value, tuple):
        return ast.Tuple([literal(item) for item in value], ast.Load())
    if isinstance(value, int | float) and (value or math.copysign(1, value)) < 0:
        return ast.UnaryOp(ast.USub(), ast.Constant(-value))
    return ast.Constant(value)


def fold(statement: ast.stmt, constants: Mapping[str, object]) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # as for `1 is None`
        block = ast.Module([statement], [])
        _Folder(constants).visit(block)
    return block.body


def _is_generator(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in same_scope(function.body))


class _Folder(ast.NodeTransformer):
    def __init__(self, constants: Mapping[str, object]) -> None:
        self._constants = constants

    # Statements

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            for name in ("body", "orelse", "finalbody"):
                block = getattr(node, name, [])
                for at, statement in enumerate(block):
                    if isinstance(statement, _JUMPS):
                        del block[at + 1 :]
        if isinstance(node, _FOLDED) and _is_inlined(value := self._value(node)):
            return ast.copy_location(literal(value), node)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Dropped code may have made it a generator, or a name local. Unreached lines still do."""
        was_generator = _is_generator(node)
        self.generic_visit(node)
        bound = bound_names([node.args, *node.body])
        own = (name for name in names_in(node) if name.endswith(scope_tag(node)))
        unbound = [name for name in dict.fromkeys(own) if name not in bound]
        unreached: list[ast.stmt] = [
            ast.Assign([ast.Name(name, ast.Store())], ast.Constant(0)) for name in unbound
        ]
        if was_generator and not _is_generator(node):
            unreached.append(ast.Expr(ast.Yield(None)))
        if unreached:
            node.body += [ast.Return(None), *unreached]
            ast.fix_missing_locations(node)
        return node

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        node.test = self._as_test(node.test)
        truth = self._truth(node.test)
        if truth is None:
            return node
        taken = node.body if truth else node.orelse
        node.body, node.orelse = [], []  # in `ready() and SOUND`, the call must still be made
        return taken if isinstance(node.test, ast.Constant) else [node, *taken]

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        node.test = self._as_test(node.test)
        return node if self._value(node.test) else node.orelse

    def visit_Try(self, node: ast.Try) -> Any:
        self.generic_visit(node)
        return node if node.handlers or node.finalbody else node.body

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if node.value and self._value(node.value) is None:
            node.value = None
        return node

    # Expressions

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if isinstance(node.ctx, ast.Load) and _is_inlined(value := self._value(node)):
            return ast.copy_location(literal(value), node)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        node.test = self._as_test(node.test)
        value = self._value(node.test)
        return node if value is _UNKNOWN else node.body if value else node.orelse

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        kept = []
        for operand in node.values:
            value = self._value(operand)
            decides = value is not _UNKNOWN and bool(value) == isinstance(node.op, ast.Or)
            if value is _UNKNOWN or decides or operand is node.values[-1]:
                kept.append(operand)
            if decides:
                break
        node.values = kept
        return node if len(kept) > 1 else kept[0]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match folded := self.generic_visit(node):
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))], []):
                if name.isidentifier() and not (iskeyword(name) or isinstance(owner, ast.Starred)):
                    return ast.copy_location(ast.Attribute(owner, name, ast.Load()), node)
        return folded

    def _as_test(self, test: ast.expr) -> ast.expr:
        """Simplifies an expression of which only the truth matters."""
        if (value := self._value(test)) is not _UNKNOWN:
            return ast.copy_location(ast.Constant(bool(value)), test)
        if isinstance(test, ast.BoolOp):
            test.values = [self._as_test(operand) for operand in test.values]
            if self._value(test.values[-1]) is isinstance(test.op, ast.And):
                test.values.pop()
            return test if len(test.values) > 1 else test.values[0]
        return test

    def _truth(self, test: ast.expr) -> bool | None:
        """The outcome of a simplified test, if it is always the same."""
        if isinstance(test, ast.BoolOp):
            decisive = isinstance(test.op, ast.Or)
            return decisive if decisive in map(self._truth, test.values) else None
        return bool(test.value) if isinstance(test, ast.Constant) else None

    def _value(self, expression: ast.expr) -> object:
        if isinstance(expression, ast.Name):
            return self._constants.get(expression.id, _UNKNOWN)
        for node in walk(expression):
            if isinstance(node, ast.Name):
                if node.id not in self._constants and node.id not in _PURE_BUILTINS:
                    return _UNKNOWN
            elif isinstance(node, ast.expr) and not isinstance(node, _CONSTANT_PARTS):
                return _UNKNOWN
        tree = ast.fix_missing_locations(ast.Expression(expression))
        try:
            return eval(compile(tree, "<constant>", "eval"), {}, self._constants)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return _UNKNOWN  # the board raises it, if that line is ever reached
