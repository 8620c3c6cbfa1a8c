"""Drops the frames that an earlier log has already given, so that play counts once."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile, tee
from operator import itemgetter
from typing import Any, NamedTuple
from zlib import crc32

from gateway.advice import Remark
from gateway.log.record import LogRecord, starts_of
from gateway.recent import Recent
from gateway.words import LOCAL_SITE, Report
from protocol import frames
from protocol.frames import HEADER_SIZE, SERIAL_AT, SESSION_AT

OPENING_FRAMES = 1000  # of a boot; enough to tell apart two simulated games that had one seed
LONGEST_STEP = 256  # in serials, inside one range
RANGES_KEPT = 64  # for each boot
BOOTS_KEPT = 4096

_DEALER_STARTS = starts_of(frames.TABLE_FRAME, frames.RULES_FRAME, frames.SEAT_FRAME)
_SESSION_OF = itemgetter(slice(SESSION_AT, SERIAL_AT))

BootKey = tuple[int, bytes]  # a table's number, and a session


class LogStart(NamedTuple):
    """A header: the records after it may follow on from those before, or may not."""

    name: str
    site: str


class RepeatNote(Remark):
    """A report of frames that were read twice. Unlike any other, it tells of no damage."""


Item = list[LogRecord] | LogStart
"""Records go in batches, for speed."""


def place_of(record: LogRecord) -> tuple[BootKey, int] | None:
    """The boot and serial of a dealer's frame."""
    frame = record.frame
    if record.forged or frame[:SESSION_AT] not in _DEALER_STARTS:
        return None
    return (record.table, frame[SESSION_AT:SERIAL_AT]), int.from_bytes(frame[SERIAL_AT:HEADER_SIZE])


class Opening:
    """A checksum of each of a boot's first frames. A seed gives the same boot id every time."""

    def __init__(self, key: BootKey | None = None, records: Iterable[LogRecord] = ()) -> None:
        self._sums = array("I", bytes(4 * OPENING_FRAMES))
        for record in records:
            if (place := place_of(record)) and place[0] == key:
                self.add(place[1], record.frame)

    def add(self, serial: int, frame: bytes) -> None:
        if serial < OPENING_FRAMES:
            self._sums[serial] = crc32(frame)

    def agrees_with(self, other: "Opening") -> bool:
        """A few damaged frames make no difference."""
        both = [a == b for a, b in zip(self._sums, other._sums, strict=True) if a and b]
        return both.count(False) <= 1 + len(both) // 20


class _Heard:
    """The serials of one boot that have been passed on."""

    def __init__(self, site: str) -> None:
        self.site = site
        """Of the first log that had it."""
        self.opening: Opening | None = None
        self.earlier: list[tuple[int, int]] = []  # ranges, from logs that have ended
        self.is_compared = True
        self.is_repeating = False
        self.first = self.last = -LONGEST_STEP - 1  # the range that is growing
        self._ranges: list[tuple[int, int]] = []

    def start_range(self, serial: int) -> None:
        if self.first >= 0:
            self._ranges.append((self.first, self.last))
        if len(self._ranges) > RANGES_KEPT:
            self._ranges.remove(min(self._ranges, key=lambda each: each[1] - each[0]))
        self.first = self.last = serial

    def end_log(self) -> None:
        self.start_range(-LONGEST_STEP - 1)
        self.earlier = []
        for first, last in sorted(self._ranges):
            if self.earlier and first <= self.earlier[-1][1] + 1:
                first, before = self.earlier.pop()
                last = max(last, before)
            self.earlier.append((first, last))
        self._ranges = list(self.earlier)
        self.is_compared = self.is_repeating = False


class Repeats:
    """It also marks a record as `rewound`, and reports a time that runs backwards in one log."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._boots = Recent[BootKey, _Heard](BOOTS_KEPT)
        # By site and table: the last time, and its boot.
        self._reached: dict[tuple[str, int], tuple[int, _Heard]] = {}
        self._name = ""
        self._log_site = self._site = LOCAL_SITE  # as the header says, and as was last passed on
        self._counts: Counter[str] = Counter()
        self._items: Iterator[Item] = iter(())
        self._is_starting = False  # no dealer's frame of this log has been passed on
        self._ms = 0

    def once_each(self, items: Iterable[Item]) -> Iterator[LogRecord]:
        self._items = iter(items)
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[list[LogRecord]]:
        while item := next(self._items, None):
            if isinstance(item, LogStart):
                self._start(item.name)
                self._log_site = item.site
            elif self._carries_on(item):
                yield item
            else:
                yield [new for at in range(len(item)) if (new := self._unless_repeated(item, at))]
        self._start("")

    def _carries_on(self, batch: list[LogRecord]) -> bool:
        """Takes it whole if it is the usual thing: more of one boot, with new serials."""
        times, tables, heard = islice(zip(*batch, strict=True), 3)
        place = next(filter(None, map(place_of, reversed(batch))), None)
        if not place or self._is_starting or times[0] < self._ms or list(times) != sorted(times):
            return False
        (table, session), serial = place
        boot = self._boots.get((table, session))
        if not boot or boot.last < OPENING_FRAMES or not 0 < serial - boot.last <= LONGEST_STEP:
            return False
        if boot.earlier and boot.earlier[-1][1] >= boot.last or set(tables) != {table}:
            return False
        if set(map(_SESSION_OF, heard)) != {session}:
            return False
        boot.last, boot.is_repeating, self._ms = serial, False, times[-1]
        self._reached[boot.site, table] = self._ms, boot
        return True

    def _unless_repeated(self, batch: list[LogRecord], at: int) -> LogRecord | None:
        """A player's frame goes the way of its dealer's last."""
        record = batch[at]
        self._counts["early"] += record.ms < self._ms
        self._ms = record.ms
        boot = self._boots.get((record.table, record.frame[SESSION_AT:SERIAL_AT]))
        if place := place_of(record):
            key, serial = place
            is_other_run = False
            if boot and not boot.is_compared:
                boot.is_compared = True
                if boot.opening and serial < OPENING_FRAMES:
                    opening = Opening(key, chain(batch[at:], self._peek()))
                    is_other_run = not boot.opening.agrees_with(opening)
            if boot is None or is_other_run:
                boot = self._boots.keep(key, _Heard(self._log_site))
            boot.is_repeating = any(first <= serial <= last for first, last in boot.earlier)
            if not boot.is_repeating:
                if is_other_run or self._is_starting and self._goes_back(record, boot, serial):
                    record = record._replace(rewound=True)
                    self._counts["back"] += bool(boot.earlier)
                if boot.site != self._site:
                    record, self._site = record._replace(new_site=boot.site), boot.site
                self._is_starting = False
                self._note(record, boot, serial)
        if boot and boot.is_repeating:
            self._counts["repeated"] += 1
            return None
        return record

    def _peek(self) -> Iterator[LogRecord]:
        """Enough of what follows in this log to hold an opening."""
        self._items, ahead = tee(self._items)
        batches: Iterator[Any] = takewhile(lambda item: isinstance(item, list), ahead)
        return islice(chain.from_iterable(batches), 2 * OPENING_FRAMES)

    def _note(self, record: LogRecord, boot: _Heard, serial: int) -> None:
        if abs(serial - boot.last) > LONGEST_STEP + record.left_out:
            boot.start_range(serial)
        elif serial > boot.first:
            boot.last = serial
        if serial < OPENING_FRAMES:
            boot.opening = boot.opening or Opening()
            boot.opening.add(serial, record.frame)
        self._reached[boot.site, record.table] = record.ms, boot

    def _goes_back(self, record: LogRecord, boot: _Heard, serial: int) -> bool:
        """A dealer that is playing on has not, even if the computer's clock has."""
        ms, last_boot = self._reached.get((boot.site, record.table), (0, None))
        if boot is last_boot and boot.earlier:
            return serial < boot.earlier[-1][0] and record.ms < ms
        return record.ms < ms

    def _start(self, name: str) -> None:
        if repeated := self._counts.pop("repeated", 0):
            what = "frames of play that had already been read, which count once"
            self._report(RepeatNote(f"{self._name}: {what}: {repeated:,}"))
        if self._counts.pop("back", 0):
            self._report(
                f"{self._name} goes back to earlier play, so the results at the join may count "
                "twice. Give the logs as separate files."
            )
        if early := self._counts.pop("early", 0):
            what = "lines with an earlier time than the one before"
            self._report(Remark(f"{self._name}: {what}: {early:,}"))
        for boot in self._boots.values():
            if boot.is_compared:
                boot.end_log()
        self._name, self._is_starting, self._ms = name, True, 0
