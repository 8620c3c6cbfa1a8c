"""The forms of MicroPython 1.18, for a V2. Its code holds no address, so it can run anywhere."""

import struct

from bittable.build.firmware import V2

from .assembler import Assembler, Function, Label, Op
from .frames import Flag
from .rom import Rom, words

_CODE, _TABLE, _RECORD = 1, 2, 3  # what a pointer points at
_FUNCTION_TYPE = 0x5B110
_OBJECT_SIZE, _RECORD_SIZE = 16, 12
_NO_FILE = "<string>"  # a name that the firmware has already


class V2Rom(Rom):
    FIRMWARE, NAME_TAG, HASH_SIZE = V2, 2, 2

    def _float(self, value: float) -> int:
        return self.place(struct.pack("<If", self.builtins["float"], value))


class V2Assembler(Assembler):
    COLUMN = 1
    OPERATORS = """
        Lt Gt Eq LtE GtE NotEq In Is except
        BitOr= BitXor= BitAnd= LShift= RShift= Add= Sub= Mult= MatMult= FloorDiv= Div= Mod= Pow=
        BitOr BitXor BitAnd LShift RShift Add Sub Mult MatMult FloorDiv Div Mod Pow
    """.split()  # noqa: SIM905
    FLAGS = [Flag.GENERATOR, Flag.DOUBLE_STAR_ARGUMENT, Flag.STAR_ARGUMENT, Flag.KEYWORD_DEFAULTS]

    def emit_name(self, op: Op, effect: int, name: str) -> None:
        self.emit(op, effect)
        self.code += struct.pack("<H", self.rom.name(name))

    def emit_pointer(self, op: Op, effect: int, target: int | Function, plus: int = 0) -> None:
        if target not in self.table:
            self.table.append(target)
        self.emit(op, effect, self.table.index(target), plus)

    def emit_raise(self, arguments: int) -> None:
        self.emit(Op.RAISE, -arguments, plus=arguments)

    def enter_cleanup(self) -> None:
        """The block stays open until its cleanup has run."""

    def leave_try(self, effect: int, to: Label, handled: bool) -> None:
        self.jump(Op.POP_EXCEPT_JUMP, effect, to)

    def mark_line(self, line: int) -> None:
        """The dealer has no room for line numbers."""

    def _header(self, flags: int) -> bytes:
        """Two groups of numbers, each with its bits interleaved as `py/bc.h` says."""
        given = self.frame
        about = struct.pack("<HHB", self.rom.name(given.name), self.rom.name(_NO_FILE), 0)
        slots, blocks = max(len(given.slots) + self.deepest - 1, 0), self.most_blocks
        first = (slots & 15) << 3 | (blocks & 1) << 2 | given.positional & 3
        rest = _interleaved(
            *[(flags, 1), (slots >> 4, 2), (given.keyword_only, 1)],
            *[(given.positional >> 2, 1), (blocks >> 1, 1), (given.defaults, 1)],
        )
        sizes = _interleaved((len(about), 6), (len(given.cells), 1))
        return _continued([first, *rest]) + _continued(sizes) + about + bytes(given.cells)


def _interleaved(*fields: tuple[int, int]) -> list[int]:
    """Each field is a number, and how many of its bits go in each byte."""
    groups: list[int] = []
    while any(value >> width * len(groups) for value, width in fields):
        group = 0
        for value, width in fields:
            group = group << width | value >> width * len(groups) & (1 << width) - 1
        groups.append(group)
    return groups


def _continued(groups: list[int]) -> bytes:
    return bytes([*(0x80 | group for group in groups[:-1]), groups[-1]])


def image(root: Function, base: int | None = None) -> bytes:
    """A function object, then the records and tables of all the functions in it, then their code.

    In the place of its globals, the object has the offset at which the code begins. With no `base`
    address, a pointer has its kind in its top two bits, over the step from the last of that kind.
    Steps pack far better than offsets, and the loader's `relocate` adds them up.
    """
    last = dict.fromkeys((_CODE, _TABLE, _RECORD), 0)

    def pointer(kind: int, offset: int) -> int:
        step, last[kind] = offset - last[kind], offset
        return kind << 30 | step if base is None else base + offset

    functions = [root]
    for function in functions:
        functions += [entry for entry in function.table if isinstance(entry, Function)]
    records = {inner: _OBJECT_SIZE + _RECORD_SIZE * n for n, inner in enumerate(functions[1:])}
    tables_at = _OBJECT_SIZE + _RECORD_SIZE * len(records)
    code_at = tables_at + 4 * sum(len(function.table) for function in functions)
    heads = tables = code = b""
    for function in functions:
        heads += words(function.kind) if heads else words(_FUNCTION_TYPE, code_at)
        heads += words(
            pointer(_CODE, code_at + len(code)), pointer(_TABLE, tables_at + len(tables))
        )
        for entry in function.table:
            tables += words(
                pointer(_RECORD, records[entry]) if isinstance(entry, Function) else entry
            )
        code += function.code
    return heads + tables + code
