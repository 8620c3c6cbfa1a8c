"""What a table has to publish, as docs/mqtt.md lays it out. The app's MQTT client sends it."""

import secrets
from collections import deque

from gateway.core import GatewayCore
from gateway.log.format import to_json
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter
from gateway.mqtt import topics
from gateway.mqtt.outbox import Outbox
from gateway.mqtt.radio_topic import describe_frame
from gateway.words import Event, Json


class Publishing:
    """One batch is on its way at a time. Events stay in the outbox until it is `delivered`."""

    def __init__(self, core: GatewayCore, log: LogWriter, site: str, name: str) -> None:
        self._core, self._name = core, f"{name}-{core.table}"
        root = f"{topics.LIVE_PREFIX}/{topics.check_site(site)}"
        self._table_topic = topics.table_topic(root, core.table)
        self._status_topic = topics.status_topic(root, self._name)
        self._outbox = Outbox(core.view, log)
        self._frames: deque[LogRecord] = deque(maxlen=topics.FRAMES_WAITING)
        self._is_connected = False
        self._events_on_way: int | None = None
        self._state: Json | None = None
        self._state_due = self._status_due = 0.0

    def connection(self) -> Json:
        """The client's identifier, and its will."""
        gone = {"gateway": self._name, "table": self._core.table, "online": False}
        will = _message(self._status_topic, gone, retain=True)
        return {"clientId": f"bittable{secrets.token_hex(6)}", "will": will}

    def set_connected(self, connected: bool) -> None:
        """A broker that has restarted may have lost what it retained."""
        self._is_connected = connected
        self._state, self._status_due = None, 0

    def add(self, record: LogRecord, events: list[Event]) -> None:
        self._outbox.add(events, record.ms)
        if self._is_connected:
            self._frames.append(record)

    def take(self, now: int) -> list[Json]:
        if not self._is_connected or self._events_on_way is not None:
            return []
        events = self._outbox.peek(topics.EVENTS_IN_FLIGHT)
        batch = [_message(f"{self._table_topic}/event", event) for event in events]
        while self._frames:
            frame = describe_frame(self._frames.popleft())
            batch.append(_message(f"{self._table_topic}/radio", frame, qos=0))
        if now >= self._state_due:
            self._state_due = now + 1000 * topics.STATE_EVERY_S
            state = self._core.state(now, self._name)
            if (timeless := state | {"time": None}) != self._state:
                self._state = timeless
                batch.append(_message(f"{self._table_topic}/state", state, retain=True))
        if now >= self._status_due:
            self._status_due = now + 1000 * topics.STATUS_EVERY_S
            batch.append(_message(self._status_topic, self._status(now), retain=True))
        if batch:
            self._events_on_way = len(events)
        return batch

    def delivered(self) -> None:
        self._outbox.remove(self._events_on_way or 0)
        self._events_on_way = None

    def goodbye(self, now: int) -> list[Json]:
        events = self._outbox.peek(len(self._outbox))[self._events_on_way :]
        state = self._core.state(now, self._name) | {"heard": False}
        return [
            *(_message(f"{self._table_topic}/event", event) for event in events),
            _message(f"{self._table_topic}/state", state, retain=True),
            _message(self._status_topic, self._status(now) | {"online": False}, retain=True),
        ]

    def _status(self, now: int) -> Json:
        return self._core.status(now, self._name, len(self._outbox))


def _message(topic: str, payload: Json, qos: int = 1, retain: bool = False) -> Json:
    return {"topic": topic, "payload": to_json(payload), "qos": qos, "retain": retain}
