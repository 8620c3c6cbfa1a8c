"""What a strategy's process does: it loads the file, and then runs the jobs that it is sent."""

import io
import multiprocessing
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from bittable.strategy.program import Mistake, Program, Status

_BATCH_S = 0.1
_LARGEST_BATCH = 4096
_LONGEST_LINE = 200  # characters, when printing is limited; the rest counts as further lines
_LONGEST_WRITE = 100_000  # bytes, which is more than any limit lets through


class Reply(Enum):
    printed = auto()
    batch = auto()
    done = auto()
    mistake = auto()


def work(pipe: Connection, status: Status, path: Path, seed: int, most_prints: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the command, which then kills us
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(OSError):
        os.dup2(2, 1)  # nothing may get into the command's results
    printed = io.BufferedWriter(_Printed(pipe, most_prints))
    out = sys.stdout = sys.stderr = io.TextIOWrapper(
        printed, "utf-8", "replace", "\n", line_buffering=True
    )
    sys.argv = [str(path)]
    random.seed(f"player {seed}")  # a strategy may toss coins, but not the shoe's

    def send(kind: Reply, value: object) -> None:
        with suppress(ValueError):  # the strategy has closed it
            out.flush()
        pipe.send((kind, value))

    with suppress(EOFError, ConnectionError):
        try:
            program = Program(path, status)
            send(Reply.done, set(program.functions))
            while True:
                job = pipe.recv()
                for batch in _batches(job(program)):
                    send(Reply.batch, batch)
                send(Reply.done, None)
        except Mistake as mistake:
            send(Reply.mistake, mistake)


def _batches(items: Iterable[object]) -> Iterable[list[object]]:
    """Large, since each message takes time; but frequent, so that a slow job shows its pace."""
    batch: list[object] = []
    due = time.monotonic() + _BATCH_S
    for item in items:
        batch.append(item)
        if len(batch) == _LARGEST_BATCH or time.monotonic() > due:
            yield batch
            batch, due = [], time.monotonic() + _BATCH_S
    if batch:
        yield batch


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


class _Printed(io.RawIOBase):
    """Sends what the strategy prints to the command."""

    def __init__(self, pipe: Connection, most_prints: int | None) -> None:
        self._pipe, self._most, self._count = pipe, most_prints, 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self._most is None:
            self._send(bytes(data))
        elif self._count <= self._most:
            self._send_lines(bytes(data[:_LONGEST_WRITE]), self._most)
        return len(data)

    def _send_lines(self, data: bytes, most: int) -> None:
        """Counts the lines as the command will show them, each after the strategy's name."""
        lines = [
            line[at : at + _LONGEST_LINE]
            for line in data.decode(errors="replace").splitlines()
            for at in range(0, len(line) or 1, _LONGEST_LINE)
        ]
        shown = lines[: most - self._count]
        self._count += len(lines)
        if self._count > most:
            shown.append("(It prints more. Run it alone in the lab to see the rest.)")
        self._send("".join(f"{line}\n" for line in shown).encode())

    def _send(self, data: bytes) -> None:
        self._pipe.send((Reply.printed, data.decode(errors="replace")))
