"""The slow work on a journal, off the event loop: syncing, compressing and deleting."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NoReturn

from gateway.errors import UserError
from gateway.log.journal import DAY_MS, Journal
from gateway.loop import first_to_end
from gateway.words import Report

SYNC_EVERY_S = 0.5  # at most, to spare an SD card
TIDY_EVERY_S = 60


@dataclass
class Upkeep:
    journal: Journal
    clock: Callable[[], int]
    keep_days: int | None
    notify: Report
    _unsynced: asyncio.Event = field(default_factory=asyncio.Event)
    _told: str = ""

    def sync_soon(self) -> None:
        self._unsynced.set()

    async def run(self) -> None:
        await first_to_end(self._sync(), self._tidy())

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Only a gateway that cannot log is stopped."""
        trouble = self._told
        try:
            yield
        except OSError as error:
            folder = self.journal.history.folder
            trouble = f"Cannot tidy the older logs in {folder}: {error.strerror}."
        except UserError as error:
            if not self.journal.may_fall_behind:
                raise
            trouble = str(error)
        if trouble != self._told:
            self._told = trouble
            self.notify(trouble)

    def _check_file(self) -> None:
        if gone := self.journal.replace_if_deleted(self.clock()):
            self.notify(
                f"The radio log {gone} has been deleted or moved. "
                f"Logging goes on in {self.journal.paths[-1]}."
            )

    async def _sync(self) -> NoReturn:
        while True:
            await self._unsynced.wait()
            self._unsynced.clear()
            with self._reporting():
                self._check_file()
                await asyncio.to_thread(self.journal.sync)
            await asyncio.sleep(SYNC_EVERY_S)

    async def _tidy(self) -> NoReturn:
        journal = self.journal
        while True:
            now = self.clock()
            with self._reporting():
                self._check_file()
                journal.roll_over(now)
                if self.keep_days:
                    journal.delete_before(now - self.keep_days * DAY_MS)
                for part in journal.to_compress(now):
                    await asyncio.to_thread(part.compress)
            await asyncio.sleep(TIDY_EVERY_S)
