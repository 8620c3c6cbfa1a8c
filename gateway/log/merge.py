"""Merges logs that heard one dealer at the same time, so that each fills the others' gaps.

The dealer's serials give the order, since two computers' clocks cannot be trusted to agree.
"""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import cached_property
from itertools import chain, islice

from gateway.log.record import LogRecord
from gateway.log.repeats import (
    OPENING_FRAMES,
    BootKey,
    Item,
    LogStart,
    Opening,
    RepeatNote,
    place_of,
)
from gateway.words import Report
from protocol.frames import SERIAL_AT, SESSION_AT

RECENT_FRAMES = 1024  # within which one log's frame is known as another's
LOOK_AHEAD = 256  # records, for a log's next dealer's frame
MOST_OPEN = 16
MOST_FRAMES_A_MS = 2  # more than a dealer can send
SAME_EVENING_MS = 86_400_000

Read = Callable[[bool], Generator[Item, None, None]]
"""Reads one log from its start. Its argument says whether to report what is skipped."""


class Log:
    def __init__(self, name: str, read: Read, can_reread: bool) -> None:
        self.name, self.read = name, read
        self.boot: BootKey | None = None
        self.serial = self.ms = 0
        """Of its first frame from a dealer."""
        if can_reread:
            for record in self._first_records(OPENING_FRAMES):
                if place := place_of(record):
                    (self.boot, self.serial), self.ms = place, record.ms
                    break

    @cached_property
    def boots(self) -> set[BootKey]:
        return {place[0] for place in map(place_of, self._first_records(None)) if place}

    def opening(self, boot: BootKey) -> Opening:
        return Opening(boot, self._first_records(2 * OPENING_FRAMES))

    def _first_records(self, count: int | None) -> Iterator[LogRecord]:
        with closing(self.read(False)) as items:
            batches = (item for item in items if isinstance(item, list))
            yield from islice(chain.from_iterable(batches), count)

    def is_same_run(self, other: "Log") -> bool:
        boot = self.boot
        if boot is None or boot != other.boot or max(self.serial, other.serial) >= OPENING_FRAMES:
            return True
        return self.opening(boot).agrees_with(other.opening(boot))

    def comes_before(self, other: "Log") -> bool:
        """Whether it heard the other's first dealer, and began earlier."""
        if self.boot is None or other.boot is None:
            return False
        if self.boot == other.boot:
            return self.serial < other.serial and self.is_same_run(other)
        began_before = self.boot[0] == other.boot[0] and 0 < other.ms - self.ms < SAME_EVENING_MS
        return began_before and other.boot in self.boots


class _Source:
    """An open log. `waiting` runs as far as its next frame from a dealer, which is at `place`."""

    def __init__(self, log: Log, items: Iterator[Item]) -> None:
        self.log = log
        self.waiting: deque[LogRecord | LogStart] = deque()
        self.place: tuple[BootKey, int] | None = None
        self.ms = 0
        self.offset: int | None = None  # from its clock to that of the merged log
        self.is_wild = False  # its serial has jumped further than the time allows
        self._items: Iterator[LogRecord | LogStart] = chain.from_iterable(
            item if isinstance(item, list) else [item] for item in items
        )
        self.fill()

    def fill(self) -> None:
        before, before_ms, self.place = self.place, self.ms, None
        for item in self._items:
            self.waiting.append(item)
            if isinstance(item, LogRecord):
                self.place, self.ms = place_of(item), item.ms
            if self.place or len(self.waiting) >= LOOK_AHEAD:
                break
        most = LOOK_AHEAD + MOST_FRAMES_A_MS * (self.ms - before_ms)
        now = self.place
        self.is_wild = bool(before and now and before[0] == now[0] and now[1] - before[1] > most)

    def is_before(self, other: "_Source") -> bool:
        """What cannot be put in order goes first, so that it holds up nothing."""
        if not self.place or self.is_wild or not other.place or other.is_wild:
            return not self.place or self.is_wild
        if self.place[0] == other.place[0]:
            return self.place[1] < other.place[1]
        return self.ms + (self.offset or 0) < other.ms + (other.offset or 0)


class _Merge:
    def __init__(self, first: Log, pending: list[Log], report: Report) -> None:
        self._pending, self._report = pending, report
        self._first = first
        self._sources: list[_Source] = []
        self._starts: dict[BootKey | None, list[Log]] = {}
        for log in sorted(pending, key=lambda log: log.serial):
            self._starts.setdefault(log.boot, []).append(log)
        self._recent: dict[bytes, tuple[_Source, int]] = {}
        self._last: tuple[_Source, tuple[BootKey, int] | None] | None = None
        self._names = [first.name]
        self._counts: Counter[str] = Counter()
        self._ms = 0

    def items(self) -> Iterator[Item]:
        items = self._first.read(True)
        for item in items:  # in whole batches, until another log may begin
            if isinstance(item, list) and self._pending and self._reaches_another(item):
                self._sources = [_Source(self._first, chain([item], items))]
                self._sources[0].offset = 0
                break
            yield item
        while sources := [each for each in self._sources if each.waiting]:
            self._sources, source = sources, sources[0]
            for other in sources[1:]:
                source = other if other.is_before(source) else source
            if not self._open_others(source):
                yield from self._take(source)
        if len(self._names) > 1:
            self._tell()

    def _reaches_another(self, batch: list[LogRecord]) -> bool:
        sessions = {(record.table, record.frame[SESSION_AT:SERIAL_AT]) for record in batch}
        if sessions.isdisjoint(self._starts):
            return False
        return any(self._due(*place) for place in map(place_of, batch) if place)

    def _due(self, boot: BootKey, serial: int) -> list[Log]:
        """They are kept in order of serial."""
        return [log for log in self._starts.get(boot, ())[:1] if log.serial <= serial]

    def _open_others(self, source: _Source) -> bool:
        """Those that begin at or before the frame that is about to be taken."""
        if not source.place or source.is_wild or len(self._sources) >= MOST_OPEN:
            return False
        boot, serial = source.place
        due = self._due(boot, serial)
        for log in due:
            self._starts[boot].remove(log)
            if log.is_same_run(source.log):
                self._pending.remove(log)
                past_its_header = islice(log.read(True), 1, None)
                self._sources.append(_Source(log, past_its_header))
                self._names.append(log.name)
        return bool(due)

    def _take(self, source: _Source) -> Iterator[Item]:
        if source.offset is None:
            source.offset = (self._ms or self._sources[0].ms) - source.ms
        for item in source.waiting:
            if isinstance(item, LogStart):
                self._ms = 0
                yield item
            elif record := self._new_record(source, item):
                yield [record]
        source.waiting.clear()
        source.fill()

    def _new_record(self, source: _Source, record: LogRecord) -> LogRecord | None:
        place = place_of(record)
        holder, ms = self._recent.get(record.frame, (source, 0))
        if holder is not source:
            self._counts["both"] += 1
            if place and source is not self._sources[0]:
                source.offset = ms - record.ms
            return None
        if place:
            last, self._last = self._last, (source, place)
            if last and last[0] is not source and last[1] == place:
                self._counts["differ"] += 1
            elif source is not self._sources[0]:
                self._counts["filled"] += 1
        self._ms = max(self._ms, record.ms + (source.offset or 0))
        self._recent[record.frame] = source, self._ms
        if len(self._recent) > RECENT_FRAMES:
            self._recent = dict(islice(self._recent.items(), RECENT_FRAMES // 2, None))
        return record._replace(ms=self._ms)

    def _tell(self) -> None:
        first, second, *more = self._names
        names = f"{first}, {second} and {len(more)} more" if more else f"{first} and {second}"
        both, filled, differ = (self._counts[each] for each in ("both", "filled", "differ"))
        counts = f"Repeated frames: {both:,}. Frames that filled a gap: {filled:,}."
        self._report(RepeatNote(f"{names} heard the same play, and were read as one. {counts}"))
        if differ:
            self._report(
                f"{names} disagree about what the dealer sent, in {differ:,} of its frames"
            )


def merged(logs: list[Log], report: Report) -> Iterator[Item]:
    """The logs in the order given, except where they heard the same dealer's boot."""
    pending = list(logs)
    while pending:
        first = pending[0]
        for _ in pending:
            earlier = [log for log in pending if log.comes_before(first)]
            if not earlier:
                break
            first = min(earlier, key=lambda log: log.ms)
        pending.remove(first)
        yield from _Merge(first, pending, report).items()
