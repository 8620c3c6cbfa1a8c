"""Keeps one table's topics up to date on a broker that may come and go. It never subscribes."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import aiomqtt

from gateway.log.format import to_json
from gateway.log.record import LogRecord
from gateway.loop import first_to_end
from gateway.mqtt.connection import Broker, BrokerAway, BrokerRefused, connect, retry_wait_s
from gateway.mqtt.outbox import Outbox
from gateway.mqtt.radio_topic import describe_frame
from gateway.mqtt.topics import EVENTS_IN_FLIGHT as EVENTS_IN_FLIGHT
from gateway.mqtt.topics import FRAMES_WAITING as FRAMES_WAITING
from gateway.mqtt.topics import STATE_EVERY_S as STATE_EVERY_S
from gateway.mqtt.topics import STATUS_EVERY_S as STATUS_EVERY_S
from gateway.mqtt.topics import status_topic, table_topic
from gateway.words import Json

_QUIET_CHECK_S = 0.5


class Source(Protocol):
    id: str
    table: int
    outbox: Outbox

    def state(self) -> Json: ...

    def status(self) -> Json: ...


class Publisher:
    def __init__(
        self, source: Source, broker: Broker, root: str, notify: Callable[[str], None]
    ) -> None:
        self.connected = False
        self._source = source
        self._broker = broker
        self._notify = notify
        self._table_topic = table_topic(root, source.table)
        self._status_topic = status_topic(root, source.id)
        # The same at each reconnection, so that the broker drops a dead connection at once.
        self._identifier = f"bittable{secrets.token_hex(6)}"
        self._frames: deque[LogRecord] = deque(maxlen=FRAMES_WAITING)
        self._news = asyncio.Event()
        self._change = asyncio.Event()
        self._finishing = asyncio.Event()
        self.tried = asyncio.Event()
        """Set once the first attempt to connect is over."""

    def wake(self, heard: LogRecord, changed: bool) -> None:
        if self.connected:
            self._frames.append(heard)
        self._news.set()
        if changed:
            self._change.set()

    def finish(self) -> None:
        """Have `run` deliver what is waiting, say goodbye and return."""
        self._finishing.set()
        self._news.set()

    async def run(self) -> None:
        """A refusal is an error at the first attempt, while someone is there to put it right."""
        failures, complaint = 0, ""
        while True:
            last_chance = self._finishing.is_set()
            try:
                await self._serve(announce=bool(complaint))
                return
            except (BrokerAway, BrokerRefused) as error:
                if isinstance(error, BrokerRefused) and not self.tried.is_set():
                    raise
                if self.connected:
                    failures, complaint = 0, ""
                if not complaint or (isinstance(error, BrokerRefused) and str(error) != complaint):
                    self._notify(f"{str(error).rstrip('.')}. Events will wait; still trying.")
                complaint = str(error)
            finally:
                self.connected = False
            self.tried.set()
            if last_chance:
                return
            await _wait(self._finishing, retry_wait_s(failures))
            failures += 1

    async def _serve(self, announce: bool) -> None:
        source = self._source
        gone = to_json({"gateway": source.id, "table": source.table, "online": False})
        will = aiomqtt.Will(self._status_topic, gone, qos=1, retain=True)
        async with connect(self._broker, identifier=self._identifier, will=will) as client:
            self.connected = True
            self.tried.set()
            if announce:
                self._notify(f"Connected to {self._broker}; {len(source.outbox)} events to send.")
            await first_to_end(
                self._send_news(client),
                self._send_states(client),
                self._send_statuses(client),
                until_dropped(client),
            )
            await self._retain(client, source.state() | {"heard": False})
            goodbye = to_json(source.status() | {"online": False})
            await client.publish(self._status_topic, goodbye, qos=1, retain=True)

    async def _send_news(self, client: aiomqtt.Client) -> None:
        outbox, topic = self._source.outbox, f"{self._table_topic}/event"
        while True:
            self._news.clear()
            if events := outbox.peek(EVENTS_IN_FLIGHT):
                # Tasks start in order, so the broker gets the events in order.
                await asyncio.gather(*(client.publish(topic, to_json(e), qos=1) for e in events))
                outbox.remove(len(events))
            for _ in range(len(self._frames)):
                payload = to_json(describe_frame(self._frames.popleft()))
                await client.publish(f"{self._table_topic}/radio", payload)
            if outbox or self._frames:
                await asyncio.sleep(0)
            elif self._finishing.is_set():
                return
            else:
                await self._news.wait()

    async def _send_states(self, client: aiomqtt.Client) -> None:
        sent = None
        while True:
            self._change.clear()
            state = self._source.state()
            if (timeless := state | {"time": None}) != sent:
                sent, began = timeless, time.monotonic()
                await self._retain(client, state)
                await asyncio.sleep(began + STATE_EVERY_S - time.monotonic())
            await _wait(self._change, _QUIET_CHECK_S)

    async def _retain(self, client: aiomqtt.Client, state: Json) -> None:
        await client.publish(f"{self._table_topic}/state", to_json(state), qos=1, retain=True)

    async def _send_statuses(self, client: aiomqtt.Client) -> None:
        while True:
            status = to_json(self._source.status())
            await client.publish(self._status_topic, status, qos=1, retain=True)
            await asyncio.sleep(STATUS_EVERY_S)


async def until_dropped(client: aiomqtt.Client) -> None:
    """aiomqtt reports a lost connection only here. Anything that arrives is thrown away."""
    async for _ in client.messages:
        pass


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
