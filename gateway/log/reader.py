"""Reads radio logs in constant memory, however they have been packed or saved since."""

import gzip
import sys
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from gateway.advice import FileProblem
from gateway.errors import UserError
from gateway.log.blocks import (
    Count,
    blocks_between,
    has_several_headers,
    header_lines,
    parse_usual_block,
    read_blocks,
)
from gateway.log.format import (
    FORMAT,
    LONGEST_LINE,
    VERSION,
    parse_record,
    parse_usual_line,
    site_in,
)
from gateway.log.merge import Log, merged
from gateway.log.record import LogRecord
from gateway.log.repeats import Item, LogStart, Repeats
from gateway.words import Json, Report

Progress = Callable[[int, int], None]
Lines = tuple[int, int | None]  # the first, and the one after the last

MOST_PARTS = 32

_PADDING = " \t\r\n\0\x1a\xa0\ufeff"
_WHOLE = (1, None)
_GZIP_ERRORS = (EOFError, zlib.error, gzip.BadGzipFile)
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


def read_logs(
    paths: Iterable[Path], report: Report, progress: Progress | None = None
) -> Iterator[LogRecord]:
    """The frames of each file in turn, each once; `-` is standard input.

    `report` hears of what is skipped. `progress` is called now and then with the bytes read and
    the bytes in all, which is 0 if there is a pipe.
    """
    return Repeats(report).once_each(_merged_items(paths, report, progress))


def _merged_items(
    paths: Iterable[Path], report: Report, progress: Progress | None
) -> Iterator[Item]:
    files = [file for path in paths for file in _files(path, report)]
    sizes = [file.stat().st_size if _is_file(file) else 0 for file in files]
    total, done = sum(sizes) if all(sizes) else 0, 0

    def count(more: int) -> None:
        nonlocal done
        done += more
        if progress:
            progress(done, total)

    def read(path: Path, lines: Lines, for_real: bool) -> Generator[Item, None, None]:
        name = "standard input" if str(path) == "-" else str(path)
        reader = _Reader(name, report, count) if for_real else _Reader(name, lambda _: None)
        with _opened(path) as file:
            yield from reader.read(file, lines)

    parts = [(file, lines) for file in files for lines in _parts(file)]
    logs = []
    for file, lines in parts:
        name = f"{file} from line {lines[0]}" if lines[0] > 1 else str(file)
        logs.append(Log(name, partial(read, file, lines), len(parts) > 1 and _is_file(file)))
    yield from merged(logs, report)


def _parts(path: Path) -> list[Lines]:
    """Logs that were joined with `cat` are taken apart, so that they can be merged as files are."""
    starts: list[int] = []
    if _is_file(path):
        with _opened(path) as file, suppress(*_GZIP_ERRORS):
            if has_several_headers(read_blocks(file, None)):
                file.seek(0)
                starts += islice(header_lines(read_blocks(file, None)), 1, MOST_PARTS + 1)
    if len(starts) >= MOST_PARTS:  # each part is found by reading from the top
        return [_WHOLE]
    return list(zip([1, *starts], [*starts, None], strict=True))


def _is_file(path: Path) -> bool:
    """A pipe can be read only once."""
    return str(path) != "-" and path.is_file()


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def _files(path: Path, report: Report) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = [*path.glob("[!.]*.jsonl"), *path.glob("[!.]*.jsonl.gz")]  # macOS leaves ._ files
    if not found:
        raise UserError(f"the folder {path} has no radio logs (*.jsonl) in it")
    empty = {file for file in found if not file.stat().st_size}  # a power cut can leave one
    for file in sorted(empty):
        report(f"{file} is empty")
    return sorted(set(found) - empty)


class _Reader:
    """A record may have been wrapped or indented over several lines, so it runs to its brace."""

    def __init__(self, name: str, report: Report, count: Count | None = None) -> None:
        self._name = name
        self._report = report
        self._count = count
        self._headers = 0
        self._number = 0
        self._record = ""
        self._record_at = 0

    def read(self, stream: BinaryIO, lines: Lines) -> Iterator[Item]:
        def count(more: int) -> None:
            if self._count and (self._headers or lines[0] == 1):
                self._count(more)

        name, self._number = self._name, lines[0] - 1
        try:
            blocks = read_blocks(stream, count)
            for block in blocks if lines == _WHOLE else blocks_between(blocks, *lines):
                if self._headers and not self._record and (records := parse_usual_block(block)):
                    self._number += len(records)
                    yield records
                else:
                    for line in block.split("\n"):
                        yield from self._take_line(line)
            yield from self._finish_record()
        except _GZIP_ERRORS:
            if not self._headers:
                raise UserError(f"{name} is a damaged gzip file") from None
            self._report(f"{name}: the gzip data is cut short or damaged after line {self._number}")
        if not self._headers:
            raise UserError(f"{name} is not a radio log: it is empty")

    def _take_line(self, line: str) -> Iterator[Item]:
        self._number += 1
        if self._headers and not self._record and (heard := parse_usual_line(line)):
            yield [heard]
        elif len(line) > LONGEST_LINE:
            yield from self._finish_record()
            self._skip(self._number, line, f"it is longer than {LONGEST_LINE} characters")
        elif line := line.strip(_PADDING):
            yield from self._add(line)

    def _add(self, line: str) -> Iterator[Item]:
        if line.startswith("{") or len(self._record) > LONGEST_LINE:
            yield from self._finish_record()
        if not self._record:
            self._record_at = self._number
        self._record += line
        if line.endswith("}") or not self._record.startswith("{"):
            yield from self._finish_record()

    def _finish_record(self) -> Iterator[Item]:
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
            yield LogStart(self._name, site_in(record))
        elif not self._headers:
            self._skip(self._record_at, text, "")
        elif isinstance(record, LogRecord):
            yield [record]

    def _check_header(self, header: Json) -> None:
        version = header.get("version")
        if header["format"] != FORMAT or type(version) is not int:
            raise UserError(
                f"{self._name} is not a radio log: its format is {header['format']!a:.60}, "
                f"version {version!a:.20}"
            )
        if version != VERSION:
            raise UserError(
                FileProblem.NEWER_LOG.advice(name=self._name, version=version, known=VERSION)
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
