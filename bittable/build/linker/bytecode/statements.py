"""Compiles statements, and whole functions and classes."""

import ast
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..program import Fetch, Unit, find, plain
from .assembler import ITERATOR_SLOTS, Assembler, Function, Label, Op
from .expressions import Expressions
from .frames import ITERABLE, Frame, OwnFrames, Scope
from .rom import Rom

_UNWINDING_SLOTS = 3  # what a jump out of a try block parks on the stack


class Target:
    """One program on its way to one firmware. It rewrites the units into what it can compile."""

    def __init__(self, rom: Rom, assembler: type[Assembler], units: list[Unit]) -> None:
        self.rom, self.assembler = rom, assembler
        self.keywords = {keyword.arg for keyword in find(ast.keyword, *units) if keyword.arg}
        for unit in units:
            _spell_out_super(unit.node)
            OwnFrames().visit(unit)

    def compile(self, body: Sequence[ast.stmt]) -> Function:
        """A function, without parameters, that runs these statements."""
        root = ast.parse("def program(): pass").body[0]
        assert isinstance(root, ast.FunctionDef)
        root.name, root.body = "<module>", list(body)
        return _Compiler(self, "<flash>", root, numbered=False).compile()


class _Loop(NamedTuple):
    again: Label
    past: Label
    blocks: int  # open where the loop began
    has_iterator: bool


def guarded(body: Sequence[ast.stmt], on_error: str) -> ast.stmt:
    """Calls the global `on_error` with whatever the body raises."""
    call = ast.Call(ast.Name(on_error, ast.Load()), [ast.Name("error@", ast.Load())], [])
    handler = ast.ExceptHandler(ast.Name("BaseException", ast.Load()), "error@", [ast.Expr(call)])
    return ast.Try([*body], [handler], [], [])


def _spell_out_super(definition: ast.stmt) -> None:
    if isinstance(definition, ast.ClassDef):
        for method in (line for line in definition.body if isinstance(line, ast.FunctionDef)):
            for call in find(ast.Call, method):
                if getattr(call.func, "id", "") == "super":
                    names = definition.name, method.args.args[0].arg
                    call.args = [ast.Name(name, ast.Load()) for name in names]


def _then_unbind(name: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """The name in `except ... as name` lasts only as long as its handler."""
    clear = ast.Assign([ast.Name(name, ast.Store())], ast.Constant(None))
    return [ast.Try(body, [], [], [clear, ast.Delete([ast.Name(name, ast.Del())])])]


class _Compiler(Expressions):
    def __init__(self, target: Target, module: str, scope: Scope, numbered: bool = True) -> None:
        file = f"{module.replace('.', '/')}.py" if numbered else module
        super().__init__(target.assembler(target.rom, Frame(scope, file, target.keywords)), module)
        self._target, self._scope, self._numbered = target, scope, numbered
        self._loops: list[_Loop] = []

    def compile(self) -> Function:
        scope = self._scope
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
            returns = scope.body and isinstance(scope.body[-1], ast.Return)
            self.block(scope.body if returns else [*scope.body, ast.Return(None)])
        return self.out.finish()

    def make_function(self, scope: Scope) -> None:
        before = self.out.depth
        defaults = isinstance(scope, ast.FunctionDef | ast.Lambda) and self._defaults(scope.args)
        inner = _Compiler(self._target, self.module, scope)
        for name in inner.frame.free:
            self.access_slot(name, Op.LOAD_LOCAL, 1)  # the cell itself, not what it holds
        op = Op.MAKE_CLOSURE if inner.frame.free else Op.MAKE_FUNCTION
        self.out.emit_pointer(op, before + 1 - self.out.depth, inner.compile(), plus=defaults)
        if inner.frame.free:
            self.out.code.append(len(inner.frame.free))

    def _defaults(self, given: ast.arguments) -> bool:
        named = [(p, v) for p, v in zip(given.kwonlyargs, given.kw_defaults, strict=True) if v]
        if not (given.defaults or named):
            return False
        self.visit(ast.Tuple(given.defaults, ast.Load()))
        by_name = ast.Dict([ast.Constant(plain(p.arg)) for p, _ in named], [v for _, v in named])
        self.load_or_null(by_name if named else None)
        return True

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            if self._numbered:
                self.out.mark_line(getattr(statement, "lineno", 0))
            self.visit(statement)

    def visit_Unit(self, node: Unit) -> None:
        self.module = node.module
        self.visit(node.node)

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
                self.out.emit_name(Op.IMPORT, -1, alias.name)
            else:
                self.out.emit_name(Op.IMPORT, -1, node.module or "")
                self.out.emit_name(Op.LOAD_ATTRIBUTE, 0, alias.name)
            self.access(alias.asname or alias.name, ast.Store)

    visit_ImportFrom = visit_Import

    def visit_Fetch(self, node: Fetch) -> None:
        """Only on a V1, whose code costs no heap, so that nothing needs to be an overlay."""
        for symbol, target in zip(node.symbols, node.targets, strict=True):
            self.access(symbol, ast.Load)
            self.visit(target)

    def visit_Pass(self, node: ast.Pass | ast.Global | ast.Nonlocal) -> None:
        """No code. The names already say which are global or nonlocal."""

    visit_Global = visit_Nonlocal = visit_Pass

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
            self.out.operate(f"{type(node.op).__name__}=")

        match node.target:
            case ast.Name(name):
                self.access(name, ast.Load)
                update()
                self.access(name, ast.Store)
            case ast.Attribute(owner, name):
                self.visit(owner)
                self.emit(Op.DUP, 1)
                self.out.emit_name(Op.LOAD_ATTRIBUTE, 0, name)
                update()
                self.emit(Op.SWAP, 0)
                self.out.emit_name(Op.STORE_ATTRIBUTE, -2, name)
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
        self.out.emit_raise(len(raised))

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

    def _loop(self, node: ast.While | ast.For) -> None:
        if isinstance(node, ast.For):
            again, done = self.begin_loop(node.iter, node.target)
        else:
            again, done = self.out.here(Label()), Label()
            self.branch(node.test, False, done)
        loop = _Loop(again, Label(), self.out.blocks, isinstance(node, ast.For))
        self._loops.append(loop)
        self.block(node.body)
        self._loops.pop()
        self.out.jump(Op.JUMP, -ITERATOR_SLOTS * loop.has_iterator, again)
        self.out.here(done)
        self.block(node.orelse)
        self.out.here(loop.past)

    visit_For = visit_While = _loop

    def _jump_in_loop(self, node: ast.Break | ast.Continue) -> None:
        loop, leaving = self._loops[-1], isinstance(node, ast.Break)
        to, drops_iterator = loop.past if leaving else loop.again, leaving and loop.has_iterator
        if blocks := self.out.blocks - loop.blocks:
            self.out.jump(Op.UNWIND_JUMP, 0, to)
            self.out.code.append(drops_iterator << 7 | blocks)
        else:
            for _ in range(ITERATOR_SLOTS * drops_iterator):
                self.emit(Op.POP, 0)  # the code that follows still has the iterator
            self.out.jump(Op.JUMP, 0, to)

    visit_Break = visit_Continue = _jump_in_loop

    # Exceptions

    def visit_Try(self, node: ast.Try) -> None:
        if not node.finalbody:
            self._try_except(node)
            return
        cleanup = Label()
        self.out.open_block(Op.SETUP_FINALLY, _UNWINDING_SLOTS, cleanup)
        self._try_except(node) if node.handlers else self.block(node.body)
        self.out.enter_cleanup()
        self.load(None)
        self.out.here(cleanup)
        self.block(node.finalbody)
        self.out.close_block()
        self.out.grow(-_UNWINDING_SLOTS)

    def _try_except(self, node: ast.Try) -> None:
        raised, fine, done = Label(), Label(), Label()
        self.out.open_block(Op.SETUP_EXCEPT, 0, raised)
        self.block(node.body)
        self.out.leave_try(1 + _UNWINDING_SLOTS, fine, handled=False)
        self.out.here(raised)
        for handler in node.handlers:
            other = Label()
            if handler.type:
                self.emit(Op.DUP, 1)
                self.visit(handler.type)
                self.out.operate("except")
                self.out.jump(Op.JUMP_IF_FALSE, -1, other)
            self.access(handler.name, ast.Store) if handler.name else self.emit(Op.POP, -1)
            self.block(_then_unbind(handler.name, handler.body) if handler.name else handler.body)
            self.out.leave_try(1, done, handled=True)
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
        self.out.enter_cleanup()
        self.load(None)
        self.out.here(cleanup)
        self.emit(Op.WITH_CLEANUP, 2 + _UNWINDING_SLOTS)
        self.out.grow(-4 - _UNWINDING_SLOTS)
        self.out.close_block()
