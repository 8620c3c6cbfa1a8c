"""Plays a log to a broker, on the topics of a live table but under the replay prefix."""

import asyncio
import time
from collections.abc import Iterable

from gateway.errors import UserError
from gateway.mqtt.connection import Broker, connect
from gateway.mqtt.payloads import Message, refusal_note
from gateway.mqtt.publisher import Publisher
from gateway.mqtt.topics import REPLAY_PREFIX
from gateway.mqtt.transport import deliver
from gateway.pacing import Pacer
from gateway.view.table import Step, TableView
from gateway.words import Event

REPLAY_ID = "replay"


class _FrameEvents:
    """Of one frame. A replay goes no further until the broker has them."""

    def __init__(self) -> None:
        self.events: list[Event] = []

    def __len__(self) -> int:
        return len(self.events)

    def peek(self, most: int) -> list[Event]:
        return self.events[:most]

    def remove(self, count: int) -> None:
        self.events = self.events[count:]


async def publish_replay(steps: Iterable[Step], pacer: Pacer, broker: Broker, site: str) -> None:
    latest: dict[int, tuple[TableView, int]] = {}  # by table, with its last frame's time
    waiting = _FrameEvents()
    publisher = Publisher(
        f"{REPLAY_PREFIX}/{site}",
        waiting,
        lambda: [view.state(ms, REPLAY_ID) for view, ms in latest.values()],
        lambda: {"gateway": REPLAY_ID, "online": True},
    )

    async def send(batch: list[Message]) -> None:
        await deliver(client, publisher, batch)
        for topic, reason in publisher.refused.items():
            raise UserError(f"{broker} {refusal_note(topic, reason)}")

    async with connect(broker, publisher.identifier, publisher.will) as client:
        publisher.connect(client.limits)
        began = time.monotonic()
        for heard, view, events in steps:
            if (wait_s := began + pacer.due(heard.ms, bool(events)) - time.monotonic()) > 0:
                await asyncio.wait([client.closed], timeout=wait_s)
            latest[heard.table], waiting.events = (view, heard.ms), events
            publisher.add(heard)
            while publisher.has_news(now := time.monotonic()):
                await send(publisher.take(now))
        await send(publisher.goodbye(time.monotonic()))
