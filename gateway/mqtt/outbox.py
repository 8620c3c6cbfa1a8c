"""Events on their way to the broker: a bounded queue, with the radio log behind it.

When the queue is full, the outbox keeps a copy of the table view and its place in the log, and
only counts what follows. Events depend on frames alone, so that copy can make them again later.
"""

from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import islice

from gateway.log.record import LogRecord, iso_time
from gateway.log.writer import Cursor, LogWriter, Position
from gateway.view.table import TableView
from gateway.words import Event

EVENTS_IN_MEMORY = 2000
_FRAMES_AT_A_TIME = 200  # so that catching up never holds up the serial line


@dataclass
class _Reading:
    view: TableView
    records: Iterator[tuple[Position, LogRecord]]
    position: Position


class Outbox:
    def __init__(self, log: LogWriter, limit: int = EVENTS_IN_MEMORY) -> None:
        self._log = log
        self._limit = limit
        self._queue: deque[tuple[Event, Cursor]] = deque()
        self._behind: _Reading | None = None
        self._in_log = 0
        self._ms = 0

    def __len__(self) -> int:
        return len(self._queue) + self._in_log

    @property
    def cursor(self) -> Cursor:
        """Where the events that have not been removed begin."""
        if self._queue:
            return self._queue[0][1]
        return Cursor(
            self._behind.position if self._behind and self._in_log else self._log.position
        )

    def add(
        self, view: TableView, events: list[Event], ms: int, after: Position | None = None
    ) -> None:
        """The events of the frame that `view` has just taken, whose line ends at `after`.

        By default, that is the end of the log.
        """
        self._ms = ms
        if self._behind:
            self._in_log += len(events)
        elif events:
            after = after or self._log.position
            self._enqueue(events, after)
            if len(self._queue) >= self._limit:
                self._behind = _Reading(deepcopy(view), self._log.records_from(after), after)

    def add_gap(self, view: TableView, count: int | None, ms: int, cursor: Cursor) -> None:
        """Before all else, for the events from `cursor` on that will never be sent."""
        self._queue.appendleft((_gap(view, count, ms), cursor))

    def peek(self, most: int) -> list[Event]:
        """The oldest events, which stay until `remove`. May be empty while it searches the log."""
        if self._behind and len(self._queue) < min(most, self._limit):
            self._refill(self._behind)
        return [event for event, _ in islice(self._queue, most)]

    def remove(self, count: int) -> None:
        for _ in range(count):
            self._queue.popleft()

    def _enqueue(self, events: list[Event], after: Position) -> None:
        self._queue += ((event, Cursor(after, len(events) - at)) for at, event in enumerate(events))

    def _refill(self, reading: _Reading) -> None:
        for _ in range(_FRAMES_AT_A_TIME):
            try:
                found = next(reading.records) if self._in_log > 0 else None
            except (StopIteration, OSError, ValueError):  # someone has moved or edited the log
                gap = _gap(reading.view, self._in_log, self._ms)
                self._queue.append((gap, Cursor(reading.position)))
                found = None
            if found is None:
                self._behind, self._in_log = None, 0
                return
            reading.position, heard = found
            if heard.rewound:
                reading.view = TableView(heard.table)
            events = reading.view.receive_frame(heard.frame, heard.ms, heard.forged)
            self._enqueue(events, reading.position)
            self._in_log = max(self._in_log - len(events), 0)


def _gap(view: TableView, count: int | None, ms: int) -> Event:
    return {
        "type": "gap",
        "id": f"t{view.table}-gap-events-{ms}",
        "time": iso_time(ms),
        "table": view.table,
        "session": view.follower.boot.number if view.follower.boot else None,
        "missed": "events",
        "count": count,
    }
