"""Compiles statements, and whole functions and classes."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from ..program import Fetch, Unit, plain
from .assembler import ITERATOR_SLOTS, Flag, Label, Op
from .expressions import BINARY, EXCEPTION_MATCHES, IN_PLACE, Expressions
from .frames import ITERABLE, Scope, frame, parameters
from .rom import Rom, words

_BYTECODE = 2  # a kind of "raw code", the record that the board makes functions from
_UNWINDING_SLOTS = 3  # what a jump out of a try block parks on the stack

# The board puts a frame of up to 11 slots on its small stack, and a larger one in the heap.
# Sending them all to the heap lets calls nest deeper.
_SLOTS_FOR_THE_HEAP = 12


class _Loop(NamedTuple):
    again: Label
    past: Label
    blocks: int  # open where the loop began
    has_iterator: bool


def compile_program(rom: Rom, setup: list[Unit], units: list[Unit], on_error: str) -> int:
    """The address of code that runs the units, and calls `on_error` with what they raise."""
    guard = ast.parse("try: pass\nexcept BaseException as error: on_error(error)").body[0]
    assert isinstance(guard, ast.Try)
    guard.body = [_InModule(unit) for unit in units]
    guard.handlers[0].name = error = "error@"
    call = ast.Call(ast.Name(on_error, ast.Load()), [ast.Name(error, ast.Load())], [])
    guard.handlers[0].body = [ast.Expr(call)]
    root = ast.parse("def program(): pass").body[0]
    assert isinstance(root, ast.FunctionDef)
    root.body, root.lineno = [*map(_InModule, setup), guard], 0
    return _Compiler(rom, "<flash>", root, numbered=False).place()


def _then_unbind(name: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """The name in `except ... as name` lasts only as long as its handler."""
    clear = ast.Assign([ast.Name(name, ast.Store())], ast.Constant(None))
    return [ast.Try(body, [], [], [clear, ast.Delete([ast.Name(name, ast.Del())])])]


class _InModule(ast.stmt):
    _fields = ("statement",)

    def __init__(self, unit: Unit) -> None:
        self.module, self.statement = unit.module, unit.node


class _Compiler(Expressions):
    def __init__(self, rom: Rom, module: str, scope: Scope, numbered: bool = True) -> None:
        super().__init__(rom, module, frame(scope))
        self._scope, self._numbered = scope, numbered
        self._file = f"{module.replace('.', '/')}.py" if numbered else module
        self._loops: list[_Loop] = []

    def place(self) -> int:
        """Compiles the scope into flash, and gives the address of its bytecode."""
        scope, name = self._scope, "<lambda>"
        if self._numbered:
            self.out.mark_line(scope.lineno)
        if isinstance(scope, ast.GeneratorExp):
            first, *others = scope.generators
            first = ast.comprehension(first.target, ast.Name(ITERABLE, ast.Load()), first.ifs, 0)
            produce = ast.Expr(ast.Yield(scope.elt))
            self.comprehend([first, *others], lambda: self.visit(produce))
            self.visit(ast.Return(None))
        elif isinstance(scope, ast.Lambda):
            self.visit(ast.Return(scope.body))
        else:
            name = plain(scope.name)
            returns = scope.body and isinstance(scope.body[-1], ast.Return)
            self.block(scope.body if returns else [*scope.body, ast.Return(None)])
        slots = max(len(self.frame.slots) + self.out.deepest, _SLOTS_FOR_THE_HEAP)
        code = self.out.finish(
            slots, self._counts(), self.rom.name(name), self.rom.name(self._file)
        )
        return self.rom.place(code)

    def _counts(self) -> tuple[int, int, int]:
        free = len(self.frame.free)
        if not isinstance(self._scope, ast.FunctionDef | ast.Lambda):
            return free + len(parameters(self._scope)), 0, 0
        given = self._scope.args
        self.out.flags |= Flag.STAR_ARGUMENT if given.vararg else 0
        self.out.flags |= Flag.DOUBLE_STAR_ARGUMENT if given.kwarg else 0
        self.out.flags |= Flag.KEYWORD_DEFAULTS if any(given.kw_defaults) else 0
        return free + len(given.args), len(given.kwonlyargs), len(given.defaults)

    def make_function(self, scope: Scope) -> None:
        before = self.out.depth
        defaults = isinstance(scope, ast.FunctionDef | ast.Lambda) and self._defaults(scope.args)
        inner = _Compiler(self.rom, self.module, scope)
        code = inner.place()
        positional, keyword_only, _ = inner._counts()
        names = ["*"] * len(inner.frame.free) + [plain(name) for name in parameters(scope)]
        table = self.rom.place(words(*map(self.rom.constant, names[: positional + keyword_only])))
        raw = self.rom.place(
            words(_BYTECODE | inner.out.flags << 3 | positional << 10, code, table)
        )
        for name in inner.frame.free:
            self.access_slot(name, Op.LOAD_LOCAL, 1)  # the cell itself, not what it holds
        op = Op.MAKE_CLOSURE if inner.frame.free else Op.MAKE_FUNCTION
        self.out.emit_pointer(op + defaults, before + 1 - self.out.depth, raw)
        if inner.frame.free:
            self.out.code.append(len(inner.frame.free))

    def _defaults(self, given: ast.arguments) -> bool:
        named = [(p, v) for p, v in zip(given.kwonlyargs, given.kw_defaults, strict=True) if v]
        if not (given.defaults or named):
            return False
        self.visit(ast.Tuple(given.defaults, ast.Load()))
        if named:
            self.visit(
                ast.Dict([ast.Constant(plain(p.arg)) for p, _ in named], [v for _, v in named])
            )
        else:
            self.emit(Op.LOAD_NULL, 1)
        return True

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            if self._numbered:
                self.out.mark_line(getattr(statement, "lineno", 0))
            self.visit(statement)

    def visit__InModule(self, node: _InModule) -> None:
        self.module = node.module
        self.visit(node.statement)

    # Definitions and imports

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        self.visit_all(node.decorator_list)
        if isinstance(node, ast.ClassDef):
            self.emit(Op.LOAD_BUILD_CLASS, 1)
            self.make_function(node)
            self.load(plain(node.name))
            self.visit_all(node.bases)
            self.emit(Op.CALL, -2 - len(node.bases), 2 + len(node.bases))
        else:
            self.make_function(node)
        for _ in node.decorator_list:
            self.emit(Op.CALL, -1, 1)
        self.access(node.name, ast.Store)

    visit_ClassDef = visit_FunctionDef

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            self.load(0)  # not a relative import
            self.load(None)
            if isinstance(node, ast.Import):
                self.emit(Op.IMPORT, -1, self.rom.name(alias.name))
            else:
                self.emit(Op.IMPORT, -1, self.rom.name(node.module or ""))
                self.emit(Op.LOAD_ATTRIBUTE, 0, self.rom.name(alias.name))
            self.access(alias.asname or alias.name, ast.Store)

    visit_ImportFrom = visit_Import

    def visit_Fetch(self, node: Fetch) -> None:
        """Code in flash costs no heap, so nothing needs to be an overlay."""
        for symbol, target in zip(node.symbols, node.targets, strict=True):
            self.access(symbol, ast.Load)
            self.visit(target)

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        """The names already say so."""

    visit_Nonlocal = visit_Global

    # Simple statements

    def visit_Expr(self, node: ast.Expr) -> None:
        self.visit(node.value)
        self.emit(Op.POP, -1)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        for target in node.targets:
            if target is not node.targets[-1]:
                self.emit(Op.DUP, 1)
            self.visit(target)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        def update() -> None:
            self.visit(node.value)
            self.emit(Op.BINARY + BINARY[type(node.op)] + IN_PLACE, -1)

        match node.target:
            case ast.Name(name):
                self.access(name, ast.Load)
                update()
                self.access(name, ast.Store)
            case ast.Attribute(owner, name):
                self.visit(owner)
                self.emit(Op.DUP, 1)
                self.emit(Op.LOAD_ATTRIBUTE, 0, self.rom.name(name))
                update()
                self.emit(Op.SWAP, 0)
                self.emit(Op.STORE_ATTRIBUTE, -2, self.rom.name(name))
            case ast.Subscript(owner, index):
                self.visit_all([owner, index])
                self.emit(Op.DUP_TWO, 2)
                self.emit(Op.LOAD_ITEM, -1)
                update()
                self.emit(Op.ROTATE_THREE, 0)
                self.emit(Op.STORE_ITEM, -3)

    def visit_Delete(self, node: ast.Delete) -> None:
        self.visit_all(node.targets)

    def visit_Return(self, node: ast.Return) -> None:
        self.load_or_none(node.value)
        self.emit(Op.RETURN, -1)

    def visit_Raise(self, node: ast.Raise) -> None:
        raised = [node.exc] if node.exc else []
        self.visit_all(raised)
        self.emit(Op.RAISE, -len(raised), len(raised))

    # Branches and loops

    def visit_If(self, node: ast.If) -> None:
        otherwise, done = Label(), Label()
        self.branch(node.test, False, otherwise)
        self.block(node.body)
        if node.orelse:
            self.out.jump(Op.JUMP, 0, done)
        self.out.here(otherwise)
        self.block(node.orelse)
        self.out.here(done)

    def visit_While(self, node: ast.While) -> None:
        again, done = self.out.here(Label()), Label()
        self.branch(node.test, False, done)
        past = self._loop_body(node, again)
        self.out.jump(Op.JUMP, 0, again)
        self.out.here(done)
        self.block(node.orelse)
        self.out.here(past)

    def visit_For(self, node: ast.For) -> None:
        again, done = self.begin_loop(node.iter, node.target)
        past = self._loop_body(node, again)
        self.end_loop(again, done)
        self.block(node.orelse)
        self.out.here(past)

    def _loop_body(self, node: ast.While | ast.For, again: Label) -> Label:
        self._loops.append(_Loop(again, Label(), self.out.blocks, isinstance(node, ast.For)))
        self.block(node.body)
        return self._loops.pop().past

    def visit_Break(self, node: ast.Break | ast.Continue) -> None:
        loop, leaving = self._loops[-1], isinstance(node, ast.Break)
        to, drops_iterator = loop.past if leaving else loop.again, leaving and loop.has_iterator
        if blocks := self.out.blocks - loop.blocks:
            self.out.jump(Op.UNWIND_JUMP, 0, to)
            self.out.code.append(drops_iterator << 7 | blocks)
        else:
            self.out.code += bytes([Op.POP] * ITERATOR_SLOTS * drops_iterator)
            self.out.jump(Op.JUMP, 0, to)

    visit_Continue = visit_Break

    # Exceptions

    def visit_Try(self, node: ast.Try) -> None:
        if not node.finalbody:
            self._try_except(node)
            return
        cleanup = Label()
        self.out.open_block(Op.SETUP_FINALLY, _UNWINDING_SLOTS, cleanup)
        self._try_except(node) if node.handlers else self.block(node.body)
        self.emit(Op.POP_BLOCK, 0)
        self.load(None)
        self.out.here(cleanup)
        self.block(node.finalbody)
        self.out.close_block()
        self.out.grow(-_UNWINDING_SLOTS)

    def _try_except(self, node: ast.Try) -> None:
        raised, fine, done = Label(), Label(), Label()
        self.out.open_block(Op.SETUP_EXCEPT, 0, raised)
        self.block(node.body)
        self.emit(Op.POP_BLOCK, 0)
        self.out.jump(Op.JUMP, 1 + _UNWINDING_SLOTS, fine)
        self.out.here(raised)
        for handler in node.handlers:
            other = Label()
            if handler.type:
                self.emit(Op.DUP, 1)
                self.visit(handler.type)
                self.emit(Op.BINARY + EXCEPTION_MATCHES, -1)
                self.out.jump(Op.JUMP_IF_FALSE, -1, other)
            self.access(handler.name, ast.Store) if handler.name else self.emit(Op.POP, -1)
            self.block(_then_unbind(handler.name, handler.body) if handler.name else handler.body)
            self.emit(Op.POP_EXCEPT, 0)
            self.out.jump(Op.JUMP, 1, done)
            self.out.here(other)
        self.out.close_block()
        self.out.grow(-_UNWINDING_SLOTS)
        self.out.here(fine)
        self.block(node.orelse)
        self.out.here(done)

    def visit_With(self, node: ast.With) -> None:
        (item, *others), cleanup = node.items, Label()
        self.visit(item.context_expr)
        self.out.open_block(Op.SETUP_WITH, 2, cleanup)
        self.visit(item.optional_vars) if item.optional_vars else self.emit(Op.POP, -1)
        self.block([ast.With(others, node.body)] if others else node.body)
        self.emit(Op.POP_BLOCK, 0)
        self.load(None)
        self.out.here(cleanup)
        self.emit(Op.WITH_CLEANUP, 2 + _UNWINDING_SLOTS)
        self.out.grow(-4 - _UNWINDING_SLOTS)
        self.out.close_block()
