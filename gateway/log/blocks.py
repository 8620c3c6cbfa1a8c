"""Reads a log's text a block of lines at a time, which is much quicker than a line at a time."""

import codecs
import gzip
import io
import re
from binascii import unhexlify
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, repeat
from json import detect_encoding
from operator import add
from typing import BinaryIO

from gateway.log.format import LONGEST_LINE, USUAL_LINE, parse_second
from gateway.log.record import LogRecord

BLOCK_BYTES = 32_768

Count = Callable[[int], None]

_GZIP = b"\x1f\x8b"
_HEADER_START = '{"format"'
_USUAL_LINES = re.compile(f"^{USUAL_LINE}$", re.ASCII | re.MULTILINE)
_UNUSUAL_FIELDS = tuple(LogRecord._field_defaults.values())[1:]  # those after `bridge_us`
_short_number = cache(int)  # of up to three digits: looking it up is quicker than parsing it


class _Peeked(io.RawIOBase):
    """A stream whose first bytes can be looked at, even if it is a pipe."""

    def __init__(self, stream: BinaryIO | gzip.GzipFile, count: Count | None = None) -> None:
        self.start = self._unread = stream.read(4)
        self._read: Callable[[int], bytes] = getattr(stream, "read1", stream.read)
        self._count = count

    def readable(self) -> bool:
        return True

    def read(self, size: int = BLOCK_BYTES) -> bytes:
        data = self._unread[:size] or self._read(size)
        self._unread = self._unread[len(data) :]
        if self._count:
            self._count(len(data))
        return data

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def read_blocks(stream: BinaryIO, count: Count | None) -> Iterator[str]:
    """Whole lines, as soon as they have come, without the last one's ending.

    A line that is too long is cut, though not to within the limit. `count` hears of the bytes.
    """
    peeked = _Peeked(stream, count)
    if peeked.start.startswith(_GZIP):
        peeked = _Peeked(gzip.GzipFile(fileobj=io.BufferedReader(peeked)))
    characters = codecs.getincrementaldecoder(detect_encoding(peeked.start))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    rest = ""
    while data := peeked.read(BLOCK_BYTES):
        block, ending, rest = (rest[: LONGEST_LINE + 1] + decoder.decode(data)).rpartition("\n")
        if ending:
            yield block
    if rest := rest + decoder.decode(b"", final=True):
        yield rest


def parse_usual_block(block: str) -> list[LogRecord] | None:
    """None unless every line is a frame, spelt as we spell it."""
    pieces, step = _USUAL_LINES.split(block), _USUAL_LINES.groups + 1
    between, seconds, fractions, tables, strengths, micros, frames = (
        pieces[group::step] for group in range(step)
    )
    if len("".join(between)) != len(frames) - 1:  # more than the lines' endings
        return None
    try:
        columns = (
            map(add, map(parse_second, seconds), map(_short_number, fractions)),
            map(_short_number, tables),
            map(unhexlify, frames),
            map(_short_number, strengths),
            map(int, micros) if all(micros) else [int(each) if each else None for each in micros],
            *map(repeat, _UNUSUAL_FIELDS),
        )
        return list(map(tuple.__new__, repeat(LogRecord), zip(*columns, strict=False)))
    except ValueError:
        return None


def has_several_headers(blocks: Iterable[str]) -> bool:
    """Much quicker than `header_lines`, which must count every line."""
    # No frame's line has an "o", and one letter is found ten times as quickly as a word.
    counts = (block.count(_HEADER_START) for block in blocks if "o" in block)
    return any(total > 1 for total in accumulate(counts))


def header_lines(blocks: Iterable[str]) -> Iterator[int]:
    """The number of each line that starts as our headers do."""
    number = 1
    for block in blocks:
        if _HEADER_START in block:
            for at, line in enumerate(block.split("\n")):
                if line.lstrip(" \t\ufeff").startswith(_HEADER_START):
                    yield number + at
        number += block.count("\n") + 1


def blocks_between(blocks: Iterable[str], first: int, end: int | None) -> Iterator[str]:
    """Only the lines numbered from `first`, and before `end`."""
    number = 1
    for block in blocks:
        start, number = number, number + block.count("\n") + 1
        if start >= first and (end is None or number <= end):
            yield block
        elif lines := block.split("\n")[max(first - start, 0) : end and end - start]:
            yield "\n".join(lines)
        if end and number >= end:
            return
