"""Joins the gateway's publisher to the page, whose MQTT client sends each batch."""

from collections.abc import Callable
from typing import Any

from gateway.core import GatewayCore
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter
from gateway.mqtt.outbox import Outbox
from gateway.mqtt.payloads import Limits
from gateway.mqtt.publisher import Publisher
from gateway.mqtt.topics import LIVE_PREFIX, check_site
from gateway.words import Event, Json


class Publishing:
    def __init__(
        self, core: GatewayCore, log: LogWriter, site: str, name: str, clock: Callable[[], int]
    ) -> None:
        name, outbox = f"{name}-{core.table}", Outbox(log)
        self._core, self._outbox, self._clock = core, outbox, clock
        self._publisher = Publisher(
            f"{LIVE_PREFIX}/{check_site(site)}",
            outbox,
            lambda: [core.state(clock(), name)],
            lambda: core.status(clock(), name, len(outbox)),
        )
        self.calls: dict[str, Callable[..., Any]] = {
            "broker_connection": self._connection,
            "broker_state": self._set_connected,
            "published": lambda count: self._publisher.answered([None] * count, clock() / 1000),
            "broker_goodbye": self._goodbye,
        }

    def add(self, record: LogRecord, events: list[Event]) -> None:
        self._outbox.add(self._core.view, events, record.ms)
        self._publisher.add(record)

    def take(self, now: int) -> list[Json]:
        return [message._asdict() for message in self._publisher.take(now / 1000)]

    def _connection(self) -> Json:
        return {"clientId": self._publisher.identifier, "will": self._publisher.will._asdict()}

    def _set_connected(self, connected: bool) -> None:
        self._publisher.connected = connected
        if connected:
            self._publisher.connect(Limits())  # by MQTT 3.1.1, a broker states none

    def _goodbye(self) -> list[Json]:
        """With the events that are waiting, since no journal will send them."""
        batch = self._publisher.goodbye(self._clock() / 1000, len(self._outbox))
        return [message._asdict() for message in batch]
