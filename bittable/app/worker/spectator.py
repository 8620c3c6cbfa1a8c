"""The spectator page, fed from a broker by the app's MQTT client."""

from collections.abc import Callable

from bittable.app.worker.activity import Activity, Post
from bittable.app.worker.pages import Pages
from bittable.classroom.names import Names
from bittable.pages.watch.registry import TOPICS, TableRegistry


class Spectator(Activity):
    tick_ms = 100

    def __init__(self, post: Post, clock: Callable[[], int]) -> None:
        self._clock = clock
        self._registry = TableRegistry(Names())
        super().__init__(Pages(self._registry, {}), post)
        self.calls |= {
            "topics": lambda: TOPICS,
            "broker_state": self._registry.set_connected,
            "broker_messages": self._receive_messages,
        }

    def tick(self) -> None:
        self._registry.tick(self._clock() / 1000)
        super().tick()

    def _receive_messages(self, messages: list[list[str]]) -> None:
        for topic, payload in messages:
            self._registry.on_mqtt_message(topic, payload.encode(), self._clock() / 1000)
