"""The open pages of one activity. It does for the app's frames what `web/sockets.py` does."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from typing import Any
from urllib.parse import parse_qs

from bittable.pages.viewer import Viewer, Visitor
from bittable.pages.watch.registry import MAX_ID, THE_LIST, TableRegistry


class Pages:
    """The app numbers each connection. `clients` has a maker for each path other than /live."""

    def __init__(self, registry: TableRegistry, clients: Mapping[str, Callable[[], Any]]) -> None:
        self._registry, self._clients = registry, clients
        self._viewers: dict[int, tuple[Viewer, ExitStack]] = {}
        self._listeners: dict[int, Callable[[str], None]] = {}
        self._is_delivering = False

    def open(self, number: int, address: str) -> None:
        path, _, query = address.partition("?")
        opening: AbstractContextManager[Viewer]
        if path in self._clients:
            opening = client = self._clients[path]()
            self._listeners[number] = client.receive_text
        else:
            wanted = parse_qs(query).get("table", [THE_LIST])[0][:MAX_ID]
            opening = self._registry.admit(wanted, Visitor.HOST)  # no other device can reach it
        stack = ExitStack()
        self._viewers[number] = stack.enter_context(opening), stack

    def receive_text(self, number: int, text: str) -> None:
        if listener := self._listeners.get(number):
            listener(text)

    def close(self, number: int) -> None:
        self._listeners.pop(number, None)
        if number in self._viewers:
            self._viewers.pop(number)[1].close()

    def take(self) -> dict[int, str]:
        """Nothing until the last lot has been `delivered`, so a busy browser builds no queue."""
        if self._is_delivering:
            return {}
        batches = {number: viewer.take() for number, (viewer, _) in self._viewers.items()}
        self._is_delivering = any(batches.values())
        return {number: batch.decode() for number, batch in batches.items() if batch}

    def delivered(self) -> None:
        self._is_delivering = False
