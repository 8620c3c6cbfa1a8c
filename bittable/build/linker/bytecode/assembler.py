"""One function's instructions, as far as both firmwares agree on them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum

from .frames import Flag, Frame
from .rom import Rom


class Op(Enum):
    """Each has its number in MicroPython 1.9.2's `py/bc0.h`, and then in 1.18's."""

    LOAD_FALSE, LOAD_NONE, LOAD_TRUE = (0x10, 0x50), (0x11, 0x51), (0x12, 0x52)
    LOAD_INT, LOAD_STRING, LOAD_OBJECT = (0x14, 0x22), (0x16, 0x10), (0x17, 0x23)
    LOAD_NULL, LOAD_BUILD_CLASS = (0x18, 0x53), (0x20, 0x54)
    LOAD_LOCAL, STORE_LOCAL, DELETE_LOCAL = (0x19, 0x24), (0x22, 0x26), (0x28, 0x28)
    LOAD_CELL, STORE_CELL, DELETE_CELL = (0x1A, 0x25), (0x23, 0x27), (0x29, 0x29)
    LOAD_NAME, STORE_NAME, DELETE_NAME = (0x1B, 0x11), (0x24, 0x16), (0x2A, 0x19)
    LOAD_GLOBAL, STORE_GLOBAL, DELETE_GLOBAL = (0x1C, 0x12), (0x25, 0x17), (0x2B, 0x1A)
    LOAD_ATTRIBUTE, STORE_ATTRIBUTE, LOAD_METHOD = (0x1D, 0x13), (0x26, 0x18), (0x1E, 0x14)
    LOAD_ITEM, STORE_ITEM = (0x21, 0x55), (0x27, 0x56)
    DUP, DUP_TWO, POP = (0x30, 0x57), (0x31, 0x58), (0x32, 0x59)
    SWAP, ROTATE_THREE = (0x33, 0x5A), (0x34, 0x5B)
    JUMP, JUMP_IF_TRUE, JUMP_IF_FALSE = (0x35, 0x42), (0x36, 0x43), (0x37, 0x44)
    JUMP_IF_TRUE_OR_POP, JUMP_IF_FALSE_OR_POP = (0x38, 0x45), (0x39, 0x46)
    SETUP_WITH, SETUP_EXCEPT, SETUP_FINALLY = (0x3D, 0x47), (0x3F, 0x48), (0x40, 0x49)
    WITH_CLEANUP, END_FINALLY, UNWIND_JUMP = (0x3E, 0x5C), (0x41, 0x5D), (0x46, 0x40)
    POP_BLOCK, POP_EXCEPT, POP_EXCEPT_JUMP = (0x44, None), (0x45, None), (None, 0x4A)
    GET_ITER, GET_ITER_ON_STACK, FOR_ITER = (0x42, 0x5E), (0x47, 0x5F), (0x43, 0x4B)
    BUILD_TUPLE, BUILD_LIST, BUILD_SET = (0x50, 0x2A), (0x51, 0x2B), (0x56, 0x2D)
    BUILD_DICT, STORE_PAIR, COLLECT = (0x53, 0x2C), (0x54, 0x62), (0x57, 0x2F)
    BUILD_SLICE, UNPACK, UNPACK_STARRED = (0x58, 0x2E), (0x59, 0x30), (0x5A, 0x31)
    RETURN, RAISE, YIELD, YIELD_FROM = (0x5B, 0x63), (0x5C, 0x64), (0x5D, 0x67), (0x5E, 0x68)
    MAKE_FUNCTION, MAKE_CLOSURE = (0x60, 0x32), (0x62, 0x20)  # plus 1 with default arguments
    CALL, CALL_METHOD = (0x64, 0x34), (0x66, 0x36)  # plus 1 with * or ** arguments
    IMPORT = (0x68, 0x1B)
    # These have their operand added to them.
    LOAD_TINY_INT, LOAD_EARLY_LOCAL, STORE_EARLY_LOCAL = (0x80, 0x80), (0xB0, 0xB0), (0xC0, 0xC0)
    UNARY, BINARY = (0xD3, 0xD0), (0xD7, 0xD7)


TINY_INTS = range(-16, 48)
EARLY_LOCALS = 16
ITERATOR_SLOTS = 4  # a loop's iterator lives on the value stack
_FORWARD_ONLY = {Op.SETUP_WITH, Op.SETUP_EXCEPT, Op.SETUP_FINALLY, Op.POP_EXCEPT_JUMP, Op.FOR_ITER}
_BYTECODE = 2  # a kind of "raw code", the record that the board makes functions from


def unsigned(value: int) -> bytes:
    """Seven bits a byte, highest first; the top bit says that more follow."""
    shifts = range(0, max(value.bit_length(), 1), 7)
    return bytes(value >> shift & 0x7F | (0x80 if shift else 0) for shift in reversed(shifts))


def signed(value: int) -> bytes:
    shifts = range(0, (value if value >= 0 else ~value).bit_length() + 1, 7)
    return bytes(value >> shift & 0x7F | (0x80 if shift else 0) for shift in reversed(shifts))


@dataclass
class Label:
    at: int = 0


@dataclass(frozen=True, eq=False)
class Function:
    """The three fields of a raw code record."""

    kind: int
    code: bytes
    table: list["int | Function"]


class Assembler(ABC):
    COLUMN: int  # of the numbers in `Op`
    OPERATORS: list[str]  # the binary ones as `ast` names them, in the order of `py/runtime0.h`
    FLAGS: list[Flag]  # from the lowest bit up

    def __init__(self, rom: Rom, frame: Frame) -> None:
        self.rom, self.frame = rom, frame
        self.code = bytearray()
        self.table: list[int | Function] = [rom.constant(name) for name in frame.keywords]
        self.depth = self.deepest = 0
        self.blocks = self.most_blocks = 0  # try and with blocks that are open
        self._jumps: list[tuple[int, Op, Label]] = []

    def emit(self, op: Op, effect: int, operand: int | None = None, plus: int = 0) -> None:
        """`effect` is the change in the value stack's depth."""
        self.code.append(op.value[self.COLUMN] + plus)
        self.code += b"" if operand is None else unsigned(operand)
        self.grow(effect)

    def operate(self, operator: str) -> None:
        self.emit(Op.BINARY, -1, plus=self.OPERATORS.index(operator))

    def jump(self, op: Op, effect: int, label: Label) -> None:
        self._jumps.append((len(self.code), op, label))
        self.emit(op, effect)
        self.code += bytes(2)

    def here(self, label: Label) -> Label:
        label.at = len(self.code)
        return label

    def grow(self, slots: int) -> None:
        self.depth += slots
        self.deepest = max(self.deepest, self.depth)

    def open_block(self, op: Op, effect: int, handler: Label) -> None:
        self.jump(op, effect, handler)
        self.blocks += 1
        self.most_blocks = max(self.most_blocks, self.blocks)

    def close_block(self) -> None:
        self.blocks -= 1
        self.emit(Op.END_FINALLY, -1)

    def finish(self) -> Function:
        for at, op, label in self._jumps:
            distance = label.at - at - 3 + (0 if op in _FORWARD_ONLY else 0x8000)
            self.code[at + 1 : at + 3] = distance.to_bytes(2, "little")
        flags = sum(1 << bit for bit, flag in enumerate(self.FLAGS) if flag in self.frame.flags)
        return Function(_BYTECODE | flags << 3, self._header(flags) + self.code, self.table)

    @abstractmethod
    def emit_name(self, op: Op, effect: int, name: str) -> None: ...

    @abstractmethod
    def emit_pointer(self, op: Op, effect: int, target: int | Function, plus: int = 0) -> None: ...

    @abstractmethod
    def emit_raise(self, arguments: int) -> None: ...

    @abstractmethod
    def enter_cleanup(self) -> None:
        """The body of `with`, or of a `try` that has `finally`, has run to its end."""

    @abstractmethod
    def leave_try(self, effect: int, to: Label, handled: bool) -> None:
        """The body of a `try` has run to its end, or one of its handlers has."""

    @abstractmethod
    def mark_line(self, line: int) -> None: ...

    @abstractmethod
    def _header(self, flags: int) -> bytes: ...
