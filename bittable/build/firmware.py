"""The two stock MicroPython images: what each offers, and hex files made from them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from itertools import starmap

import micropython_microbit_fs as microbit_fs
from intelhex import IntelHex
from micropython_microbit_fs import filesystem
from micropython_microbit_fs.device_info import DeviceInfo, get_device_info_ih
from universal_hex import ihex

# The filesystem reclaims deleted blocks only when it has eight of them. With fewer free, the
# table number could be saved just a few times.
BLOCKS_KEPT_FREE = 10

_BUILTINS = frozenset(
    """abs all any bin bool bytearray bytes callable chr classmethod dict dir divmod enumerate eval
    exec filter float frozenset getattr globals hasattr hash hex id int isinstance issubclass iter
    len list locals map max min next object oct open ord pow print range repr reversed round set
    setattr slice sorted staticmethod str sum super tuple type zip ArithmeticError AssertionError
    AttributeError BaseException EOFError Exception GeneratorExit ImportError IndexError KeyError
    KeyboardInterrupt LookupError MemoryError NameError NotImplementedError OSError OverflowError
    RuntimeError StopIteration SystemExit TypeError UnicodeError ValueError ZeroDivisionError
    """.split()  # noqa: SIM905
)
_MODULES = frozenset(
    """array audio gc machine math microbit micropython music neopixel os radio random speech
    struct sys time ucollections ustruct utime""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Contents:
    """What a linked program adds to the firmware."""

    files: Mapping[str, bytes]
    flash: Mapping[int, bytes]  # by address
    sizes: Mapping[str, int]  # bytes of code in each namespace
    listing: str  # the code, for people


@dataclass(frozen=True)
class Firmware:
    board: int
    version: str
    builtins: frozenset[str]
    modules: frozenset[str]
    spare: range  # flash for the program, other than files
    gap: range = range(0)  # more of it, in the firmware's last page

    @cached_property
    def _stock(self) -> IntelHex:
        return IntelHex(StringIO(microbit_fs.get_bundled_hex(self.board, self.version).content))

    @cached_property
    def _device(self) -> DeviceInfo:
        return get_device_info_ih(self._stock)

    @cached_property
    def segments(self) -> dict[int, bytes]:
        return _segments(self._stock)

    @cached_property
    def image(self) -> bytes:
        """The flash from address 0 up to the spare."""
        image = b""
        for start, data in sorted(self.segments.items()):
            if start < self.spare.start:
                image = image.ljust(start, b"\xff") + data
        return image

    @cached_property
    def words(self) -> frozenset[str]:
        """Every name that it knows. Each is stored after its length and before a zero."""
        found = re.finditer(rb"([\x01-\x1f])(\w+)(?=\0)", b"".join(self.segments.values()))
        return frozenset(word[2].decode() for word in found if word[1][0] == len(word[2]))

    def room_left(self, contents: Contents) -> int:
        """In bytes. Negative if the program is too big."""
        spare = len(self.spare) + len(self.gap) - sum(map(len, contents.flash.values()))
        if self.board == 1:
            return spare
        first = filesystem.get_fs_start_address(self._device)
        room = filesystem.get_last_page_address(self._device) - first
        room -= BLOCKS_KEPT_FREE * filesystem.CHUNK_SIZE
        room -= sum(starmap(filesystem.calculate_file_size, contents.files.items()))
        return room if room < 0 else room + spare

    def hex_text(self, contents: Contents) -> str:
        # Added apart from the firmware, since IntelHex takes a second to write all of that.
        added = IntelHex()
        filesystem.add_files_to_hex(added, self._device, dict(contents.files))
        for address, data in contents.flash.items():
            added.puts(address, data)
        texts = {at: _records(at, data) for at, data in _segments(added).items()}
        texts |= self._stock_texts
        return "".join(texts[address] for address in sorted(texts)) + f"{ihex.eof_record()}\n"

    @cached_property
    def _stock_texts(self) -> dict[int, str]:
        return {address: _records(address, data) for address, data in self.segments.items()}


def _segments(image: IntelHex) -> dict[int, bytes]:
    return {start: image.tobinstr(start, end - 1) for start, end in image.segments()}


def _records(start: int, data: bytes) -> str:
    lines, address, end = [], start, start + len(data)
    while address < end:
        if address == start or address % 0x10000 == 0:
            lines.append(ihex.ext_lin_address_record(address))
        stop = min(end, address - address % 16 + 16)
        piece = data[address - start : stop - start]
        lines.append(ihex.create_record(ihex.RecordType.Data, address % 0x10000, piece))
        address = stop
    return "\n".join(lines) + "\n"


V1 = Firmware(
    board=1,
    version="1.1.1",
    builtins=_BUILTINS,
    modules=_MODULES,
    # The filesystem's pages, less two at each end: for main.py and for the saved table number.
    # While those last have no other file it never moves a page. See linker/bytecode/v1.py.
    spare=range(0x39000, 0x3F000),
)
V2 = Firmware(
    board=2,
    version="2.1.2",
    builtins=_BUILTINS | {"delattr", "memoryview", "property"},
    modules=_MODULES | {"log", "power", "uarray", "uerrno", "urandom"},
    spare=range(0x68000, 0x6D000),
    gap=range(0x67A50, 0x67FC0),  # between MicroPython's end and its layout table
)
