"""Runs a strategy's file in a process of its own, and kills it if it runs away.

This guards against mistakes, not malice: the file can do whatever its user can. The process is
spawned and is watched from outside, which works alike on Windows, macOS and Linux.
"""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event
from typing import Any, TypeVar

import psutil

from bittable.strategy.files import StrategyFile
from bittable.strategy.program import FUNCTIONS, Mistake, Program, Status
from bittable.strategy.worker import Reply, work

Item = TypeVar("Item")

MOST_MB = 500
ALONE_S = 20.0
IN_COMPANY_S = 5.0
MOST_PRINTS_IN_COMPANY = 20

_WATCH_S = 0.02
_LONGEST_GAP_S = 0.5  # more than this between two looks is a laptop's sleep
_OWN_CODE_S = 60  # for Python to start, and for a job's own work between two calls


class Cancelled(Exception):
    """The command is ending."""


@dataclass(frozen=True)
class Conditions:
    """What all the strategies of one run share."""

    seed: int
    alone: bool
    """Whether there is nobody to hold up, or to drown out by printing."""
    time_limit: float | None = None
    before_printing: Callable[[], None] = lambda: None
    cancelled: Event = field(default_factory=Event)

    @property
    def seconds(self) -> float:
        """For loading the file, and for each answer."""
        return self.time_limit or (ALONE_S if self.alone else IN_COMPANY_S)


class StrategyProcess:
    """For one thread at a time. After a `Mistake` the process has ended."""

    def __init__(self, file: StrategyFile, conditions: Conditions) -> None:
        self._file, self._conditions = file, conditions
        context = multiprocessing.get_context("spawn")
        self._status: Status = context.RawValue(Status)
        self._pipe, far_end = context.Pipe()
        most_prints = None if conditions.alone else MOST_PRINTS_IN_COMPANY
        self._process = context.Process(
            target=work,
            args=(far_end, self._status, file.path, conditions.seed, most_prints),
            daemon=True,
        )
        with far_end:
            self._process.start()
        try:
            self.functions: set[str] = self._receive()[1]
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._process.kill()
        self._process.join(_OWN_CODE_S)
        self._pipe.close()

    def require(self, function: str) -> None:
        if function not in self.functions:
            cause = f"it has no function named {function}. Start one with: {FUNCTIONS[function]}"
            raise Mistake(self._file.path, None, cause)

    def run(self, job: Callable[[Program], Iterable[Item]]) -> Iterator[list[Item]]:
        """What `job(program)` yields in the process, a batch at a time."""
        with suppress(OSError):  # it has died, which `_receive` will report
            self._pipe.send(job)
        while (reply := self._receive())[0] == Reply.batch:
            yield reply[1]

    def _receive(self) -> tuple[Reply, Any]:
        call, waited, looked_at = 0, 0.0, time.monotonic()
        while not self._conditions.cancelled.is_set():
            value: Any
            try:
                kind, value = self._pipe.recv() if self._pipe.poll(_WATCH_S) else (None, None)
            except (EOFError, OSError):
                raise self._stop("Python itself stopped or crashed here") from None
            if kind == Reply.mistake:
                self.close()
                raise value
            if kind == Reply.printed:
                self._print(value)
            elif kind:
                self._check_memory()
                return kind, value
            if (gap := time.monotonic() - looked_at) >= _WATCH_S:
                before, call, looked_at = call, self._status.call, looked_at + gap
                waited = waited + min(gap, _LONGEST_GAP_S) if call == before else 0
                if waited > (limit := self._conditions.seconds if call else _OWN_CODE_S):
                    advice = ". Look for an endless loop, or raise --time-limit."
                    raise self._stop(f"it was still running after {limit:g} s", advice)
                self._check_memory()
        raise Cancelled

    def _check_memory(self) -> None:
        with suppress(psutil.Error):  # it has ended, which the pipe will tell
            if psutil.Process(self._process.pid).memory_info().rss > MOST_MB * 1e6:
                raise self._stop(f"it used over {MOST_MB} MB of memory")

    def _stop(self, cause: str, advice: str = "") -> Mistake:
        self.close()
        status = self._status
        return Mistake(self._file.path, status.line, cause + status.situation() + advice)

    def _print(self, text: str) -> None:
        if not self._conditions.alone:
            text = "".join(f"{self._file.label}: {line}\n" for line in text.splitlines())
        self._conditions.before_printing()
        print(text, end="", file=sys.stderr, flush=True)
