"""The slow work on a journal, off the event loop: syncing, compressing and deleting."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from gateway.errors import UserError
from gateway.log.journal import DAY_MS, Journal
from gateway.loop import first_to_end

SYNC_EVERY_S = 0.5  # at most, to spare an SD card
TIDY_EVERY_S = 60


class Upkeep:
    def __init__(
        self,
        journal: Journal,
        clock: Callable[[], int],
        keep_days: int | None,
        notify: Callable[[str], None],
    ) -> None:
        self._journal = journal
        self._clock = clock
        self._keep_days = keep_days
        self._notify = notify
        self._unsynced = asyncio.Event()
        self._told = ""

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
            folder = self._journal.history.folder
            trouble = f"Cannot tidy the older logs in {folder}: {error.strerror}."
        except UserError as error:
            if not self._journal.may_fall_behind:
                raise
            trouble = str(error)
        if trouble != self._told:
            self._told = trouble
            self._notify(trouble)

    def _check_file(self) -> None:
        if gone := self._journal.replace_if_deleted(self._clock()):
            self._notify(
                f"The radio log {gone} has been deleted or moved. "
                f"Logging goes on in {self._journal.paths[-1]}."
            )

    async def _sync(self) -> NoReturn:
        while True:
            await self._unsynced.wait()
            self._unsynced.clear()
            with self._reporting():
                self._check_file()
                await asyncio.to_thread(self._journal.sync)
            await asyncio.sleep(SYNC_EVERY_S)

    async def _tidy(self) -> NoReturn:
        journal = self._journal
        while True:
            now = self._clock()
            with self._reporting():
                self._check_file()
                journal.roll_over(now)
                if self._keep_days:
                    journal.delete_before(now - self._keep_days * DAY_MS)
                for part in journal.to_compress(now):
                    await asyncio.to_thread(part.compress)
            await asyncio.sleep(TIDY_EVERY_S)
