"""Turns the bytes of a class list into rows of cells. Raises ValueError."""

import csv
import io
import re
from typing import NamedTuple

from bittable.class_list.headings import merit
from bittable.quiz.rows import Row, read_sheets
from gateway.text import sniff_encoding

SEPARATORS = ",;\t|"
_END = "\x1e"  # a last line, which a quotation mark that is never closed would swallow


class Sheet(NamedTuple):
    headings: list[str]
    """Empty if it has none."""
    rows: list[Row]
    """Those below the headings."""
    is_unicode: bool = True


def read_sheet(data: bytes) -> Sheet:
    if data.startswith(b"PK\3\4"):
        return _only_list([_below_headings(rows) for rows in read_sheets(data) if rows])
    try:
        text, is_unicode = data.decode(sniff_encoding(data)), True
    except UnicodeDecodeError:
        text, is_unicode = data.decode("cp1252", errors="replace"), False  # Excel's plain CSV
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise ValueError("it is not a text file: save it as CSV or .xlsx")
    lines = [f"{line}\n" for line in io.StringIO(text.rstrip("\x1a"), None).read().split("\n")]
    merits = (
        (merit(_cells(line, separator)), -number, separator in line, separator)
        for number, line in enumerate(lines, 1)
        for separator in SEPARATORS
        if not is_remark([line])
    )
    best, _, has_columns, separator = max(merits, default=((0, 0), 0, False, ""))
    if any(best):
        rows = _records(lines, separator if has_columns else ",")
    else:  # typed by hand, so that each line may have a separator of its own
        rows = [(number, _typed_cells(line)) for number, line in enumerate(lines, 1)]
    return _below_headings(rows)._replace(is_unicode=is_unicode)


def is_remark(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "sep=", "```"))


def _only_list(sheets: list[Sheet]) -> Sheet:
    lists = [sheet for sheet in sheets if sheet.headings and sheet.rows] or sheets
    if len(lists) > 1:
        raise ValueError(f"it has {len(lists)} sheets: save the class's sheet as a file of its own")
    return lists[0] if lists else Sheet([], [])


def _below_headings(rows: list[Row]) -> Sheet:
    rows = [(number, cells) for number, cells in rows if any(cells) and not is_remark(cells)]
    at = max(range(len(rows)), key=lambda at: merit(rows[at][1]), default=None)
    if at is None or not any(merit(rows[at][1])):
        return Sheet([], rows)
    return Sheet(rows[at][1], [row for row in rows[at + 1 :] if row[1] != rows[at][1]])


def _records(lines: list[str], separator: str) -> list[Row]:
    """A quoted cell may run over several lines."""
    reader = csv.reader([*lines, _END], delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    number = 1
    for cells in reader:
        if cells == [_END]:
            return rows
        if len(cells) == 1 and '"' not in lines[number - 1]:
            cells = _typed_cells(cells[0])
        rows.append((number, [*map(_tidy, cells)]))
        number = reader.line_num + 1
    raise ValueError(f"a quotation mark on line {rows[-1][0]} is never closed")


def _typed_cells(line: str) -> list[str]:
    separator = re.search(r"[,;\t]|(?<=\d)\|", re.sub(r'"[^"]*"', "", line))
    return _cells(line, separator[0] if separator else ",")


def _cells(line: str, separator: str) -> list[str]:
    return [*map(_tidy, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))]


def _tidy(cell: str) -> str:
    cell = re.sub("[\0-\x08\x0e-\x1b\x7f-\x9f\u200b\ufeff\ufffe\uffff]", "", cell)
    return " ".join(cell.split())
