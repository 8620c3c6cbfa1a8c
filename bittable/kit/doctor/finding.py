"""One line of the doctor's report."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # worth knowing, but a table can be followed
    FIX = "FIX"


class Finding(NamedTuple):
    verdict: Verdict
    topic: str
    text: str

    def __str__(self) -> str:
        return f"{self.verdict:<5}{self.topic:<8}{self.text}"
