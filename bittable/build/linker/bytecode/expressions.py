"""Compiles expressions, and the targets of assignments."""

import ast
from collections.abc import Callable, Sequence

from ..program import LinkError
from .assembler import EARLY_LOCALS, ITERATOR_SLOTS, TINY_INTS, Assembler, Label, Op, signed
from .frames import Flag, Scope
from .rom import SMALL_INTS

_UNARY = [ast.UAdd, ast.USub, ast.Invert, ast.Not]  # in the firmware's order
_NEGATED: dict[type[ast.AST], str] = {ast.NotIn: "In", ast.IsNot: "Is"}

_ACCESS = {  # for a local, a cell, a class's name and a global; and the effect on the stack
    ast.Load: (Op.LOAD_LOCAL, Op.LOAD_CELL, Op.LOAD_NAME, Op.LOAD_GLOBAL, 1),
    ast.Store: (Op.STORE_LOCAL, Op.STORE_CELL, Op.STORE_NAME, Op.STORE_GLOBAL, -1),
    ast.Del: (Op.DELETE_LOCAL, Op.DELETE_CELL, Op.DELETE_NAME, Op.DELETE_GLOBAL, 0),
}
_EARLY = {Op.LOAD_LOCAL: Op.LOAD_EARLY_LOCAL, Op.STORE_LOCAL: Op.STORE_EARLY_LOCAL}


class Expressions(ast.NodeVisitor):
    def __init__(self, out: Assembler, module: str) -> None:
        self.out, self.rom, self.module, self.frame = out, out.rom, module, out.frame
        self.emit = self.out.emit

    def make_function(self, scope: Scope) -> None:
        raise NotImplementedError

    def generic_visit(self, node: ast.AST) -> None:
        raise LinkError.at(self.module, node, f"a board has no {type(node).__name__}")

    def visit_all(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    # Names and constants

    def access(self, name: str, how: type[ast.expr_context]) -> None:
        local, cell, in_class, in_module, effect = _ACCESS[how]
        if name.startswith("."):
            self.out.emit_name(in_class, effect, name[1:])
        elif name in self.rom.builtins:  # by name, the board would search two tables for it
            self.out.emit_pointer(Op.LOAD_OBJECT, effect, self.rom.builtins[name])
        elif "@" not in name:
            self.out.emit_name(in_module, effect, name)
        else:
            is_cell = name in self.frame.free or self.frame.slots.index(name) in self.frame.cells
            self.access_slot(name, cell if is_cell else local, effect)

    def access_slot(self, name: str, op: Op, effect: int) -> None:
        slot = self.frame.slots.index(name)
        if slot < EARLY_LOCALS and op in _EARLY:
            self.emit(_EARLY[op], effect, plus=slot)
        else:
            self.emit(op, effect, slot)

    def load(self, value: object) -> None:
        if value is None or isinstance(value, bool):
            self.emit({None: Op.LOAD_NONE, False: Op.LOAD_FALSE, True: Op.LOAD_TRUE}[value], 1)
        elif isinstance(value, int) and value in TINY_INTS:
            self.emit(Op.LOAD_TINY_INT, 1, plus=value)
        elif isinstance(value, int) and value in SMALL_INTS:
            self.emit(Op.LOAD_INT, 1)
            self.out.code += signed(value)
        elif isinstance(value, str) and self.rom.is_name(value):
            self.out.emit_name(Op.LOAD_STRING, 1, value)
        else:
            self.out.emit_pointer(Op.LOAD_OBJECT, 1, self.rom.constant(value))

    def load_or_none(self, node: ast.expr | None) -> None:
        self.visit(node or ast.Constant(None))

    def load_or_null(self, node: ast.expr | None) -> None:
        self.visit(node) if node else self.emit(Op.LOAD_NULL, 1)

    def visit_Constant(self, node: ast.Constant) -> None:
        self.load(node.value)

    def visit_Name(self, node: ast.Name) -> None:
        self.access(node.id, type(node.ctx))

    # Storing nothing, "null", into an attribute or item deletes it.

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if isinstance(node.ctx, ast.Del):
            self.emit(Op.LOAD_NULL, 1)
        self.visit(node.value)
        op = (Op.LOAD_ATTRIBUTE, 0) if isinstance(node.ctx, ast.Load) else (Op.STORE_ATTRIBUTE, -2)
        self.out.emit_name(*op, node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if isinstance(node.ctx, ast.Del):
            self.emit(Op.LOAD_NULL, 1)
        self.visit_all([node.value, node.slice])
        self.emit(*((Op.LOAD_ITEM, -1) if isinstance(node.ctx, ast.Load) else (Op.STORE_ITEM, -3)))

    def visit_Slice(self, node: ast.Slice) -> None:
        self.load_or_none(node.lower)
        self.load_or_none(node.upper)
        self.emit(Op.BUILD_SLICE, -1, 2)

    # Collections

    def visit_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> None:
        items, count = node.elts, len(node.elts)
        if not isinstance(node, ast.Set) and not isinstance(node.ctx, ast.Load):
            self._unpack(items)
        elif (value := _fixed(node)) is not None:
            self.load(value)
        else:
            self.visit_all(items)
            op = {ast.Tuple: Op.BUILD_TUPLE, ast.List: Op.BUILD_LIST, ast.Set: Op.BUILD_SET}
            self.emit(op[type(node)], 1 - count, count)

    visit_List = visit_Set = visit_Tuple

    def _unpack(self, targets: list[ast.expr]) -> None:
        star = next((n for n, to in enumerate(targets) if isinstance(to, ast.Starred)), None)
        count = len(targets)
        if star is None:
            self.emit(Op.UNPACK, count - 1, count)
        else:
            self.emit(Op.UNPACK_STARRED, count - 1, star | (count - star - 1) << 8)
        self.visit_all([to.value if isinstance(to, ast.Starred) else to for to in targets])

    def visit_Dict(self, node: ast.Dict) -> None:
        self.emit(Op.BUILD_DICT, 1, len(node.keys))
        for key, value in zip(node.keys, node.values, strict=True):
            self.visit(value)
            self.load_or_none(key)
            self.emit(Op.STORE_PAIR, -2)

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> None:
        results = [node.value, node.key] if isinstance(node, ast.DictComp) else [node.elt]
        kind = (ast.ListComp, ast.DictComp, ast.SetComp).index(type(node))

        def collect() -> None:
            self.visit_all(results)
            below = ITERATOR_SLOTS * len(node.generators) + len(results)
            self.emit(Op.COLLECT, -len(results), below << 2 | kind)

        self.emit((Op.BUILD_LIST, Op.BUILD_DICT, Op.BUILD_SET)[kind], 1, 0)
        self.comprehend(node.generators, collect)

    visit_SetComp = visit_DictComp = visit_ListComp

    def comprehend(self, loops: list[ast.comprehension], innermost: Callable[[], None]) -> None:
        if not loops:
            innermost()
            return
        again, done = self.begin_loop(loops[0].iter, loops[0].target)
        for test in loops[0].ifs:
            self.branch(test, False, again)
        self.comprehend(loops[1:], innermost)
        self.out.jump(Op.JUMP, -ITERATOR_SLOTS, again)
        self.out.here(done)

    def begin_loop(self, iterable: ast.expr, target: ast.expr) -> tuple[Label, Label]:
        fixed = _fixed_range(iterable)
        self.visit(iterable) if fixed is None else self.load(fixed)
        self.emit(Op.GET_ITER_ON_STACK, ITERATOR_SLOTS - 1)
        again, done = self.out.here(Label()), Label()
        self.out.jump(Op.FOR_ITER, 1, done)
        self.visit(target)
        return again, done

    # Operators

    def visit_UnaryOp(self, node: ast.UnaryOp) -> None:
        if (value := _fixed(node)) is not None:
            self.load(value)
        else:
            self.visit(node.operand)
            self.emit(Op.UNARY, 0, plus=_UNARY.index(type(node.op)))

    def visit_BinOp(self, node: ast.BinOp) -> None:
        self.visit_all([node.left, node.right])
        self._operate(node.op)

    def _operate(self, op: ast.operator | ast.cmpop) -> None:
        self.out.operate(_NEGATED.get(type(op), type(op).__name__))
        if type(op) in _NEGATED:
            self.emit(Op.UNARY, 0, plus=_UNARY.index(ast.Not))

    def visit_Compare(self, node: ast.Compare) -> None:
        *earlier, last = zip(node.ops, node.comparators, strict=True)
        failed, done = Label(), Label()
        self.visit(node.left)
        for op, operand in earlier:
            self.visit(operand)
            self.emit(Op.DUP, 1)
            self.emit(Op.ROTATE_THREE, 0)
            self._operate(op)
            self.out.jump(Op.JUMP_IF_FALSE_OR_POP, -1, failed)
        self.visit(last[1])
        self._operate(last[0])
        if earlier:
            self.out.jump(Op.JUMP, 0, done)
            self.out.here(failed)
            self.emit(Op.SWAP, 1)
            self.emit(Op.POP, -1)
            self.out.here(done)

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        op = Op.JUMP_IF_TRUE_OR_POP if isinstance(node.op, ast.Or) else Op.JUMP_IF_FALSE_OR_POP
        done = Label()
        for operand in node.values[:-1]:
            self.visit(operand)
            self.out.jump(op, -1, done)
        self.visit(node.values[-1])
        self.out.here(done)

    def visit_IfExp(self, node: ast.IfExp) -> None:
        otherwise, done = Label(), Label()
        self.branch(node.test, False, otherwise)
        self.visit(node.body)
        self.out.jump(Op.JUMP, -1, done)
        self.out.here(otherwise)
        self.visit(node.orelse)
        self.out.here(done)

    def branch(self, test: ast.expr, when: bool, to: Label) -> None:
        """Jumps if the test's truth is `when`."""
        match test:
            case ast.Constant(value):
                if bool(value) == when:
                    self.out.jump(Op.JUMP, 0, to)
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, not when, to)
            case ast.BoolOp(op, [*earlier, last]):
                decisive, past = isinstance(op, ast.Or), Label()
                for operand in earlier:
                    self.branch(operand, decisive, to if decisive == when else past)
                self.branch(last, when, to)
                self.out.here(past)
            case _:
                self.visit(test)
                self.out.jump(Op.JUMP_IF_TRUE if when else Op.JUMP_IF_FALSE, -1, to)

    # Calls and functions

    def visit_Call(self, node: ast.Call) -> None:
        before = self.out.depth
        if isinstance(node.func, ast.Attribute):
            self.visit(node.func.value)
            self.out.emit_name(Op.LOAD_METHOD, 1, node.func.attr)
        else:
            self.visit(node.func)
        positional = [each for each in node.args if not isinstance(each, ast.Starred)]
        named = [each for each in node.keywords if each.arg]
        self.visit_all(positional)
        for keyword in named:
            self.load(keyword.arg)
            self.visit(keyword.value)
        star = next((each.value for each in node.args if isinstance(each, ast.Starred)), None)
        double_star = next((each.value for each in node.keywords if not each.arg), None)
        spread = [star, double_star] if star or double_star else []
        for argument in spread:
            self.load_or_null(argument)
        op = Op.CALL_METHOD if isinstance(node.func, ast.Attribute) else Op.CALL
        counts = len(named) << 8 | len(positional)
        self.emit(op, before + 1 - self.out.depth, counts, plus=bool(spread))

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.make_function(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> None:
        self.make_function(node)
        self.visit(node.generators[0].iter)
        self.emit(Op.GET_ITER, 0)
        self.emit(Op.CALL, -1, 1)

    def visit_Yield(self, node: ast.Yield) -> None:
        self.load_or_none(node.value)
        self.emit(Op.YIELD, 0)
        self.frame.flags |= Flag.GENERATOR

    def visit_YieldFrom(self, node: ast.YieldFrom) -> None:
        self.visit(node.value)
        self.emit(Op.GET_ITER, 0)
        self.load(None)
        self.emit(Op.YIELD_FROM, -1)
        self.frame.flags |= Flag.GENERATOR


def _fixed_range(node: ast.expr) -> range | None:
    """A loop over one of these makes no garbage."""
    match node:
        case ast.Call(ast.Name("range"), arguments, []) if 1 <= len(arguments) <= 3:
            values = map(_fixed, arguments)
            numbers = [value for value in values if isinstance(value, int) and value in SMALL_INTS]
            if len(numbers) == len(arguments) and numbers[2:] != [0]:
                return range(*numbers)
    return None


def _fixed(node: ast.expr) -> object:
    """Its value, if that can be laid out in flash; otherwise None."""
    match node:
        case ast.Constant(value) if type(value) in (int, float, str, bytes):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            return -value
        case ast.Tuple(items):
            values = tuple(map(_fixed, items))
            return None if None in values else values
    return None
