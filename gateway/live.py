"""A running gateway: each frame goes to the radio log, then the table view, then the broker."""

import asyncio
import hashlib
import socket
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from gateway.log.record import Clock, LogRecord, iso_time
from gateway.log.writer import LogWriter
from gateway.mqtt.connection import LIVE_PREFIX, Broker, check_site
from gateway.mqtt.embedded import embedded_broker
from gateway.mqtt.outbox import Outbox
from gateway.mqtt.publisher import Publisher
from gateway.view.forgery import is_forged
from gateway.view.table import TableView
from gateway.words import Event, Json

GOODBYE_S = 5
COUNTERS = (
    "frames", "events", "missed", "stale", "foreign", "malformed", "other_version",
    "other_dealer", "forged", "lines_damaged", "lines_lost",
)  # fmt: skip


def gateway_id(table: int) -> str:
    """The same at each start, without giving away the computer's name."""
    return f"{hashlib.sha256(socket.gethostname().encode()).hexdigest()[:6]}-{table}"


class Gateway:
    def __init__(
        self,
        table: int,
        broker: Broker,
        site: str,
        log: LogWriter,
        key: bytes,
        clock: Callable[[], int],
        notify: Callable[[str], None],
    ) -> None:
        self.id = gateway_id(table)
        self.table = table
        self.broker = broker
        self.site = site
        self.log = log
        self.clock = clock
        self.view = TableView(table, key)
        self.outbox = Outbox(self.view, log)
        self.counts: Counter[str] = Counter()
        self.bridge_connected = True
        self.rssi: int | None = None
        self.publisher = Publisher(self, broker, f"{LIVE_PREFIX}/{site}", notify)
        self._key = key
        self._started = clock()

    def receive_frame(self, frame: bytes, rssi: int, bridge_us: int | None = None) -> list[Event]:
        """Call it on the event loop. It raises UserError if the log cannot be written."""
        ms = self.clock()
        heard = LogRecord(ms, self.table, frame, rssi, bridge_us, is_forged(frame, self._key))
        self.log.write(heard)
        changes = self.view.changes
        events = self.view.receive_frame(frame, ms, heard.forged)
        self.outbox.add(events, ms)
        self.counts["frames"] += 1
        self.counts["events"] += len(events)
        self.rssi = rssi
        self.publisher.wake(heard, self.view.changes != changes)
        return events

    def state(self) -> Json:
        return self.view.state(self.clock(), self.id)

    def status(self) -> Json:
        counts = self.counts + self.view.follower.counts
        return {
            "gateway": self.id,
            "table": self.table,
            "online": True,
            "time": iso_time(self.clock()),
            "started": iso_time(self._started),
            "bridge": self.bridge_connected,
            "waiting": len(self.outbox),
            "counters": {name: counts[name] for name in COUNTERS},
        }


@asynccontextmanager
async def open_gateway(
    *,
    table: int = 1,
    broker: Broker | None = None,
    site: str = "local",
    log: Path | None = None,
    key: bytes = b"",
    source: str = "bridge",
    clock: Callable[[], int] | None = None,
    notify: Callable[[str], None] = lambda message: None,
) -> AsyncIterator[Gateway]:
    """With no `broker` it starts its own; with no `log` it writes dated files in radio-logs/."""
    check_site(site)
    clock = clock or Clock()
    async with AsyncExitStack() as stack:
        broker = broker or await stack.enter_async_context(embedded_broker())
        writer = stack.enter_context(LogWriter(log, table, clock(), source))
        gateway = Gateway(table, broker, site, writer, key, clock, notify)
        publishing = asyncio.create_task(gateway.publisher.run())
        stack.push_async_callback(_finish, gateway, publishing, notify)
        tried = asyncio.create_task(gateway.publisher.tried.wait())
        stack.callback(tried.cancel)
        await asyncio.wait((publishing, tried), return_when=asyncio.FIRST_COMPLETED)
        if publishing.done():
            publishing.result()
        owner = asyncio.current_task()

        def stop_owner(_: object) -> None:  # only a bug ends publishing; `_finish` raises it
            if owner:
                owner.cancel()

        publishing.add_done_callback(stop_owner)
        stack.callback(publishing.remove_done_callback, stop_owner)
        yield gateway


async def _finish(
    gateway: Gateway, publishing: asyncio.Task[None], notify: Callable[[str], None]
) -> None:
    gateway.publisher.finish()
    with suppress(TimeoutError):
        await asyncio.wait_for(publishing, GOODBYE_S)
    if gateway.outbox:
        notify(
            f"{len(gateway.outbox)} events never reached the broker. They are in the log: "
            f"bittable replay {' '.join(map(str, gateway.log.paths))} --json"
        )
