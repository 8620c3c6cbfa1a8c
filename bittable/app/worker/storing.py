"""Offers the page what it has yet to store: the class, and what is new in a lesson's log."""

from collections.abc import Callable
from typing import Any

from bittable.app.worker.activity import Post
from bittable.classroom.class_file import ClassFile
from gateway.log.writer import LogWriter, Position
from gateway.words import Json

SAVE_MS = 500


def log_since(log: LogWriter, start: Position) -> str:
    pieces, offset = [], start.offset
    for path in log.paths[start.file :]:
        with path.open("rb") as file:
            file.seek(offset)
            pieces.append(file.read().decode())
        offset = 0
    return "".join(pieces)


class Storing:
    """One offer at a time. What the page fails to store is in the next."""

    def __init__(self, post: Post, file: ClassFile, log: LogWriter | None = None) -> None:
        self.log_trouble = ""
        """The class's own is `file.trouble`."""
        self.calls: dict[str, Callable[..., Any]] = {
            "start_storing": self._start,
            "stored": self._note,
            "unstored": self.unstored,
            "class_bytes": file.to_bytes,
        }
        self._post, self._file, self._log = post, file, log
        self._changes = self._awaited = file.changes  # those stored, and those that cannot wait
        self._position = Position(0, 0)
        self._offered: tuple[int, Position] | None = None
        self._due: int | None = None

    def hurry(self) -> None:
        """The changes so far are offered at the next step."""
        self._awaited = self._file.changes

    def has_caught_up(self) -> bool:
        """With the last `hurry`. Nobody waits for a class that cannot be stored."""
        return self._changes >= self._awaited or bool(self._file.trouble)

    def step(self, now: int) -> None:
        if self._due is None or self._offered or now < self._due and self.has_caught_up():
            return
        self._due = now + SAVE_MS
        offer = self.unstored()
        if offer["log"] or offer["bytes"]:
            self._offered = self._file.changes, self._log.position if self._log else self._position
            self._post("store", offer)

    def unstored(self) -> Json:
        """`at` orders the pieces of the log. `bytes` is the whole class, if it has changed."""
        return {
            "at": self._position,
            "log": log_since(self._log, self._position) if self._log else "",
            "bytes": self._file.to_bytes() if self._file.changes != self._changes else None,
        }

    def _start(self) -> None:
        """Not before the page has all it needs: a lesson that fails to start changes nothing."""
        self._due = 0

    def _note(self, class_trouble: str, log_trouble: str) -> None:
        if self._offered and not class_trouble:
            self._changes = self._offered[0]
        if self._offered and not log_trouble:
            self._position = self._offered[1]
        self._offered = None
        self._file.trouble, self.log_trouble = class_trouble, log_trouble
