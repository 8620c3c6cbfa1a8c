"""The radio log as a journal, which each run of a gateway takes up where the last one left it.

Its files are numbered parts. Beside the frames it has `acknowledged` records, which say how far
the broker has got. A file is never opened for writing again, so a torn line is always a last one.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import FileIO
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from gateway.errors import UserError
from gateway.log.format import FRAME_LINE_START, header_line, to_json
from gateway.log.idle import IdleFilter
from gateway.log.parts import READ_ERRORS, Part, find_parts, parse_line, sync_folder
from gateway.log.record import LogRecord, iso_time
from gateway.log.writer import (
    DEFAULT_FOLDER,
    LARGEST_FILE,
    Cursor,
    LogWriter,
    Position,
    cannot_start,
    dated_name,
)
from gateway.words import Json

DAY_MS = 86_400_000
RESEND_DAYS = 30
RESEND_BYTES = 256 * 1024 * 1024
WARM_UP_BYTES = 2 * 1024 * 1024  # minutes of a full table, which repeats everything in seconds

_LINES_TRIED = 4  # from the end of a file, whose last line may be torn
_TAIL_BYTES = 65_536
_ACKNOWLEDGED = b'{"type":"acknowledged"'
_DATED = re.compile(r"\d{4}-\d\d-\d\dT\d{6}Z-table\d+(_\d+)?\.jsonl")


class Backlog(NamedTuple):
    """Where a new run finds what the earlier ones left unsent."""

    acknowledged: Cursor
    start: Cursor
    """The same, or later if that is beyond the limit."""
    warm_up: Position
    """Far enough before `start` for a table view to learn all that it then knew."""
    oldest_ms: int


def can_be_journal(path: Path | None) -> bool:
    """Not a device, a pipe or a link to one, nor a ready-made file in a read-only folder."""
    if path is None or path.is_dir() or not path.exists():
        return True
    return path.is_file() and not path.is_symlink() and os.access(path.parent, os.W_OK)


class History:
    """What earlier runs have left in the folder. Only one gateway at a time has a journal.

    `play` has a journal of its own. Each of its runs is a new table, and stays one plain file.
    """

    def __init__(self, path: Path | None, site: str, table: int, is_play: bool = False) -> None:
        self.table, self.is_play = table, is_play
        self.named = None if path is None or path.is_dir() else path
        self.folder = self.named.parent if self.named else path or DEFAULT_FOLDER
        first = f"{site}.{table}{'.play' * is_play}"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.name, self._lock = self._claim(first)
            self.is_first = self.name == first
            self.parts = find_parts(self.folder, self.name)
        except OSError as error:
            raise cannot_start(path or self.folder, error) from None
        self.latest_ms = 0
        if self.parts:
            last = self.parts[-1]
            self.latest_ms = max(last.started, _last_frame_ms(last))
            with suppress(OSError), last.path.open("rb") as file:  # its writer may have been killed
                os.fsync(file.fileno())

    def close(self) -> None:
        self._lock.release()

    def _claim(self, first: str) -> tuple[str, FileLock]:
        """A second gateway for one table keeps a second journal."""
        for number in count(1):
            name = first if number == 1 else f"{first}.{number}"
            lock = FileLock(self.folder / f".{name}.lock", blocking=False, thread_local=False)
            with suppress(Timeout):
                lock.acquire()
                return name, lock
        raise AssertionError

    def backlog(self, now: int) -> Backlog:
        """There must be parts. It may read much of them, so another thread may call it."""
        cursors = (_last_acknowledged(part) for part in reversed(self.parts))
        acknowledged = next(filter(None, cursors), Cursor(Position(self.parts[0].number, 0)))
        oldest_ms = now - RESEND_DAYS * DAY_MS
        # Every part before the last one that began too long ago holds only what is too old.
        old = [part for part in self.parts if part.started < oldest_ms] or self.parts[:1]
        end = Position(self.parts[-1].number, self.parts[-1].size())
        limit = max(Position(old[-1].number, 0), self._before(end, RESEND_BYTES))
        start = acknowledged if acknowledged.after >= limit else Cursor(limit)
        return Backlog(acknowledged, start, self._before(start.after, WARM_UP_BYTES), oldest_ms)

    def _before(self, position: Position, distance: int) -> Position:
        for part in reversed(self.parts):
            if part.number <= position.file:
                size = position.offset if part.number == position.file else part.size()
                if size >= distance:
                    return Position(part.number, size - distance)
                distance -= size
        return Position(self.parts[0].number, 0)


def _last_records(part: Part, start: bytes) -> list[LogRecord | Json | None]:
    last: deque[bytes] = deque(maxlen=_LINES_TRIED)
    for offset in (max(part.size() - _TAIL_BYTES, 0), 0):
        with suppress(*READ_ERRORS):
            last.extend(line for _, line in part.lines(offset) if line.startswith(start))
        if len(last) > 1:  # one may be torn
            break
    return [parse_line(line) for line in last]


def _last_frame_ms(part: Part) -> int:
    records = _last_records(part, FRAME_LINE_START)
    return max((record.ms for record in records if isinstance(record, LogRecord)), default=0)


def _last_acknowledged(part: Part) -> Cursor | None:
    for record in reversed(_last_records(part, _ACKNOWLEDGED)):
        match record:
            case {"part": int(number), "offset": int(offset), "pending": int(pending)}:
                return Cursor(Position(number, max(offset, 0)), pending)
    return None


class Journal(LogWriter):
    """In a folder it starts a file each day. A position's `file` is the number of a part."""

    def __init__(self, history: History, ms: int, source: str, largest: int = LARGEST_FILE) -> None:
        self.history = history
        self.parts = list(history.parts)
        self.damaged: set[int] = set()
        """Parts that could not be read to their end."""
        self._idle = IdleFilter()
        self.cursor: Callable[[], Cursor] | None = None
        """Says where the events that the broker has not acknowledged begin."""
        self._has_frames = False
        path = history.named or history.folder
        super().__init__(path, history.table, ms, source, largest, history.is_play)

    def close(self) -> None:
        with suppress(UserError):  # if the disk is full, that has been said
            self.flush()
            self.sync()
        super().close()

    def write(self, heard: LogRecord) -> None:
        for record in self._idle.take(heard):
            self._write_kept(record)

    def flush(self) -> None:
        for record in self._idle.release():
            self._write_kept(record)

    def _write_kept(self, record: LogRecord) -> None:
        if self._is_past_its_day(record.ms):
            self._start_next_file(record.ms)
        super().write(record)
        self._has_frames = True

    def roll_over(self, ms: int) -> None:
        """For when nothing is heard, so that yesterday's file can be compressed."""
        if self._has_frames and self._is_past_its_day(ms):
            self.flush()
            if self._is_past_its_day(ms):
                self._start_next_file(ms)

    def replace_if_deleted(self, ms: int) -> Path | None:
        """Starts a new file if the one being written has gone, and returns the old one's name."""
        path = self.paths[-1]
        if path.exists() or self.unwritten.lines:
            return None
        with suppress(OSError):
            self.history.folder.mkdir(parents=True, exist_ok=True)
        self._start_next_file(ms)
        return path

    def _is_past_its_day(self, ms: int) -> bool:
        is_daily = not (self.history.named or self.history.is_play)
        return is_daily and ms // DAY_MS > self.parts[-1].started // DAY_MS

    def note_acknowledged(self, ms: int) -> None:
        if not self.cursor:
            return
        (number, offset), pending = self.cursor()
        fields = {"time": iso_time(ms), "part": number, "offset": offset, "pending": pending}
        self._append(f"{to_json({'type': 'acknowledged'} | fields)}\n".encode())

    @property
    def position(self) -> Position:
        return Position(self.parts[-1].number, self._size)

    def records_from(self, start: Position) -> Iterator[tuple[Position, LogRecord]]:
        """It passes over damage, as a replay does."""
        (number, offset), rewound = start, False
        while part := next((each for each in self.parts if each.number >= number), None):
            offset = offset if part.number == number else 0
            rewound |= part.fresh and not offset
            try:
                for end, line in self._lines(part, offset):
                    if isinstance(record := parse_line(line), LogRecord):
                        if rewound:
                            record, rewound = record._replace(rewound=True), False
                        yield Position(part.number, end), record
            except READ_ERRORS:
                self.damaged.add(part.number)
            number, offset = part.number + 1, 0

    def to_compress(self, ms: int) -> list[Part]:
        """Those of earlier days. A file that the user named keeps its name."""
        earlier = [part for part in self._closed_parts() if part.started // DAY_MS < ms // DAY_MS]
        return [part for part in earlier if part.path.exists() and not self.history.is_play]

    def delete_before(self, ms: int) -> None:
        """Parts that had ended by then, unless the broker has yet to get their events."""
        unsent = self.cursor().after.file if self.cursor else 0
        for part in self._closed_parts():
            following = self.parts[self.parts.index(part) + 1]
            ended = min(following.started, (part.started // DAY_MS + 1) * DAY_MS)
            if ended <= ms and part.number < unsent:
                part.delete()
                self.parts.remove(part)

    def _closed_parts(self) -> list[Part]:
        return [part for part in self.parts[:-1] if _DATED.fullmatch(part.path.name)]

    def _start_next_file(self, ms: int) -> None:
        self.sync()
        if not self.history.named:
            self._wanted = self.history.folder / dated_name(ms, self.history.table)
        super()._start_next_file(ms)
        self.note_acknowledged(ms)

    def _start_file(self, ms: int) -> None:
        """A file gets its name once its header is on the disk: an empty one would stop a replay."""
        number = self.parts[-1].number + 1 if self.parts else 1
        fresh = self.history.is_play and not self.paths
        fields = {"journal": self.history.name, "part": number} | ({"fresh": True} if fresh else {})
        header = header_line(ms, self._source, fields)
        draft = self.history.folder / f".{self.history.name}.draft"
        try:
            draft.unlink(missing_ok=True)
            with draft.open("xb") as file:
                file.write(header.encode())
                file.flush()
                os.fsync(file.fileno())
            path = next(name for name in self._names() if self._take_name(draft, name))
            sync_folder(self.history.folder)
            self._file = FileIO(path, "a")
        except OSError as error:
            raise cannot_start(self._wanted, error) from None
        self.paths.append(path)
        self.parts.append(Part(number, path, ms, fresh))
        self._size, self._has_frames = len(header), False

    def _take_name(self, draft: Path, path: Path) -> bool:
        if not self.paths and path == self.history.named and path.is_file():
            if path.stat().st_size:
                return False
            with path.open("ab") as empty:  # the user made it, perhaps to set its owner
                empty.write(draft.read_bytes())
        else:
            try:
                os.link(draft, path)  # unlike a rename, it never replaces another gateway's file
            except OSError:  # FAT has no links
                if os.path.lexists(path):
                    return False
                draft.rename(path)
        draft.unlink(missing_ok=True)
        return True
