"""The radio log of `play`, whose lesson a full disk must not stop."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from gateway.errors import UserError
from gateway.log.journal import History, Journal, can_be_journal
from gateway.log.writer import LogWriter
from gateway.words import Report

_CATCH_UP_S = 1


@contextmanager
def open_play_log(
    path: Path | None, site: str, table: int, ms: int, source: str, journal: bool, notify: Report
) -> Iterator[LogWriter]:
    """If it still lacks frames at the end, it raises UserError, unless there is another error."""

    def report_loss(_: object, error: object, __: object) -> None:
        if log and (lost := len(log.unwritten.frames()) + log.unwritten.frames_dropped):
            message = (
                f"{lost:,} frames are missing from the radio log {log.paths[-1]}: "
                f"{log.unwritten.reason}. They are lost, except for any that you downloaded."
            )
            if not isinstance(error, Exception):  # Ctrl-C is not one
                raise UserError(message)
            notify(message)

    log: LogWriter | None = None
    with ExitStack() as stack:
        stack.push(report_loss)
        if journal := journal and can_be_journal(path):
            with suppress(UserError):
                history = stack.enter_context(closing(History(path, site, table, is_play=True)))
                log = Journal(history, ms, source)
        log = log or LogWriter(path, table, ms, source, may_fall_behind=True)
        if journal and not isinstance(log, Journal):
            notify("The journal cannot be started, so no later run will send this run's events.")
        yield stack.enter_context(log)


async def keep_catching_up(log: LogWriter, notify: Report) -> NoReturn:
    was_behind, synced = False, None
    while True:
        log.catch_up()
        if bool(log.unwritten.lines) != was_behind:
            was_behind = not was_behind
            notify(trouble_of(log) if was_behind else "The radio log is being saved again.")
        # A journal has its own upkeep, which syncs it.
        if not isinstance(log, Journal) and not was_behind and synced != log.position:
            synced = log.position
            with suppress(UserError):  # a pipe or a device cannot be synced
                await asyncio.to_thread(log.sync)
        await asyncio.sleep(_CATCH_UP_S)


def trouble_of(log: LogWriter) -> str:
    sentences = []
    if log.unwritten.lines:
        sentences.append(
            f"The radio log is not being saved: {log.unwritten.reason}. The game goes on. "
            "Make room, or download the unsaved part before you stop."
        )
    if dropped := log.unwritten.frames_dropped:
        sentences.append(f"{dropped:,} frames are lost from the radio log: memory was full too.")
    return " ".join(sentences)
