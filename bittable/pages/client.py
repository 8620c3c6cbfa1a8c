"""One open page that sends commands, and is shown what has changed."""

import json
from typing import Any, Self

from bittable.pages.viewer import Viewer, encode
from gateway.errors import UserError
from gateway.words import Json


class Client(Viewer):
    """Use it in a `with` block for as long as its page is open. It is then in `open_pages`."""

    def __init__(self, open_pages: set["Client"]) -> None:
        super().__init__()
        self._open_pages = open_pages
        self._shown: dict[str, Json] = {}

    def __enter__(self) -> Self:
        self._open_pages.add(self)
        self.refresh(everything=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._open_pages.discard(self)

    def refresh(self, everything: bool) -> None:
        """Called at every `advance`; with `everything`, ten times a second, or twice at rest."""

    def receive_command(self, command: Any) -> None:
        """Anything that the page would not send is ignored."""

    def receive_text(self, text: str) -> None:
        try:
            command = json.loads(text)
        except (ValueError, RecursionError):
            return
        try:
            self.receive_command(command)
        except UserError as error:
            self.tell(encode("refused", reason=str(error)))

    def update(self, kind: str, **fields: object) -> None:
        """Sends it only if it has changed."""
        if self._shown.get(kind) != fields:
            self._shown[kind] = fields
            self.show(kind, encode(kind, **fields))

    def send_csv(self, name: str, text: str) -> None:
        """For the page to download. Excel takes it as UTF-8 only with the mark at its start."""
        self.tell(encode("file", name=name, csv=f"\ufeff{text}"))
