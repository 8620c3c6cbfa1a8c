"""The checks behind `bittable doctor`. Each says what it saw, and what to do about it."""

from functools import partial
from typing import NamedTuple


class Finding(NamedTuple):
    """One line of the report."""

    verdict: str
    topic: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<5}{self.topic:<8}{self.text}"


OK, NOTE, FIX = "ok", "note", "FIX"  # a note is worth knowing, but a table can be followed
ok, note, fix = (partial(Finding, verdict) for verdict in (OK, NOTE, FIX))
