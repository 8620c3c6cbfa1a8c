"""A running gateway: the core, with a clock, a radio log and a broker round it."""

import asyncio
import hashlib
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from gateway.core import GatewayCore
from gateway.log.record import Clock, LogRecord
from gateway.log.writer import LogWriter
from gateway.mqtt.connection import LIVE_PREFIX, Broker, check_site
from gateway.mqtt.embedded import embedded_broker
from gateway.mqtt.outbox import Outbox
from gateway.mqtt.publisher import Publisher
from gateway.words import Event, Json

GOODBYE_S = 5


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
        core: GatewayCore | None = None,
    ) -> None:
        """Whoever gives a `core` feeds it, and hands each outcome to `pass_on`."""
        self.id = gateway_id(table)
        self.table = table
        self.broker = broker
        self.site = site
        self.log = log
        self.clock = clock
        self.core = core or GatewayCore(table, key, clock())
        self.view = self.core.view
        self.counts = self.core.counts
        self.outbox = Outbox(self.view, log)
        self.publisher = Publisher(self, broker, f"{LIVE_PREFIX}/{site}", notify)
        self._changes = self.view.changes

    @property
    def rssi(self) -> int | None:
        return self.core.rssi

    @property
    def bridge_connected(self) -> bool:
        return self.core.bridge_connected

    @bridge_connected.setter
    def bridge_connected(self, connected: bool) -> None:
        self.core.bridge_connected = connected

    def receive_frame(self, frame: bytes, rssi: int, bridge_us: int | None = None) -> list[Event]:
        """Call it on the event loop. It raises UserError if the log cannot be written."""
        record, events = self.core.receive_frame(frame, rssi, self.clock(), bridge_us)
        self.pass_on(record, events)
        return events

    def pass_on(self, record: LogRecord, events: list[Event]) -> None:
        """Logs and publishes what the core has just made of a frame."""
        self.log.write(record)
        self.outbox.add(events, record.ms)
        self.publisher.wake(record, self.view.changes != self._changes)
        self._changes = self.view.changes

    def state(self) -> Json:
        return self.core.state(self.clock(), self.id)

    def status(self) -> Json:
        return self.core.status(self.clock(), self.id, len(self.outbox))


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
    core: GatewayCore | None = None,
) -> AsyncIterator[Gateway]:
    """With no `broker` it starts its own; with no `log` it writes dated files in radio-logs/."""
    check_site(site)
    clock = clock or Clock()
    async with AsyncExitStack() as stack:
        broker = broker or await stack.enter_async_context(embedded_broker())
        writer = stack.enter_context(LogWriter(log, table, clock(), source))
        gateway = Gateway(table, broker, site, writer, key, clock, notify, core)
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
