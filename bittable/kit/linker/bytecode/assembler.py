"""One function's instructions. The numbers are those of MicroPython 1.9.2's `py/bc0.h`."""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag


class Op(IntEnum):
    LOAD_FALSE, LOAD_NONE, LOAD_TRUE = 0x10, 0x11, 0x12
    LOAD_INT, LOAD_STRING, LOAD_OBJECT, LOAD_NULL = 0x14, 0x16, 0x17, 0x18
    LOAD_LOCAL, LOAD_CELL, LOAD_NAME, LOAD_GLOBAL = 0x19, 0x1A, 0x1B, 0x1C
    LOAD_ATTRIBUTE, LOAD_METHOD, LOAD_BUILD_CLASS, LOAD_ITEM = 0x1D, 0x1E, 0x20, 0x21
    STORE_LOCAL, STORE_CELL, STORE_NAME, STORE_GLOBAL = 0x22, 0x23, 0x24, 0x25
    STORE_ATTRIBUTE, STORE_ITEM = 0x26, 0x27
    DELETE_LOCAL, DELETE_CELL, DELETE_NAME, DELETE_GLOBAL = 0x28, 0x29, 0x2A, 0x2B
    DUP, DUP_TWO, POP, SWAP, ROTATE_THREE = 0x30, 0x31, 0x32, 0x33, 0x34
    JUMP, JUMP_IF_TRUE, JUMP_IF_FALSE = 0x35, 0x36, 0x37
    JUMP_IF_TRUE_OR_POP, JUMP_IF_FALSE_OR_POP = 0x38, 0x39
    SETUP_WITH, WITH_CLEANUP, SETUP_EXCEPT, SETUP_FINALLY = 0x3D, 0x3E, 0x3F, 0x40
    END_FINALLY, GET_ITER, FOR_ITER, POP_BLOCK, POP_EXCEPT = 0x41, 0x42, 0x43, 0x44, 0x45
    UNWIND_JUMP, GET_ITER_ON_STACK = 0x46, 0x47
    BUILD_TUPLE, BUILD_LIST, BUILD_DICT, STORE_PAIR, BUILD_SET = 0x50, 0x51, 0x53, 0x54, 0x56
    COLLECT, BUILD_SLICE, UNPACK, UNPACK_STARRED = 0x57, 0x58, 0x59, 0x5A
    RETURN, RAISE, YIELD, YIELD_FROM = 0x5B, 0x5C, 0x5D, 0x5E
    MAKE_FUNCTION, MAKE_CLOSURE = 0x60, 0x62  # plus 1 with default arguments
    CALL, CALL_METHOD = 0x64, 0x66  # plus 1 with * or ** arguments
    IMPORT = 0x68
    # These have their operand added to them.
    LOAD_TINY_INT, LOAD_EARLY_LOCAL, STORE_EARLY_LOCAL = 0x80, 0xB0, 0xC0
    UNARY, BINARY = 0xD0, 0xD7


class Flag(IntFlag):
    STAR_ARGUMENT, DOUBLE_STAR_ARGUMENT, GENERATOR, KEYWORD_DEFAULTS = 1, 2, 4, 8


TINY_INTS = range(-16, 48)
EARLY_LOCALS = 16
ITERATOR_SLOTS = 4  # a loop's iterator lives on the value stack
_FORWARD_ONLY = {Op.SETUP_WITH, Op.SETUP_EXCEPT, Op.SETUP_FINALLY, Op.FOR_ITER}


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


@dataclass
class Assembler:
    code: bytearray  # starts with the list of locals that are cells
    flags: Flag = Flag(0)
    depth: int = 0
    deepest: int = 0
    blocks: int = 0  # try and with blocks now open
    most_blocks: int = 0
    _jumps: list[tuple[int, Label]] = field(default_factory=list)
    _lines: bytearray = field(default_factory=bytearray)
    _last_line: tuple[int, int] = (0, 1)  # offset, line

    def emit(self, op: int, effect: int, operand: int | None = None) -> None:
        """`effect` is the change in the value stack's depth."""
        self.code += bytes([op]) + (b"" if operand is None else unsigned(operand))
        self.grow(effect)

    def emit_pointer(self, op: int, effect: int, word: int) -> None:
        self.emit(op, effect)
        self.code += bytes(-len(self.code) % 4) + word.to_bytes(4, "little")

    def jump(self, op: Op, effect: int, label: Label) -> None:
        self._jumps.append((len(self.code), label))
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

    def mark_line(self, line: int) -> None:
        skipped, lines = len(self.code) - self._last_line[0], line - self._last_line[1]
        if lines <= 0:
            return
        self._last_line = len(self.code), line
        while skipped > 15:
            self._lines.append(step := min(skipped, 31))
            skipped -= step
        if lines <= 3:
            self._lines.append(lines << 5 | skipped)
        else:
            self._lines += bytes([0x80 | lines >> 4 & 0x70 | skipped, lines & 0xFF])

    def finish(self, slots: int, counts: tuple[int, int, int], name: int, file: int) -> bytes:
        """`counts` are of positional parameters, keyword-only ones, and positional defaults."""
        for at, label in self._jumps:
            distance = label.at - at - 3 + (0 if self.code[at] in _FORWARD_ONLY else 0x8000)
            self.code[at + 1 : at + 3] = distance.to_bytes(2, "little")
        head = unsigned(slots) + unsigned(self.most_blocks) + bytes([self.flags, *counts])
        about = unsigned(name) + unsigned(file) + self._lines + b"\0"
        about += bytes(-(len(head) + 2 + len(about)) % 4)  # pointers in the code must be aligned
        size = 2 + len(about)
        return head + bytes([0x80 | size >> 7, size & 0x7F]) + about + self.code
