"""The lines that a bridge writes, version 1. docs/serial-line.md explains them."""

import re
import struct
from typing import NamedTuple

from protocol.bridge_requests import (
    ACKNOWLEDGEMENTS,
    ESCAPE,
    ESCAPED_ESCAPE,
    ESCAPED_LINE_FEED,
    PACKED,
)
from protocol.decode import as_listened_to

LINE_VERSION = 1
LONGEST_LINE = 256
CHECK_MODULUS = 65521  # a prime, so the check depends on every byte and on its place
_HEAD = struct.Struct(">BHIB")  # table, counter, microseconds, -dBm
_COUNTS = 1 << 16
_SEQUENCES = {line[:-1]: sequence for sequence, line in enumerate(ACKNOWLEDGEMENTS)}

# Searched for, so that a whole line counts even after the stump of another.
_FRAME = re.compile(rb"F ((?:[0-9a-f]{2}){8,}) ([0-9a-f]{4})\r?\Z")
_BANNER = re.compile(rb"bittable-bridge (\d{1,3})(?: table (\d\d) count ([0-9a-f]{4})\r?\Z| )")


class Banner(NamedTuple):
    version: int
    table: int


class FrameLine(NamedTuple):
    table: int
    bridge_us: int
    rssi: int
    frame: bytes
    packed: bool = False

    def heard(self) -> bytes | None:
        """The frame as a listener takes it, if it does."""
        return as_listened_to(self.frame)


def tune_command(table: int) -> bytes:
    """All that a gateway sends to a bridge. To a board at the Python prompt it is a comment."""
    return b"#table %02d\n" % table


class LineReader:
    """Takes bytes in pieces of any size, and counts what is damaged or missing."""

    def __init__(self) -> None:
        self.damaged = 0
        self.lost = 0
        """Frames that the bridge wrote and that did not arrive whole, by its counter."""
        self.acknowledged: list[int] = []
        """The sequence numbers of the requests that the last `feed` acknowledged."""
        self._start = b""
        self._overlong = False
        self._count: int | None = None

    def feed(self, data: bytes) -> list[Banner | FrameLine]:
        *lines, rest = (self._start + data).split(b"\n")
        found = []
        self.acknowledged = [_SEQUENCES[line] for line in lines if line in _SEQUENCES]
        for line in lines:
            if line.strip() and (parsed := self._parse(line[-LONGEST_LINE:])):
                found.append(parsed)
            self._overlong = False
        if len(rest) > LONGEST_LINE and not self._overlong:
            self._overlong = True
            self.damaged += 1
        self._start = rest[-LONGEST_LINE:]
        return found

    def _parse(self, line: bytes) -> Banner | FrameLine | None:
        if line.startswith(PACKED) and (unpacked := self._packed_frame(line)):
            return unpacked
        match = _FRAME.search(line) or _BANNER.search(line)
        parsed = match and (self._hex_frame(match) if match.re is _FRAME else self._banner(match))
        if not (parsed and match and match.start() == 0) and not self._overlong:
            self.damaged += 1
        return parsed

    def _hex_frame(self, match: re.Match[bytes]) -> FrameLine | None:
        return self._frame(bytes.fromhex(match[1].decode()), int(match[2], 16), packed=False)

    def _packed_frame(self, line: bytes) -> FrameLine | None:
        data = line[1:].replace(ESCAPED_LINE_FEED, b"\n").replace(ESCAPED_ESCAPE, ESCAPE)
        is_whole = len(data) >= _HEAD.size + 2
        return self._frame(data[:-2], int.from_bytes(data[-2:]), packed=True) if is_whole else None

    def _frame(self, record: bytes, check: int, packed: bool) -> FrameLine | None:
        table, count, micros, weakness = _HEAD.unpack_from(record)
        if not table or int.from_bytes(record) % CHECK_MODULUS != check:
            return None
        self._catch_up(count - 1)
        self._count = count
        return FrameLine(table, micros, -weakness, record[_HEAD.size :], packed)

    def _banner(self, match: re.Match[bytes]) -> Banner | None:
        version = int(match[1])
        if version != LINE_VERSION:
            return Banner(version, 0)
        if not match[2]:
            return None
        count = int(match[3], 16)
        if count:  # at 0 the bridge has just started, and nothing was lost
            self._catch_up(count)
        self._count = count
        return Banner(version, int(match[2]))

    def _catch_up(self, written: int) -> None:
        if (
            self._count is not None
            and (missing := (written - self._count) % _COUNTS) < _COUNTS // 2
        ):
            self.lost += missing
