"""Runs a table inside the app, as `web/play/serve.py` does for the installed command."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager

from bittable.app.worker.activity import Activity, Post
from bittable.app.worker.wording import for_the_app
from bittable.classroom.class_file import ClassFile
from bittable.classroom.session import LONGEST_LEAP_MS, Session
from bittable.classroom.virtual_table import TableOptions
from bittable.pages.play.host_sockets import HOST_SOCKETS
from bittable.pages.play.table_pages import TablePages
from bittable.pages.viewer import Viewer
from gateway.words import Json

HEAD_START_MS = 3500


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
        super().__init__(post, clock)
        self.session = Session(TableOptions(**options), clock(), file)
        self.table_pages = _AppPages(self.session)
        self.registry = self.table_pages.registry

    def viewer_at(self, address: str) -> AbstractContextManager[Viewer]:
        make_client = HOST_SOCKETS.get(address)
        return make_client(self.table_pages) if make_client else super().viewer_at(address)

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
