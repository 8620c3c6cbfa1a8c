"""What the app is running, and its open pages. It does for frames what `web/sockets.py` does."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any
from urllib.parse import parse_qs

from bittable.classroom.names import Names
from bittable.pages.viewer import Viewer, Visitor
from bittable.pages.watch.registry import MAX_ID, THE_LIST, TableRegistry
from bittable.web.single_file import self_contained
from bittable.web.static_files import read

Post = Callable[[str, Any], None]
"""Sends the page a kind of news, and plain data."""


def page(name: str) -> str:
    """One of the installed command's pages, such as "play/console"."""
    style = f"<style>\n{read('app/framed.css')}</style>\n"
    # Without this base, a link to "#/" would lead out of the frame to the app's own address.
    extras = f'<base href="about:srcdoc">\n{style}</head>'
    return self_contained(read(f"{name}.html")).replace("</head>", extras, 1)


class Activity:
    """The app numbers each connection of a page."""

    tick_ms = 25

    def __init__(self, post: Post, clock: Callable[[], int]) -> None:
        self.post, self.clock = post, clock
        self.registry = TableRegistry(Names())
        self.calls: dict[str, Callable[..., Any]] = {
            "open_page": self._open_page,
            "page_text": self._receive_text,
            "close_page": self._close_page,
            "pages_delivered": self._note_delivery,
        }
        """What the page may ask of it, by name."""
        self._viewers: dict[int, tuple[Viewer, ExitStack]] = {}
        self._is_delivering = False

    def viewer_at(self, address: str) -> AbstractContextManager[Viewer]:
        wanted = parse_qs(address.partition("?")[2]).get("table", [THE_LIST])[0][:MAX_ID]
        return self.registry.admit(wanted, Visitor.HOST)  # no other device can reach it

    def tick(self) -> None:
        """Sends nothing until the last lot has been delivered, so a busy browser has no queue."""
        if not self._is_delivering:
            taken = {number: viewer.take() for number, (viewer, _) in self._viewers.items()}
            if batches := {number: batch.decode() for number, batch in taken.items() if batch}:
                self._is_delivering = True
                self.post("pages", batches)

    def close(self) -> None:
        pass

    def _open_page(self, number: int, address: str) -> None:
        stack = ExitStack()
        self._viewers[number] = stack.enter_context(self.viewer_at(address)), stack

    def _receive_text(self, number: int, text: str) -> None:
        if number in self._viewers:
            self._viewers[number][0].receive_text(text)

    def _close_page(self, number: int) -> None:
        if number in self._viewers:
            self._viewers.pop(number)[1].close()

    def _note_delivery(self) -> None:
        self._is_delivering = False
