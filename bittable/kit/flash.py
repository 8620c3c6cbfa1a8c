"""Copies a hex file to several boards at once, and waits for each to report the result.

A finished copy proves nothing. The drive then vanishes, and when it returns it holds a FAIL.TXT
if the board did not take the program.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from .drives import Drive

COPY_SECONDS = 300  # a class set may share one slow hub
RETURN_SECONDS = 30  # the board needs about 3, and the desktop more to mount it again
_CHUNK = 32 * 1024
_AGAIN = "Unplug it, plug it in and flash it again"


class Outcome(NamedTuple):
    drive: Drive
    problem: str | None = None

    def __str__(self) -> str:
        return f"{self.drive}: {self.problem or 'flashed'}"


def refusal(drive: Drive, role: str) -> str | None:
    if drive.maintenance:
        return "in maintenance mode. Unplug it, and plug it in without holding its reset button"
    if role == "dealer" and drive.version == 1:
        return "the dealer needs a V2 (notches in its gold edge). A V1 can be a player or a bridge"
    return None


class Copy(Thread):
    """In a thread of its own, because a write to a failing drive can block for ever."""

    def __init__(self, target: Path, data: bytes) -> None:
        super().__init__(daemon=True)
        self._file, self._data = target, data
        self.opened = False
        self.written = 0
        self.error: OSError | None = None

    @property
    def fraction(self) -> float:
        return self.written / len(self._data)

    def run(self) -> None:
        try:
            with self._file.open("wb", buffering=0) as stream:
                self.opened = True
                while chunk := self._data[self.written : self.written + _CHUNK]:
                    self.written += stream.write(chunk)
                os.fsync(stream.fileno())
        except OSError as error:
            self.error = error


class Job:
    """One board, from the start of its copy until its drive is back."""

    def __init__(self, drive: Drive, name: str, data: bytes, now: float) -> None:
        self.drive = drive
        self.copy = Copy(drive.path / name, data)
        self._started = self._last_copying = now
        self._vanished = False
        self.copy.start()

    def check(self, seen: Drive | None, now: float) -> Outcome | None:
        """`seen` is the board's drive as it is now. Returns None until there is a verdict."""
        self._vanished |= seen is None
        if self.copy.is_alive():
            self._last_copying = now
            stuck = now - self._started > COPY_SECONDS
            return Outcome(self.drive, f"the copy never finished. {_AGAIN}") if stuck else None
        if not self.copy.opened:
            return Outcome(self.drive, self._copy_problem())
        if seen and self._has_remounted(seen):
            if seen.failure:
                return Outcome(seen, f"the board's FAIL.TXT says: {seen.failure}. {_AGAIN}")
            # An error after the last byte is only the drive leaving promptly.
            return Outcome(seen, self._copy_problem() if self.copy.fraction < 1 else None)
        if now - self._last_copying > RETURN_SECONDS:
            return Outcome(self.drive, self._silence())
        return None

    def _has_remounted(self, seen: Drive) -> bool:
        if seen.remounts is None or self.drive.remounts is None:
            return self._vanished
        return seen.remounts > self.drive.remounts  # unplugging would have cleared it

    def _copy_problem(self) -> str:
        error = self.copy.error
        return f"cannot copy to it ({error and error.strerror}). {_AGAIN}"

    def _silence(self) -> str:
        if self.copy.fraction < 1:
            return self._copy_problem()
        what = "come back" if self._vanished else "restart"
        return f"its drive did not {what} in {RETURN_SECONDS} s, so it may not be flashed. {_AGAIN}"


class Flasher:
    """Flashes each board that it is offered, once. A failed board is tried again if replugged."""

    def __init__(self, role: str, hex_text: str) -> None:
        self._role, self._data = role, hex_text.encode("ascii")
        self.jobs: dict[str, Job] = {}
        self.flashed = 0
        self.problems: dict[str, Outcome] = {}  # those that no later try has mended
        self._done: set[str | None] = set()  # unique ids
        self._settled: set[str] = set()  # have had their verdict, and are still plugged in

    def offer(self, drives: Iterable[Drive], now: float) -> list[Outcome]:
        """Start on the boards that are new. Returns those that are turned away."""
        turned_away = []
        for drive in drives:
            if drive.identity in self.jobs or drive.identity in self._settled:
                continue
            if problem := refusal(drive, self._role):
                turned_away.append(self._record(Outcome(drive, problem)))
            elif drive.unique_id and drive.unique_id in self._done:
                self._settled.add(drive.identity)
                turned_away.append(Outcome(drive, "already flashed and counted"))
            else:
                self.jobs[drive.identity] = Job(drive, f"{self._role}.hex", self._data, now)
        return turned_away

    def follow(self, drives: Sequence[Drive], now: float) -> list[Outcome]:
        """Given every drive now present, returns the verdicts that have just come in."""
        present = {drive.identity: drive for drive in drives}
        self._settled &= present.keys()
        verdicts = [job.check(present.get(identity), now) for identity, job in self.jobs.items()]
        return [self._record(verdict) for verdict in verdicts if verdict]

    def abandon(self) -> list[Outcome]:
        problem = f"stopped before it had finished. {_AGAIN}"
        return [self._record(Outcome(job.drive, problem)) for job in list(self.jobs.values())]

    def _record(self, outcome: Outcome) -> Outcome:
        drive = outcome.drive
        self.jobs.pop(drive.identity, None)
        self._settled.add(drive.identity)
        if outcome.problem:
            self.problems[drive.serial] = outcome
        else:
            self.problems.pop(drive.serial, None)
            self._done.add(drive.unique_id)
            self.flashed += 1
        return outcome
