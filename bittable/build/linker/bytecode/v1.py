"""The forms of MicroPython 1.9.2, which a V1 runs straight from its filesystem's flash."""

import struct

from bittable.build.firmware import V1

from ..program import LinkError
from .assembler import Assembler, Function, Label, Op, unsigned
from .frames import Flag, Frame
from .rom import Rom, words

# The filesystem takes the first byte of each block to say what it is. It leaves a block alone
# unless that byte says "erased" or "start of a file", or a whole page of them say "deleted".
_BLOCK, _PAGE = 128, 1024
_ERASED, _FILE_START, _DELETED = 0xFF, 0xFE, 0x00

# With this byte here, the firmware takes the rest of the flash for an appended script. It then ends
# the filesystem earlier, and writes its marker for the last page into the bytecode.
_SCRIPT_AT, _SCRIPT_MARK = 0x3E000, ord("M")

# The board puts a frame of up to 11 slots on its small stack, and a larger one in the heap.
# Sending them all to the heap lets calls nest deeper.
_SLOTS_FOR_THE_HEAP = 12
_END_OF_CELLS = 255


class V1Rom(Rom):
    FIRMWARE, NAME_TAG, HASH_SIZE = V1, 6, 1

    def _float(self, value: float) -> int:
        bits = int.from_bytes(struct.pack("<f", value), "little")
        return ((bits & ~3 | 2) + 0x80800000) & 0xFFFFFFFF

    def _choose_start(self, content: bytes, first: int, alignment: int) -> int:
        for start in range(first, first + _PAGE, alignment):
            if _hides_from_filesystem(content, start):
                return start
        raise LinkError(
            f"a constant of {len(content):,} bytes would upset a V1's filesystem wherever "
            "it lay; split it, or make it when the program runs"
        )


def _hides_from_filesystem(content: bytes, start: int) -> bool:
    return not any(
        content[at] in (_ERASED, _FILE_START)
        or (content[at], (start + at) % _PAGE) == (_DELETED, 0)
        or (content[at], start + at) == (_SCRIPT_MARK, _SCRIPT_AT)
        for at in range(-start % _BLOCK, len(content), _BLOCK)
    )


class V1Assembler(Assembler):
    COLUMN = 0
    OPERATORS = """
        BitOr BitXor BitAnd LShift RShift Add Sub Mult FloorDiv Div Mod Pow divmod
        BitOr= BitXor= BitAnd= LShift= RShift= Add= Sub= Mult= FloorDiv= Div= Mod= Pow=
        Lt Gt Eq LtE GtE NotEq In Is except
    """.split()  # noqa: SIM905
    FLAGS = [Flag.STAR_ARGUMENT, Flag.DOUBLE_STAR_ARGUMENT, Flag.GENERATOR, Flag.KEYWORD_DEFAULTS]

    def __init__(self, rom: Rom, frame: Frame) -> None:
        super().__init__(rom, frame)
        self.code += bytes([*frame.cells, _END_OF_CELLS])
        self._lines = bytearray()
        self._last_line = 0, 1  # offset, line

    def emit_name(self, op: Op, effect: int, name: str) -> None:
        self.emit(op, effect, self.rom.name(name))

    def emit_pointer(self, op: Op, effect: int, target: int | Function, plus: int = 0) -> None:
        if isinstance(target, Function):
            code = self.rom.place(target.code)
            names = self.rom.place(words(*(name for name in target.table if isinstance(name, int))))
            target = self.rom.place(words(target.kind, code, names))
        self.emit(op, effect, plus=plus)
        self.code += bytes(-len(self.code) % 4) + words(target)

    def emit_raise(self, arguments: int) -> None:
        self.emit(Op.RAISE, -arguments, arguments)

    def enter_cleanup(self) -> None:
        self.emit(Op.POP_BLOCK, 0)

    def leave_try(self, effect: int, to: Label, handled: bool) -> None:
        self.emit(Op.POP_EXCEPT if handled else Op.POP_BLOCK, 0)
        self.jump(Op.JUMP, effect, to)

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

    def _header(self, flags: int) -> bytes:
        given = self.frame
        head = unsigned(max(len(given.slots) + self.deepest, _SLOTS_FOR_THE_HEAP))
        head += unsigned(self.most_blocks)
        head += bytes([flags, given.positional, given.keyword_only, given.defaults])
        about = unsigned(self.rom.name(given.name)) + unsigned(self.rom.name(given.file))
        about += self._lines + b"\0"
        about += bytes(-(len(head) + 2 + len(about)) % 4)  # pointers in the code must be aligned
        size = 2 + len(about)
        return head + bytes([0x80 | size >> 7, size & 0x7F]) + about
