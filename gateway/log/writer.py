"""Writes the radio log: a line at a time, unbuffered, and never over an older file."""

import errno
import os
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from gateway.errors import UserError
from gateway.log.format import FRAME_LINE_START, frame_line, header_line, parse_record
from gateway.log.parts import Part
from gateway.log.record import LogRecord, iso_time

DEFAULT_FOLDER = Path("radio-logs")
LARGEST_FILE = 64 * 1024 * 1024
MOST_UNWRITTEN = 64 * 1024 * 1024  # bytes: over two hours of a full table
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Position(NamedTuple):
    file: int
    offset: int


class Cursor(NamedTuple):
    """A place among the events of a log."""

    after: Position
    """The end of a line. Every event of the frames that follow is ahead of the cursor."""
    pending: int = 0
    """So are this many, the last, of that line's own."""


def dated_name(ms: int, table: int) -> str:
    return f"{iso_time(ms)[:19].replace(':', '')}Z-table{table}.jsonl"


def cannot_start(path: Path, error: OSError) -> UserError:
    return UserError(
        f"cannot start the radio log {path}: {error.strerror}. Give another place with --log."
    )


class Unwritten:
    """The end of a log, which waits in memory while the disk will not take it."""

    def __init__(self) -> None:
        self.lines = bytearray()
        """Whole lines, though the start of the first may be on the disk."""
        self.reason = ""
        """Why the disk last refused."""
        self.frames_dropped = 0
        self._written = 0

    def add(self, line: bytes) -> bool:
        """Whether there was room."""
        if fits := len(self.lines) + len(line) <= MOST_UNWRITTEN:
            self.lines += line
        else:
            self.frames_dropped += line.startswith(FRAME_LINE_START)
        return fits

    def write_to(self, file: FileIO) -> None:
        while self.lines:
            self._written += file.write(self.lines[self._written : self._written + 65_536])
            whole = self.lines.rfind(b"\n", 0, self._written) + 1
            del self.lines[:whole]
            self._written -= whole

    def line_at(self, from_end: int) -> bytes:
        start = len(self.lines) - from_end
        return bytes(self.lines[start : self.lines.find(b"\n", start) + 1])

    def frames(self) -> list[bytes]:
        lines = bytes(self.lines).splitlines(keepends=True)
        return [line for line in lines if line.startswith(FRAME_LINE_START)]


class LogWriter:
    """`path` is a file, or a folder for dated files. `paths` says what was really written.

    A line that the disk will not take raises UserError, unless the log `may_fall_behind`.
    """

    def __init__(
        self,
        path: Path | None,
        table: int,
        ms: int,
        source: str,
        largest: int = LARGEST_FILE,
        may_fall_behind: bool = False,
    ) -> None:
        if path is None or path.is_dir():
            path = (path or DEFAULT_FOLDER) / dated_name(ms, table)
        self.paths: list[Path] = []
        self.header = header_line(ms, source).encode()
        self.unwritten, self.may_fall_behind = Unwritten(), may_fall_behind
        self._wanted, self._source, self._largest = path, source, largest
        self._file: FileIO | None = None
        self._start_file(ms)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.catch_up()
        if self._file:
            with suppress(OSError), self._file:
                if self.unwritten.lines:  # so that it ends in a whole line
                    self._file.truncate(self._size - len(self.unwritten.lines))

    def write(self, heard: LogRecord) -> None:
        line = frame_line(heard).encode()
        if self._size + len(line) > self._largest and not self.unwritten.lines:
            try:
                self._start_next_file(heard.ms)
            except UserError:
                if not self.may_fall_behind:
                    raise
        self._append(line)

    def flush(self) -> None:
        """Writes any frames that are being held back. Only a journal holds some."""

    def catch_up(self) -> None:
        """Offers the disk what it has not yet taken."""
        try:
            self.unwritten.write_to(self._file or self._open())
        except OSError as error:
            self.unwritten.reason = error.strerror or str(error)

    def sync(self) -> None:
        """Waits for the disk. Another thread may call it."""
        if not (file := self._file):  # the disk was too full for one
            return
        try:
            descriptor = os.dup(file.fileno())
        except (OSError, ValueError):  # it has been synced and closed
            return
        try:
            os.fsync(descriptor)
        except OSError as error:
            raise self._cannot_write(error.strerror) from None
        finally:
            os.close(descriptor)

    @property
    def position(self) -> Position:
        return Position(len(self.paths) - 1, self._size)

    def records_from(self, start: Position) -> Iterator[tuple[Position, LogRecord]]:
        """Each frame since `start` and its line's end, with those written while this is read."""
        index, offset = start
        while index < len(self.paths):
            for end, line in self._lines(Part(index, self.paths[index], 0), offset):
                if isinstance(record := parse_record(line.decode()), LogRecord):
                    yield Position(index, end), record
            index, offset = index + 1, 0

    def _lines(self, part: Part, offset: int) -> Iterator[tuple[int, bytes]]:
        """As `Part.lines`, with those that are in memory."""
        on_disk = None
        while True:
            waiting = len(self.unwritten.lines)
            if waiting and part.number == self.position.file and offset >= self._size - waiting:
                on_disk, line = None, self.unwritten.line_at(self._size - offset)
            else:
                on_disk = on_disk or part.lines(offset)
                _, line = next(on_disk, (0, b""))
            if not line:
                return
            offset += len(line)
            yield offset, line

    def _start_next_file(self, ms: int) -> None:
        last = self._file
        self._start_file(ms)
        if last:
            last.close()

    def _start_file(self, ms: int) -> None:
        self.paths.append(self._wanted)
        self._file, self._size = None, 0
        try:
            self._open()
        except OSError as error:
            if not (self.may_fall_behind and (self.paths[1:] or error.errno in _NO_ROOM)):
                raise cannot_start(self._wanted, error) from None
        self._append(header_line(ms, self._source).encode())

    def _open(self) -> FileIO:
        wanted = self._wanted
        wanted.parent.mkdir(parents=True, exist_ok=True)
        if not self.paths[1:] and wanted.exists() and wanted.stat().st_size == 0:
            self._file = FileIO(wanted, "a")
        names = self._names()
        while not self._file:
            with suppress(FileExistsError):
                self._file = FileIO(path := next(names), "x")
                self.paths[-1] = path
        return self._file

    def _names(self) -> Iterator[Path]:
        """To try in turn. One that has been compressed is still taken."""
        wanted = self._wanted
        for number in count(1):
            path = wanted if number == 1 else wanted.with_stem(f"{wanted.stem}_{number:03d}")
            if not path.with_name(f"{path.name}.gz").exists():
                yield path

    def _append(self, line: bytes) -> None:
        # A gateway writes nothing after a failure, or it would acknowledge a frame it never read.
        if self.may_fall_behind or not self.unwritten.lines:
            self._size += len(line) if self.unwritten.add(line) else 0
            self.catch_up()
        if self.unwritten.lines and not self.may_fall_behind:
            raise self._cannot_write(self.unwritten.reason)

    def _cannot_write(self, reason: str | None) -> UserError:
        return UserError(
            f"cannot write the radio log {self.paths[-1]}: {reason}. "
            "What is in it can still be read. Make room, or give another place with --log."
        )
