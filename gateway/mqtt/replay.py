"""Plays a log to a broker, on the topics of a live table but under the replay prefix."""

import asyncio
import time
from collections.abc import Iterable, Iterator

import aiomqtt

from gateway.log.format import to_json
from gateway.loop import first_to_end
from gateway.mqtt.connection import REPLAY_PREFIX, Broker, connect
from gateway.mqtt.publisher import STATE_EVERY_S, until_dropped
from gateway.mqtt.radio_topic import describe_frame
from gateway.pacing import Pacer, Step
from gateway.view.table import TableView

REPLAY_ID = "replay"


async def publish_replay(steps: Iterable[Step], pacer: Pacer, broker: Broker, site: str) -> None:
    root = f"{REPLAY_PREFIX}/{site}"
    topic = f"{root}/gateway/{REPLAY_ID}/status"
    online, gone = (to_json({"gateway": REPLAY_ID, "online": on}) for on in (True, False))
    async with connect(broker, will=aiomqtt.Will(topic, gone, qos=1, retain=True)) as client:
        await client.publish(topic, online, qos=1, retain=True)
        try:
            await first_to_end(
                _Replay(client, root).play(iter(steps), pacer), until_dropped(client)
            )
        finally:
            await client.publish(topic, gone, qos=1, retain=True, timeout=1)


class _Replay:
    def __init__(self, client: aiomqtt.Client, root: str) -> None:
        self._client = client
        self._root = root
        self._latest: dict[int, tuple[TableView, int]] = {}  # by table, with its last frame's time
        self._changed: set[int] = set()

    async def play(self, steps: Iterator[Step], pacer: Pacer) -> None:
        began = states_at = time.monotonic()
        for heard, view, events in steps:
            await asyncio.sleep(began + pacer.due(heard.ms, bool(events)) - time.monotonic())
            topic = f"{self._root}/table/{heard.table}"
            for event in events:
                await self._client.publish(f"{topic}/event", to_json(event), qos=1)
            await self._client.publish(f"{topic}/radio", to_json(describe_frame(heard)))
            self._latest[heard.table] = view, heard.ms
            self._changed.add(heard.table)
            if time.monotonic() >= states_at:
                states_at = time.monotonic() + STATE_EVERY_S
                while self._changed:
                    await self._retain(self._changed.pop(), over=False)
        for table in self._latest:
            await self._retain(table, over=True)

    async def _retain(self, table: int, over: bool) -> None:
        view, ms = self._latest[table]
        state = view.state(ms, REPLAY_ID)
        payload = to_json(state | {"heard": False} if over else state)
        await self._client.publish(f"{self._root}/table/{table}/state", payload, qos=1, retain=True)
