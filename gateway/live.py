"""A running gateway: it adds a clock, a radio log and a broker to the core."""

import asyncio
import hashlib
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import (
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
    closing,
    suppress,
)
from pathlib import Path

from gateway.core import GatewayCore
from gateway.log.journal import History, Journal, can_be_journal
from gateway.log.record import Clock, LogRecord, iso_time
from gateway.log.writer import LogWriter
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker
from gateway.mqtt.embedded import EmbeddedBroker, embedded_broker
from gateway.mqtt.home_assistant import HomeAssistant
from gateway.mqtt.outbox import Outbox
from gateway.mqtt.publisher import Publisher
from gateway.mqtt.topics import LIVE_PREFIX, check_site
from gateway.mqtt.transport import Transport
from gateway.play_log import keep_catching_up, open_play_log, trouble_of
from gateway.recovery import recover
from gateway.upkeep import Upkeep
from gateway.words import Event, Json, Report

GOODBYE_S = 5
_CLOCK_SLACK_MS = 60_000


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
        notify: Report,
        core: GatewayCore | None = None,
        home_assistant: bool = False,
    ) -> None:
        """Whoever gives a `core` feeds it, and hands each outcome to `pass_on`."""
        self.id = gateway_id(table)
        self.table = table
        self.broker = broker
        self.log = log
        self.clock = clock
        self.core = core or GatewayCore(table, key, clock())
        self.core.write_ahead = log.write
        self.view = self.core.view
        self.outbox = Outbox(log)
        root = f"{LIVE_PREFIX}/{site}"
        self.publisher = Publisher(root, self.outbox, lambda: [self.state()], self.status)
        if home_assistant:
            self.publisher.home_assistant = HomeAssistant(root, site, table, self.id)
        if isinstance(broker, EmbeddedBroker):
            self.publisher.has_readers = broker.has_readers
        self._news = self.core.news
        self.transport = Transport(self.publisher, broker, notify)
        self.on_events: Callable[[], None] = lambda: None

    @property
    def is_recovering(self) -> bool:
        """While it is, new frames wait their turn in the journal."""
        return self.publisher.is_recovering

    def receive_frame(self, frame: bytes, rssi: int, bridge_us: int | None = None) -> None:
        """Call it on the event loop. It raises UserError if the log cannot be written."""
        if self.is_recovering:
            self.pass_on(self.core.log_frame(frame, rssi, self.clock(), bridge_us), [])
        else:
            self.pass_on(*self.core.receive_frame(frame, rssi, self.clock(), bridge_us))

    def pass_on(self, record: LogRecord, events: list[Event]) -> None:
        """Publishes what the core has just made of a frame, which is in the log by now."""
        if events or self.is_recovering:
            self.log.flush()
            self.on_events()
        if not self.is_recovering:
            self.outbox.add(self.view, events, record.ms)
        before, self._news = self._news, self.core.news
        if self.publisher.add(record, is_news=self._news != before or bool(events)):
            self.transport.news.set()

    def state(self) -> Json:
        return self.core.state(self.clock(), self.id)

    def status(self) -> Json:
        return self.core.status(self.clock(), self.id, len(self.outbox))

    @property
    def log_trouble(self) -> str:
        """For the console. It is empty while the disk has the whole log."""
        return trouble_of(self.log)

    def unwritten_log(self) -> bytes:
        """A radio log of the frames that are not on the disk. It follows on from those that are."""
        self.log.flush()
        return self.log.header + b"".join(self.log.unwritten.frames())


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
    notify: Report = lambda message: None,
    core: GatewayCore | None = None,
    home_assistant: bool = False,
    keep_days: int | None = None,
    waits_for_broker: bool = True,
) -> AsyncIterator[Gateway]:
    """With no `broker` it starts its own; with no `log` it writes dated files in radio-logs/.

    A `core` is that of `play`, and gets the log that `open_play_log` describes.
    """
    check_site(site)
    async with AsyncExitStack() as stack:
        opened: AbstractContextManager[LogWriter]
        if core:  # the built-in broker's subscribers end with the run, so it needs no journal
            clock = clock or Clock()
            opened = open_play_log(log, site, table, clock(), source, bool(broker), notify)
        elif can_be_journal(log):
            history = stack.enter_context(closing(History(log, site, table)))
            if not history.is_first:
                notify(f"Another gateway logs this table here, so this journal is {history.name}.")
            clock = clock or _clock_after(history, notify)
            opened = Journal(history, clock(), source)
        else:
            clock = clock or Clock()
            opened = LogWriter(log, table, clock(), source)
        writer = stack.enter_context(opened)
        broker = broker or await stack.enter_async_context(embedded_broker())
        gateway = Gateway(table, broker, site, writer, key, clock, notify, core, home_assistant)
        jobs = [gateway.transport.run(), *([keep_catching_up(writer, notify)] if core else [])]
        if isinstance(writer, Journal):
            gateway.publisher.is_recovering = bool(writer.history.parts)
            jobs.append(_keep_journal(gateway, writer, keep_days, notify))
        publishing = asyncio.create_task(first_to_end(*jobs))
        stack.push_async_callback(_finish, gateway, publishing, notify)
        if waits_for_broker:
            tried = asyncio.create_task(gateway.transport.tried.wait())
            stack.callback(tried.cancel)
            await asyncio.wait((publishing, tried), return_when=asyncio.FIRST_COMPLETED)
            if publishing.done():
                publishing.result()
        owner = asyncio.current_task()

        def stop_owner(_: object) -> None:  # for an error, which `_finish` raises
            if owner:
                owner.cancel()

        publishing.add_done_callback(stop_owner)
        stack.callback(publishing.remove_done_callback, stop_owner)
        yield gateway


def _clock_after(history: History, notify: Report) -> Clock:
    """A Raspberry Pi has no clock of its own, so after a power cut it starts in the past."""
    if Clock()() < history.latest_ms - _CLOCK_SLACK_MS:
        notify(
            f"This computer's clock is behind the log, so times go on from the log's last, "
            f"{iso_time(history.latest_ms)}. If it is the log that is wrong, use another folder."
        )
    return Clock(not_before_ms=history.latest_ms + 1)


async def _keep_journal(
    gateway: Gateway, journal: Journal, keep_days: int | None, notify: Report
) -> None:
    clock, outbox, assistant = gateway.clock, gateway.outbox, gateway.publisher.home_assistant
    if gateway.is_recovering:
        backlog = await asyncio.to_thread(journal.history.backlog, clock())
        passed = assistant.note if assistant else lambda events: None
        for _ in recover(journal, backlog, gateway.core, outbox, clock(), passed):
            await asyncio.sleep(0)
        gateway.publisher.is_recovering = False
        gateway.transport.news.set()
        if (earlier := len(outbox) - gateway.core.counts["events"]) > 0:
            notify(f"{earlier} events from the last run are still to be sent.")
    upkeep = Upkeep(journal, clock, keep_days, notify)

    def keep_acknowledgement() -> None:
        journal.note_acknowledged(clock())
        upkeep.sync_soon()

    journal.cursor = lambda: outbox.cursor
    gateway.on_events, gateway.publisher.on_acknowledged = upkeep.sync_soon, keep_acknowledgement
    keep_acknowledgement()
    await upkeep.run()


async def _finish(gateway: Gateway, publishing: asyncio.Task[None], notify: Report) -> None:
    gateway.transport.finish()
    with suppress(TimeoutError):
        await asyncio.wait_for(publishing, GOODBYE_S)
    cure = f"bittable replay {' '.join(map(str, gateway.log.paths))} --json"
    if isinstance(gateway.log, Journal):
        cure = f"the next run with the folder {gateway.log.history.folder} sends them."
    if gateway.is_recovering:
        notify(f"The journal was still being read. If it holds unsent events, {cure}")
    elif waiting := len(gateway.outbox):
        notify(f"{waiting} events never reached the broker. They are in the log: {cure}")
