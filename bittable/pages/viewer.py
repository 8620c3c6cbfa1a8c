"""What waits to be sent to one page, so that a slow one holds no one up and fills no memory."""

import json
from collections import deque
from collections.abc import Callable
from enum import IntEnum

MAX_NEWS = 64  # messages waiting for one viewer; older ones are dropped
MAX_INCOMING_BYTES = 1024


class Visitor(IntEnum):
    """Each kind may do what those before it may."""

    ANYONE = 0
    """Sees seat numbers and play."""
    CLASS = 1
    """Also sees names and questions."""
    HOST = 2
    """Also runs the game."""


def encode(kind: str, **fields: object) -> bytes:
    """Done once for a message, however many will get it."""
    return json.dumps({"type": kind, **fields}, separators=(",", ":")).encode()


class Viewer:
    """One open page. Its transport sets `on_waiting`, and calls `take`."""

    most_incoming_bytes = MAX_INCOMING_BYTES

    def __init__(self) -> None:
        self.on_waiting: Callable[[], None] = lambda: None
        self._latest: dict[str, bytes] = {}
        self._news: deque[bytes] = deque(maxlen=MAX_NEWS)

    def receive_text(self, text: str) -> None:
        """From its page. One that only watches has no say."""

    def show(self, subject: str, message: bytes) -> None:
        """Replaces any unsent message on that subject."""
        self._latest[subject] = message
        self.on_waiting()

    def tell(self, message: bytes) -> None:
        self._news.append(message)
        self.on_waiting()

    def take(self) -> bytes:
        """Everything that is waiting, a message a line. Empty if nothing is."""
        batch = b"\n".join([*self._latest.values(), *self._news])
        self._latest.clear()
        self._news.clear()
        return batch
