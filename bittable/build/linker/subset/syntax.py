"""The statements and expressions that are accepted, and the forms of them that are not."""

import ast

from ..program import Fetch, Thumb, find, is_local, is_special, names_in, plain
from ..tree import Tree

_ACCEPTED = (
    *(ast.Assign, ast.AugAssign, ast.Delete, ast.Expr, ast.Global, ast.Nonlocal, ast.Return),
    *(ast.If, ast.For, ast.While, ast.Break, ast.Continue, ast.With, ast.withitem),
    *(ast.Try, ast.ExceptHandler, ast.Raise, ast.Import, ast.ImportFrom, ast.alias, Fetch, Thumb),
    *(ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.arguments, ast.arg, ast.Yield, ast.YieldFrom),
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.Call, ast.keyword, ast.Starred, ast.Tuple, ast.List, ast.Set, ast.Dict),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.comprehension, ast.IfExp),
    *(ast.BinOp, ast.operator, ast.UnaryOp, ast.unaryop, ast.BoolOp, ast.boolop),
    *(ast.Compare, ast.cmpop),
)
_REWRITES: dict[type[ast.AST], tuple[str, str]] = {
    ast.JoinedStr: ("f-strings", "use % instead"),
    ast.Match: ("match statement", "use if and elif"),
    ast.AsyncFunctionDef: ("async", "use a generator"),
    ast.TryStar: ("except*", "use except"),
    ast.NamedExpr: (":=", "assign on a line of its own"),
}
_LARGEST_FLOAT = 3.4e38
_MOST_ARGUMENTS = 100
# A parameter keeps its name if it is used as a keyword, and the V2 knows these by their spelling.
_RESERVED_KEYWORDS = {"iter", "range", "super"}
_CATCH_GENERATOR_EXIT = {"BaseException", "GeneratorExit"}


def check(tree: Tree) -> None:
    for kind, nodes in tree.by_kind.items():
        if not issubclass(kind, _ACCEPTED):
            what, rewrite = _REWRITES.get(kind, (kind.__name__, "see docs/board-code.md"))
            tree.refuse(nodes[0], f"board code has no {what}", rewrite)
    for rule in (_values, _names, _decorators, _calls, _dicts, _jumps, _yields):
        rule(tree)


def _values(tree: Tree) -> None:
    for constant in tree.all(ast.Constant):
        match constant.value:
            case float(value) if abs(value) > _LARGEST_FLOAT:
                tree.refuse(constant, "a board's floats end at 3.4e38", "use an int")
            case str(text) if any("\ud800" <= letter <= "\udfff" for letter in text):
                tree.refuse(constant, "this string is not valid Unicode", "use bytes")
            case value if value is ... or isinstance(value, complex):
                tree.refuse(constant, f"board code has no {value!r}", "use None, or two numbers")
    for operation in tree.all(ast.BinOp) + tree.all(ast.AugAssign):
        if isinstance(operation.op, ast.MatMult):
            tree.refuse(operation, "board code has no @ operator", "call a function")
    for part in tree.all(ast.Slice):
        if part.step:
            why = (
                "a board cannot slice text, bytes or tuples with a step, so board code has no steps"
            )
            tree.refuse(part, why, "use reversed(), or a comprehension over a range")
    for star in tree.all(ast.Starred):
        if isinstance(star.ctx, ast.Load) and not isinstance(tree.parent[star], ast.Call):
            tree.refuse(star, "board code has no * inside brackets", "use + instead")


def _names(tree: Tree) -> None:
    for declaration in tree.all(ast.Global, ast.Nonlocal):
        if not isinstance(tree.parent.get(declaration), ast.FunctionDef):
            why = "global and nonlocal apply to a whole function"
            tree.refuse(declaration, why, "put this on the function's first line")
    for mention in tree.all(ast.Name):
        if isinstance(mention.ctx, ast.Del) and not is_local(mention.id):
            tree.refuse(mention, "only a local name can be deleted", "set it to None")
    for definition in tree.classes.values():
        for name in map(plain, names_in(definition)):
            if name.startswith("__") and not is_special(name):
                why = f"a board does not make {name} private to its class"
                tree.refuse(definition, why, f"name it {name[1:]}")


def _decorators(tree: Tree) -> None:
    for definition in tree.all(ast.FunctionDef) + tree.all(ast.ClassDef):
        for decorator in definition.decorator_list:
            name = decorator.func if isinstance(decorator, ast.Call) else decorator
            while isinstance(name, ast.Attribute):
                name = name.value
            if not isinstance(name, ast.Name):
                why = "a decorator is a dotted name, or a call of one"
                tree.refuse(decorator, why, "put it in a variable first")


def _calls(tree: Tree) -> None:
    collected = {given.kwarg.arg for given in tree.all(ast.arguments) if given.kwarg}
    for call in tree.all(ast.Call):
        if len(call.args) + len(call.keywords) > _MOST_ARGUMENTS:
            tree.refuse(call, f"a call has at most {_MOST_ARGUMENTS} arguments", "pass a tuple")
        if _starred(call.args[:-1]):
            why = "board code has no arguments after a * argument"
            tree.refuse(call, why, "join them into one list")
        named = [keyword.value for keyword in call.keywords if keyword.arg]
        if _starred(call.args) and any(_order_matters(tree, call.args[-1], each) for each in named):
            why = "a board evaluates keyword arguments before a * argument"
            tree.refuse(call, why, "put their values in local variables first")
        for keyword in call.keywords:
            if keyword.arg in _RESERVED_KEYWORDS:
                tree.refuse(call, f"{keyword.arg} cannot be a keyword", "rename the parameter")
            if not (keyword.arg or _passes_on(tree, call, keyword, collected)):
                why = "** may only pass on the function's own ** parameter, untouched and last"
                tree.refuse(call, why, "write the keywords out")


def _passes_on(tree: Tree, call: ast.Call, spread: ast.keyword, collected: set[str]) -> bool:
    """Any other dict may hold the name of a parameter that the build has shortened."""
    if not isinstance(spread.value, ast.Name) or spread is not call.keywords[-1]:
        return False
    uses = (tree.parent[mention] for mention in tree.mentions[spread.value.id])
    return spread.value.id in collected and all(
        isinstance(use, ast.keyword) and not use.arg for use in uses
    )


def _starred(items: list[ast.expr]) -> bool:
    return any(isinstance(item, ast.Starred) for item in items)


def _order_matters(tree: Tree, *pair: ast.expr) -> bool:
    """Whether one runs code that the other could notice. No call changes an unshared local."""
    shared = {name for declaration in tree.all(ast.Nonlocal) for name in declaration.names}
    for each in pair:
        name = getattr(each, "id", "")
        if isinstance(each, ast.Constant) or is_local(name) and name not in shared:
            return False
    return bool(find((ast.Call, ast.Yield, ast.YieldFrom, ast.Starred), *pair))


def _dicts(tree: Tree) -> None:
    pairs = [(each.key, each.value) for each in tree.all(ast.DictComp)]
    for display in tree.all(ast.Dict):
        for key, value in zip(display.keys, display.values, strict=True):
            if not key:
                tree.refuse(display, "board code has no ** inside braces", "use .update()")
            pairs.append((key, value))
    for key, value in pairs:
        if _order_matters(tree, key, value):
            why = "a board evaluates a dict's value before its key"
            tree.refuse(key, why, "put the key in a local variable first")


def _jumps(tree: Tree) -> None:
    for jump in tree.all(ast.Return, ast.Break, ast.Continue):
        for block, child in tree.enclosing(jump):
            in_loop = isinstance(block, ast.For | ast.While) and child in block.body
            if in_loop and not isinstance(jump, ast.Return):
                break
            if isinstance(block, ast.Try) and child in block.finalbody:
                why = f"a board cannot {type(jump).__name__.lower()} out of a finally block"
                tree.refuse(jump, why, "move it after the try statement")
    for again in tree.all(ast.Raise):
        blocks = (block for block, _ in tree.enclosing(again))
        nearest = next((b for b in blocks if isinstance(b, ast.ExceptHandler | ast.Try)), None)
        if not (again.exc or isinstance(nearest, ast.ExceptHandler)):
            why = "a bare raise belongs directly in an except block"
            tree.refuse(again, why, "name the error with `as`, and raise that")


def _yields(tree: Tree) -> None:
    for pause in tree.all(ast.Yield, ast.YieldFrom):
        for block, child in tree.enclosing(pause):
            if isinstance(block, ast.Lambda):
                tree.refuse(pause, "board code has no yield in a lambda", "use def")
            if _cleans_up(block, child):
                why = "a board never cleans up after a generator that is dropped half way"
                tree.refuse(pause, why, "move this yield out of the `with` or `try` block")


def _cleans_up(block: ast.AST, child: ast.AST) -> bool:
    if not isinstance(block, ast.Try):
        return isinstance(block, ast.With)
    catches = any(
        not handler.type or _CATCH_GENERATOR_EXIT.intersection(names_in(handler.type))
        for handler in block.handlers
    )
    return bool(block.finalbody) or catches and child in block.body
