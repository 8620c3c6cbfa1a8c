"""Objects and interned names in a V1's flash, laid out as the firmware's own constants are."""

import re
import struct
from functools import cache, reduce

from bittable.kit.firmware import V1

from ..program import LinkError

SMALL_INTS = range(-(1 << 30), 1 << 30)
_LONGEST_NAME = 255

# This flash is the filesystem's, which takes the first byte of each block to say what it is.
# It leaves a block alone unless that byte says "erased" or "start of a file", or a whole page
# of them say "deleted".
_BLOCK, _PAGE = 128, 1024
_ERASED, _FILE_START, _DELETED = 0xFF, 0xFE, 0x00
_FILLER = b"\x01"

# With this byte here, the firmware takes the rest of the flash for an appended script. It then ends
# the filesystem earlier, and writes its marker for the last page into the bytecode.
_SCRIPT_AT, _SCRIPT_MARK = 0x3E000, ord("M")


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


class Rom:
    def __init__(self) -> None:
        self.data = b""
        self._placed: dict[bytes, int] = {}
        self._firmware_pool, known = _firmware_names()
        self._names = {name: number for number, name in enumerate(known)}
        self._first_name = len(known)
        self._new_names: list[bytes] = []
        # The board interns each character that it takes from a string. With the digits here
        # already, spelling out a number never costs it heap.
        for digit in "0123456789":
            self.name(digit)

    def place(self, content: bytes, alignment: int = 4) -> int:
        """Stores it, once, and gives its address."""
        if content not in self._placed or self._placed[content] % alignment:
            end = V1.spare.start + len(self.data)
            starts = range(end + -end % alignment, end + _PAGE, alignment)
            start = next((at for at in starts if _hides_from_filesystem(content, at)), None)
            if start is None:
                raise LinkError(
                    f"a constant of {len(content):,} bytes would upset a V1's filesystem wherever "
                    "it lay; split it, or make it when the program runs"
                )
            self.data += _FILLER * (start - end) + content
            self._placed[content] = start
        return self._placed[content]

    def name(self, text: str) -> int:
        """The number of an interned string."""
        encoded = text.encode()
        if encoded not in self._names:
            self._names[encoded] = self._first_name + len(self._new_names)
            self._new_names.append(encoded)
        return self._names[encoded]

    def is_name(self, value: object) -> bool:
        return isinstance(value, str) and len(value.encode()) <= _LONGEST_NAME

    def constant(self, value: object) -> int:
        """The machine word that stands for a number, string, bytes or a tuple of those."""
        match value:
            case int() if value in SMALL_INTS:
                return (value << 1 | 1) & 0xFFFFFFFF
            case int():
                count = (abs(value).bit_length() + 15) // 16  # of 16-bit digits
                digits = self.place(abs(value).to_bytes(2 * count, "little"))
                head = (value < 0) | 2 | count << 2  # the sign, "fixed size", and the size
                return self.place(words(V1.addresses["int"], head, count, digits))
            case float():
                bits = int.from_bytes(struct.pack("<f", value), "little")
                return ((bits & ~3 | 2) + 0x80800000) & 0xFFFFFFFF
            case str() if self.is_name(value):
                return self.name(value) << 3 | 6
            case str() | bytes():
                data = value.encode() if isinstance(value, str) else value
                kind, at = V1.addresses[type(value).__name__], self.place(data + b"\0", 1)
                return self.place(words(kind, _hash(data), len(data), at))
            case tuple():
                items = [self.constant(item) for item in value]
                return self.place(words(V1.addresses["tuple"], len(items), *items))
        raise TypeError(f"{value!r} has no form in flash")

    def finish(self) -> int:
        """Stores the pool of new names, which carries on from the firmware's. Gives its address."""
        entries = [bytes([_hash(name), len(name), *name, 0]) for name in self._new_names]
        addresses = [self.place(entry, 1) for entry in entries]
        # A pool that claims no spare room is never written to. The next is twice its claim.
        claim = min(len(entries), 4)
        head = words(self._firmware_pool, self._first_name, claim, len(entries))
        return self.place(head + words(*addresses))


def _hides_from_filesystem(content: bytes, start: int) -> bool:
    return not any(
        content[at] in (_ERASED, _FILE_START)
        or (content[at], (start + at) % _PAGE) == (_DELETED, 0)
        or (content[at], start + at) == (_SCRIPT_MARK, _SCRIPT_AT)
        for at in range(-start % _BLOCK, len(content), _BLOCK)
    )


def _hash(data: bytes) -> int:
    return reduce(lambda total, byte: (total * 33 ^ byte) & 0xFF, data, 5381 & 0xFF) or 1


@cache
def _firmware_names() -> tuple[int, list[bytes]]:
    """The firmware's pool: the one with no predecessor, a claim of 10, and hundreds of names."""
    image = V1.segments[0]
    found = re.search(re.escape(words(0, 0, 10)) + rb"(.[\x02-\x04]\0\0)", image, re.DOTALL)
    assert found
    count = int.from_bytes(found[1], "little")
    entries = struct.unpack_from(f"<{count}I", image, found.end())
    return found.start(), [image[at + 2 : at + 2 + image[at + 1]] for at in entries]
