"""Reads radio logs in constant memory, however they have been packed or saved since."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TextIO

from gateway.errors import UserError
from gateway.log.format import FORMAT, LONGEST_LINE, VERSION, parse_record, parse_usual_line
from gateway.log.record import LogRecord
from gateway.text import sniff_encoding
from gateway.words import Json

Report = Callable[[str], None]

_PADDING = " \t\r\n\0\x1a\xa0\ufeff"
_GZIP = b"\x1f\x8b"
_OTHER_FILES = {
    "PK\x03\x04": "a zip file: unpack it first",
    ":0": "a hex file",
    ":1": "a hex file",
    "session,": "a table of results",
    "bittable-key": "a key file",
    "{\\rtf": "rich text: save it as plain text",
    '{"type"': "a list of events, as `replay --json` prints",
    '{"time"': "part of one, without its first line",
}


def read_logs(paths: Iterable[Path], report: Report) -> Iterator[LogRecord]:
    """The frames of each file in turn; `-` is standard input. `report` hears of skipped lines."""
    reached: dict[int, int] = {}
    for path in chain.from_iterable(map(_files, paths)):
        if str(path) == "-":
            yield from _Reader("standard input", report, reached).read(sys.stdin.buffer)
            continue
        try:
            file = path.open("rb")
        except OSError as error:
            raise UserError(f"cannot read {path}: {error.strerror}") from None
        with file:
            yield from _Reader(str(path), report, reached).read(file)


def read_stream(stream: BinaryIO, name: str, report: Report) -> Iterator[LogRecord]:
    return _Reader(name, report, {}).read(stream)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [*path.glob("[!.]*.jsonl"), *path.glob("[!.]*.jsonl.gz")]  # macOS leaves ._ files
    if not found:
        raise UserError(f"the folder {path} has no radio logs (*.jsonl) in it")
    return sorted(found)


class _Peeked(io.RawIOBase):
    """A stream whose first bytes can be looked at, even if it is a pipe."""

    def __init__(self, stream: BinaryIO | gzip.GzipFile) -> None:
        self.start = self._unread = stream.read(4)
        self._read: Callable[[int], bytes] = getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._unread[: len(buffer)] or self._read(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def _as_text(stream: BinaryIO) -> TextIO:
    peeked = _Peeked(stream)
    if peeked.start.startswith(_GZIP):
        peeked = _Peeked(gzip.GzipFile(fileobj=io.BufferedReader(peeked)))
    return io.TextIOWrapper(io.BufferedReader(peeked), sniff_encoding(peeked.start), "replace")


class _Reader:
    """A record may have been wrapped or indented over several lines, so it runs to its brace."""

    def __init__(self, name: str, report: Report, reached: dict[int, int]) -> None:
        self._name = name
        self._report = report
        self._reached = reached  # the time of each table's last frame, in this file or before
        self._headers = 0
        self._number = 0
        self._record = ""
        self._record_at = 0

    def read(self, stream: BinaryIO) -> Iterator[LogRecord]:
        name, reached, headers = self._name, self._reached, 0
        try:
            for heard in self._frames(_as_text(stream)):
                if headers != self._headers:
                    headers = self._headers
                    heard = heard._replace(rewound=heard.ms < reached.get(heard.table, 0))
                reached[heard.table] = heard.ms
                yield heard
        except (EOFError, zlib.error, gzip.BadGzipFile):
            if not self._headers:
                raise UserError(f"{name} is a damaged gzip file") from None
            self._report(f"{name}: the gzip data is cut short or damaged after line {self._number}")
        if not self._headers:
            raise UserError(f"{name} is not a radio log: it is empty")

    def _frames(self, text: TextIO) -> Iterator[LogRecord]:
        while line := text.readline(LONGEST_LINE + 1):
            self._number += 1
            if self._headers and not self._record and (heard := parse_usual_line(line)):
                yield heard
            elif len(line) > LONGEST_LINE and not line.endswith("\n"):
                yield from self._finish_record()
                self._skip(self._number, line, f"it is longer than {LONGEST_LINE} characters")
                while line and not line.endswith("\n"):
                    line = text.readline(LONGEST_LINE)
            elif line := line.strip(_PADDING):
                yield from self._add(line)
        yield from self._finish_record()

    def _add(self, line: str) -> Iterator[LogRecord]:
        if line.startswith("{") or len(self._record) > LONGEST_LINE:
            yield from self._finish_record()
        if not self._record:
            self._record_at = self._number
        self._record += line
        if line.endswith("}") or not self._record.startswith("{"):
            yield from self._finish_record()

    def _finish_record(self) -> Iterator[LogRecord]:
        text, self._record = self._record, ""
        if not text:
            return
        try:
            record = parse_record(text)
        except ValueError as error:
            self._skip(self._record_at, text, str(error))
            return
        if isinstance(record, dict) and "format" in record:
            self._check_header(record)
        elif not self._headers:
            self._skip(self._record_at, text, "")
        elif isinstance(record, LogRecord):
            yield record

    def _check_header(self, header: Json) -> None:
        version = header.get("version")
        if header["format"] != FORMAT or type(version) is not int:
            raise UserError(
                f"{self._name} is not a radio log: its format is {header['format']!a:.60}, "
                f"version {version!a:.20}"
            )
        if version != VERSION:
            raise UserError(
                f"{self._name} is a version {version} radio log, and this bittable reads "
                f"version {VERSION}: upgrade bittable"
            )
        self._headers += 1

    def _skip(self, number: int, text: str, why: str) -> None:
        if self._headers:
            self._report(f"{self._name}: line {number} skipped: {why}")
            return
        kinds = (kind for start, kind in _OTHER_FILES.items() if text.startswith(start))
        if kind := next(kinds, None):
            raise UserError(f"{self._name} is not a radio log: it looks like {kind}")
        raise UserError(f"{self._name} is not a radio log: it has no {FORMAT} header")
