"""The one reader: a CSV, text or .xlsx file becomes rows of cells, as a spreadsheet shows them.

Everything here raises ValueError, with the cause, for a file that cannot be read.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from bittable.sheets.cells import MOST_COLUMNS, Row, tidy

NEITHER = "it is not CSV, text or .xlsx: open it in a spreadsheet, and save it as CSV or .xlsx"
LONGEST_LINE = 1_000_000  # characters; a quiz that the preview saved has pictures in its lines

_SEPARATORS = "\t;,|"  # a tie goes to the one that is least often part of a cell
_UNLIKELY = ("koi8-r", "koi8-u", "cp1257")  # short English lists were taken for these
_SAMPLE_LINES = 200
_MOST_LINES = 1 << 20  # with the empty ones: all that a spreadsheet has
_END = "\x1e"  # a last line, which a quotation mark that is never closed would swallow
_NUMBER_THEN_SEPARATOR = re.compile(rf'\s*"?\d+"?\s*([{_SEPARATORS}])')
_MARKUP = re.compile(r"sep=.?|```\w*|[-: ]+")  # of Excel, and of Markdown's fences and tables
_QUOTED_FORMULA = re.compile(r"^'(?=[=+\-@])")


class Grid(NamedTuple):
    """One sheet. Its rows can be gone through once, and only those that hold anything are given."""

    rows: Iterator[Row]
    note: str = ""


def is_workbook(file: io.BufferedReader) -> bool:
    return file.peek().startswith(b"PK\3\4")


def read_grids(file: io.BufferedReader, most_rows: int) -> list[Grid]:
    """Text is read as its rows are taken, so a file may be larger than memory."""
    if is_workbook(file):
        from bittable.sheets.xlsx import read_workbook  # slow to import

        sheets, note = read_workbook(file, most_rows)
        return [Grid(rows, note) for rows in sheets]
    text = open_text(file)
    note = ""
    if not text.encoding.lower().startswith(("utf", "ascii")):
        note = (
            f"it does not say how its letters are stored, and was read as {text.encoding}. "
            'If any are wrong, save it as "CSV UTF-8" or .xlsx.'
        )
    return [Grid(_at_most(most_rows, _rows(lines_of(text), max(most_rows, _MOST_LINES))), note)]


def open_text(file: io.BufferedReader) -> io.TextIOWrapper:
    """Its encoding is worked out from as much as its buffer holds."""
    import chardet  # slow to import

    start, era = file.peek(), chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(start, encoding_era=era, exclude_encodings=_UNLIKELY, max_bytes=1 << 22)
    if not found["encoding"] or start.startswith((b"%PDF", b"{\\rtf")):
        raise ValueError(NEITHER)
    return io.TextIOWrapper(file, found["encoding"], errors="replace")


def lines_of(text: io.TextIOWrapper) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE and not line.endswith("\n"):
            raise ValueError(f"line {number} has over {LONGEST_LINE:,} characters")
        yield line


def _at_most(most: int, rows: Iterator[Row]) -> Iterator[Row]:
    yield from islice(rows, most)
    if next(rows, None):
        raise ValueError(f"it has over {most:,} rows")


def _split(lines: list[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _layout(sample: list[str]) -> tuple[str, int]:
    """The separator, and the usual number of cells. Only the true one parts nearly every row."""

    def merit(separator: str) -> tuple[int, int, int]:
        widths = Counter(size for size in map(len, _split(sample, separator)) if size > 1)
        alike, width = max(((count, width) for width, count in widths.items()), default=(0, 1))
        return widths.total(), alike, width

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=lambda each: (*merits[each][:2], merits[each][2] > 2))
    return best, merits[best][2]


def _rows(text: Iterator[str], most_lines: int) -> Iterator[Row]:
    csv.field_size_limit(LONGEST_LINE)
    sample = list(islice(text, _SAMPLE_LINES))
    separator, width = _layout(sample)
    lines: list[str] = []  # of the row being read

    def noting_lines() -> Iterator[str]:
        for line in chain(sample, text, [_END]):
            lines.append(line)
            yield line

    records, number = csv.reader(noting_lines(), delimiter=separator, skipinitialspace=True), 0
    try:
        for number, cells in enumerate(records, 1):
            if number > most_lines + 1:
                raise ValueError(f"it has over {most_lines:,} lines")
            first, doubt = lines[0], ""
            if len(lines) > 1:
                doubt = _stray_quotes(number, lines, separator, width)
            elif len(cells) == 1 and (typed := _NUMBER_THEN_SEPARATOR.match(first)):
                # A list typed by hand mixes its separators.
                cells = next(_split(lines, typed[1]), cells)
            if "'" in first or len(lines) > 1:
                cells = [_QUOTED_FORMULA.sub("", cell) for cell in cells]
            lines.clear()
            if whole := "".join(cells):
                cells = [*map(str.strip if whole.isprintable() else tidy, cells[:MOST_COLUMNS])]
                if any(cells) and not _MARKUP.fullmatch(whole):
                    yield Row(number, cells, doubt)
    except csv.Error:
        raise ValueError(
            f"row {number + 1} has a cell of over {LONGEST_LINE:,} characters, "
            "or a quotation mark that is never closed"
        ) from None


def _stray_quotes(number: int, lines: list[str], separator: str, width: int) -> str:
    """A cell may have several lines, but not ones that would each make a whole row."""
    if lines[-1] == _END:
        return f"a quotation mark in row {number} is never closed: delete it"
    if width > 1 and all(line.count(separator) >= width - 1 for line in (lines[0], lines[-1])):
        last = number + len(lines) - 1
        return f"a pair of quotation marks joins rows {number} to {last}: delete them"
    return ""
