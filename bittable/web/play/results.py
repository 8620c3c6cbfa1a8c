"""The results heard so far, as `replay --csv` writes them."""

import io
from collections import deque
from collections.abc import Iterable

from gateway.view.summary import write_csv
from gateway.words import Event

RESULTS_KEPT = 10_000  # about three hours of a full table; the radio logs have them all


class Results:
    def __init__(self, rows: Iterable[str]) -> None:
        self.rows = deque(rows, maxlen=RESULTS_KEPT)

    def add(self, result: Event, stick_total: int | None) -> None:
        self.rows.extend(_lines([(result, stick_total)])[1:])

    def csv(self) -> str:
        return "\n".join([*_lines([]), *self.rows, ""])


def _lines(results: list[tuple[Event, int | None]]) -> list[str]:
    text = io.StringIO()
    write_csv(results, text)
    return text.getvalue().splitlines()
