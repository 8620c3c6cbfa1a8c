"""Runs a table inside the app, as `web/play/serve.py` does for the installed command."""

import secrets
from collections.abc import Callable
from functools import partial

from bittable.app.worker.activity import Activity, Post
from bittable.app.worker.pages import Pages
from bittable.app.worker.wording import for_the_app
from bittable.classroom.class_file import ClassFile
from bittable.classroom.session import LONGEST_LEAP_MS, Session
from bittable.classroom.virtual_table import TableOptions
from bittable.pages.client import Client
from bittable.pages.markbook import MarkbookClient
from bittable.pages.play.clients import TableClient
from bittable.pages.play.console import ConsoleClient, ProjectorClient
from bittable.pages.play.table_pages import TablePages
from gateway.words import Json

HEAD_START_MS = 3500
_CLIENTS = {
    "/boards": TableClient,
    "/console/socket": ConsoleClient,
    "/projector/socket": ProjectorClient,
}


class _AppPages(TablePages):
    @property
    def bridge_news(self) -> str:
        return for_the_app(super().bridge_news)


class TableActivity(Activity):
    def __init__(
        self, post: Post, clock: Callable[[], int], options: Json, file: ClassFile | None = None
    ) -> None:
        """`options` are those of `TableOptions`, with the key in hexadecimal."""
        options = options | {
            "key": bytes.fromhex(options.get("key", "")),
            "games": tuple(options.get("games", ())),
            "seed": secrets.randbelow(1_000_000),
        }
        self.clock = clock
        self.session = session = Session(TableOptions(**options), clock(), file)
        self.table_pages = _AppPages(self.session)
        clients: dict[str, Callable[[], Client]] = {
            path: partial(client, self.table_pages) for path, client in _CLIENTS.items()
        }
        clients["/markbook/socket"] = partial(
            MarkbookClient, lambda: session.school_class, self.table_pages.open
        )
        super().__init__(Pages(self.table_pages.registry, clients), post)

    def tick(self) -> None:
        self.table_pages.advance(self.clock())
        super().tick()


class PracticeTable(TableActivity):
    """It keeps nothing. Its boards were switched on a little earlier, so all have their seats."""

    def __init__(self, post: Post, clock: Callable[[], int], options: Json) -> None:
        super().__init__(post, lambda: clock() - HEAD_START_MS, options)
        self.clock = clock
        for _ in range(HEAD_START_MS // LONGEST_LEAP_MS):
            self.table_pages.advance(self.session.now + LONGEST_LEAP_MS)
