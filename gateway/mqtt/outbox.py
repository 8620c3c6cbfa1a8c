"""Events on their way to the broker: a bounded queue, with the radio log behind it.

When the queue is full, the outbox keeps a copy of the table view and its place in the log, and
only counts what follows. Events depend on frames alone, so that copy can make them again later.
"""

from collections import deque
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice

from gateway.log.record import LogRecord, iso_time
from gateway.log.writer import LogWriter
from gateway.view.table import TableView
from gateway.words import Event

EVENTS_IN_MEMORY = 2000
_FRAMES_AT_A_TIME = 200  # so that catching up never holds up the serial line


class Outbox:
    def __init__(self, view: TableView, log: LogWriter, limit: int = EVENTS_IN_MEMORY) -> None:
        self._view = view
        self._log = log
        self._limit = limit
        self._queue: deque[Event] = deque()
        self._behind: tuple[TableView, Iterator[LogRecord]] | None = None
        self._in_log = 0
        self._ms = 0

    def __len__(self) -> int:
        return len(self._queue) + self._in_log

    def add(self, events: list[Event], ms: int) -> None:
        """The events of the frame that the view and the log have just taken."""
        self._ms = ms
        if self._behind:
            self._in_log += len(events)
            return
        self._queue += events
        if len(self._queue) >= self._limit:
            self._behind = deepcopy(self._view), self._log.read_from(self._log.position)

    def peek(self, most: int) -> list[Event]:
        """The oldest events, which stay until `remove`. May be empty while it searches the log."""
        if self._behind and len(self._queue) < min(most, self._limit):
            self._refill(*self._behind)
        return list(islice(self._queue, most))

    def remove(self, count: int) -> None:
        for _ in range(count):
            self._queue.popleft()

    def _refill(self, view: TableView, frames: Iterator[LogRecord]) -> None:
        for _ in range(_FRAMES_AT_A_TIME):
            try:
                heard = next(frames) if self._in_log > 0 else None
            except (StopIteration, OSError, ValueError):  # someone has moved or edited the log
                self._queue.append(self._gap())
                heard = None
            if heard is None:
                self._behind, self._in_log = None, 0
                return
            events = view.receive_frame(heard.frame, heard.ms, heard.forged)
            self._queue += events
            self._in_log -= len(events)

    def _gap(self) -> Event:
        table, boot = self._view.table, self._view.follower.boot
        return {
            "type": "gap",
            "id": f"t{table}-gap-events-{self._ms}",
            "time": iso_time(self._ms),
            "table": table,
            "session": boot.number if boot else None,
            "missed": "events",
            "count": self._in_log,
        }
