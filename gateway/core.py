"""A gateway with no I/O: frames and their times go in; log records, events and state come out."""

from collections import Counter
from collections.abc import Callable

from gateway.log.idle import Routine
from gateway.log.record import LogRecord, iso_time
from gateway.view.forgery import is_forged
from gateway.view.table import TableView
from gateway.words import Event, Json

COUNTERS = (
    "frames", "events", "missed", "stale", "foreign", "malformed", "other_version",
    "other_dealer", "forged", "lines_damaged", "lines_lost",
)  # fmt: skip


class GatewayCore:
    """Times are in ms since 1970. `name` is the gateway's id, which only MQTT needs."""

    def __init__(self, table: int, key: bytes, started: int) -> None:
        self.table = table
        self.view = TableView(table, key)
        self.counts: Counter[str] = Counter()
        self.bridge_connected = True
        self.rssi: int | None = None
        self.started = started
        self.write_ahead: Callable[[LogRecord], None] = lambda record: None
        """Gets each frame before the view does. If it raises, the frame has changed nothing."""
        self.news = 0
        """Steps at each frame that is more than routine."""
        self._key, self._routine = key, Routine()

    def receive_frame(
        self, frame: bytes, rssi: int, ms: int, bridge_us: int | None = None
    ) -> tuple[LogRecord, list[Event]]:
        record = self.log_frame(frame, rssi, ms, bridge_us)
        events = self.view.receive_frame(frame, ms, record.forged)
        self.counts["events"] += len(events)
        self.news += self._routine.is_news(frame) or bool(events)
        return record, events

    def log_frame(self, frame: bytes, rssi: int, ms: int, bridge_us: int | None) -> LogRecord:
        """Alone, it is for a frame that the view will get later, from the log."""
        record = LogRecord(ms, self.table, frame, rssi, bridge_us, is_forged(frame, self._key))
        self.write_ahead(record)
        self.counts["frames"] += 1
        self.rssi = rssi
        return record

    def state(self, ms: int, name: str | None = None) -> Json:
        return self.view.state(ms, name)

    def status(self, ms: int, name: str, waiting: int) -> Json:
        """`waiting` is how many events have yet to reach the broker."""
        counts = self.counts + self.view.follower.counts
        return {
            "gateway": name,
            "table": self.table,
            "online": True,
            "time": iso_time(ms),
            "started": iso_time(self.started),
            "bridge": self.bridge_connected,
            "waiting": waiting,
            "counters": {counter: counts[counter] for counter in COUNTERS},
        }
