"""One open page that sends commands, and is shown what has changed."""

import json
from typing import Any

from bittable.pages.viewer import Viewer, encode
from gateway.errors import UserError
from gateway.words import Json


class Client(Viewer):
    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, Json] = {}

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
