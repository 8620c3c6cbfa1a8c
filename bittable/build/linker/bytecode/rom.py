"""Objects and interned names in flash, laid out as the firmware's own constants are."""

import re
import struct
from abc import ABC, abstractmethod
from functools import cache, reduce

from bittable.build.firmware import Firmware

SMALL_INTS = range(-(1 << 30), 1 << 30)
LONGEST_NAME = 255
_FILLER = b"\x01"


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


class Rom(ABC):
    """It fills the firmware's spare flash from the start."""

    FIRMWARE: Firmware
    NAME_TAG: int  # the low three bits of a word that stands for an interned string
    HASH_SIZE: int

    def __init__(self) -> None:
        self.data = b""
        self._placed: dict[bytes, int] = {}
        self._firmware_pool, known = _firmware_names(type(self))
        self.builtins = _firmware_builtins(type(self))  # their addresses
        self._names = {name: number for number, name in enumerate(known)}
        self._first_name = len(known)
        self._new_names: list[bytes] = []
        self.name("main.py")  # the first that the board makes for itself, and tracebacks show it
        # The board interns each character that it takes from a string. With the digits here
        # already, spelling out a number never costs it heap.
        for digit in "0123456789":
            self.name(digit)

    @property
    def end(self) -> int:
        return self.FIRMWARE.spare.start + len(self.data)

    def place(self, content: bytes, alignment: int = 4) -> int:
        """Stores it, once, and gives its address."""
        if content not in self._placed or self._placed[content] % alignment:
            start = self._choose_start(content, self.end + -self.end % alignment, alignment)
            self.data += _FILLER * (start - self.end) + content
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
        return isinstance(value, str) and len(value.encode()) <= LONGEST_NAME

    def constant(self, value: object) -> int:
        """The machine word that stands for a number, string, bytes, range or a tuple of those."""
        kind = self.builtins.get(type(value).__name__, 0)
        match value:
            case int() if value in SMALL_INTS:
                return (value << 1 | 1) & 0xFFFFFFFF
            case int():
                count = (abs(value).bit_length() + 15) // 16  # of 16-bit digits
                digits = self.place(abs(value).to_bytes(2 * count, "little"))
                head = (value < 0) | 2 | count << 2  # the sign, "fixed size", and the size
                return self.place(words(kind, head, count, digits))
            case float():
                return self._float(value)
            case str() if self.is_name(value):
                return self.name(value) << 3 | self.NAME_TAG
            case str() | bytes():
                data = value.encode() if isinstance(value, str) else value
                at = self.place(data + b"\0", 1)
                return self.place(words(kind, self._hash(data), len(data), at))
            case range():
                return self.place(struct.pack("<I3i", kind, value.start, value.stop, value.step))
            case tuple():
                items = [self.constant(item) for item in value]
                return self.place(words(kind, len(items), *items))
        raise TypeError(f"{value!r} has no form in flash")

    def finish(self) -> int:
        """Stores the pool of new names, which carries on from the firmware's. Gives its address."""
        entries = [
            self._hash(name).to_bytes(self.HASH_SIZE, "little") + bytes([len(name), *name, 0])
            for name in self._new_names
        ]
        addresses = [self.place(entry, 1) for entry in entries]
        # A pool that claims no spare room is never written to. The next is twice its claim.
        claim = min(len(entries), 4)
        head = words(self._firmware_pool, self._first_name, claim, len(entries))
        return self.place(head + words(*addresses))

    def _hash(self, data: bytes) -> int:
        mask = (1 << 8 * self.HASH_SIZE) - 1
        return reduce(lambda total, byte: (total * 33 ^ byte) & mask, data, 5381 & mask) or 1

    def _choose_start(self, content: bytes, first: int, alignment: int) -> int:
        return first

    @abstractmethod
    def _float(self, value: float) -> int: ...


@cache
def _firmware_names(kind: type[Rom]) -> tuple[int, list[bytes]]:
    """The firmware's last pool, and the names in all of them.

    The first has no predecessor, a claim of 10, and hundreds of names. A V2 has a second.
    """
    image, skip = kind.FIRMWARE.image, kind.HASH_SIZE
    found = re.search(re.escape(words(0, 0, 10)) + rb".[\x02-\x04]\0\0", image, re.DOTALL)
    assert found
    names: list[bytes] = []
    following = found.start()
    while following > 0:
        pool = following
        (count,) = struct.unpack_from("<I", image, pool + 12)
        for at in struct.unpack_from(f"<{count}I", image, pool + 16):
            names.append(image[at + skip + 1 : at + skip + 1 + image[at + skip]])
        following = image.find(words(pool, len(names)))
    return pool, names


@cache
def _firmware_builtins(kind: type[Rom]) -> dict[str, int]:
    """From the table of the module `builtins`, which has pairs of a name and an object."""
    firmware, names = kind.FIRMWARE, _firmware_names(kind)[1]
    spelled = {number << 3 | kind.NAME_TAG: name for number, name in enumerate(names)}
    first = words(names.index(b"__build_class__") << 3 | kind.NAME_TAG)
    second = words(names.index(b"__import__") << 3 | kind.NAME_TAG)
    table = re.search(re.escape(first) + b"...." + re.escape(second), firmware.image, re.DOTALL)
    assert table
    found, at = {}, table.start()
    while (entry := struct.unpack_from("<II", firmware.image, at))[0] in spelled:
        found[spelled[entry[0]].decode()] = entry[1]
        at += 8
    return {name: found[name] for name in firmware.builtins}
