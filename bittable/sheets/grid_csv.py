"""Writes a grid of cells as CSV, in which text stays text."""

import csv
import io
from collections.abc import Iterable

from gateway.view.summary import as_text


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
