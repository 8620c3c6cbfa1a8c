"""The spectator page, fed from a broker by the app's MQTT client."""

from collections.abc import Callable

from bittable.app.worker.activity import Activity, Post
from bittable.pages.watch.registry import TOPICS


class Spectator(Activity):
    tick_ms = 100

    def __init__(self, post: Post, clock: Callable[[], int]) -> None:
        super().__init__(post, clock)
        self.calls |= {
            "topics": lambda: TOPICS,
            "broker_state": self.registry.set_connected,
            "broker_messages": self._receive_messages,
        }

    def tick(self) -> None:
        self.registry.tick(self.clock() / 1000)
        super().tick()

    def _receive_messages(self, messages: list[list[str]]) -> None:
        for topic, payload in messages:
            self.registry.on_mqtt_message(topic, payload.encode(), self.clock() / 1000)
