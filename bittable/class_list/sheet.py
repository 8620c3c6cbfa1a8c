"""Turns the bytes of a class list into rows of cells. Raises ValueError."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bittable.class_list.headings import merit
from bittable.class_list.workbook import Unseen, unseen
from bittable.quiz.rows import Row, read_sheets
from gateway.text import sniff_encoding

SEPARATORS = ",;\t|"
_END = "\x1e"  # a last line, which a quotation mark that is never closed would swallow
_HEADING_AND_MORE = re.compile(r"((pupil|student|first|full) )?(fore|sur)?name \w[\w ]*", re.I)
_SPACED = "separate the columns with commas or tabs, and give them headings"


class Sheet(NamedTuple):
    headings: list[str]
    """Empty if it has none."""
    rows: list[Row]
    """Those below the headings."""
    is_unicode: bool = True
    joined: Sequence[tuple[int, int]] = ()
    """The line and column of each quoted cell that has words on several lines."""
    formulas: Sequence[tuple[int, int]] = ()
    """The same, of each formula that has no value."""
    note: str = ""


def read_sheet(data: bytes) -> Sheet:
    if data.startswith(b"PK\3\4"):
        sheets = zip(read_sheets(data), unseen(data), strict=True)
        return _only_list([_worksheet(rows, rest) for rows, rest in sheets if rows])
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
    joined: list[tuple[int, int]] = []
    if any(best):
        rows, joined = _records(lines, separator if has_columns else ",")
    else:  # typed by hand, so that each line may have a separator of its own
        rows = [(number, _typed_cells(line)) for number, line in enumerate(lines, 1)]
        _refuse_spaced_headings(lines, rows)
    sheet = _below_headings(rows)
    below = {number for number, _ in sheet.rows}
    is_spaced = len(sheet.headings) < 2 and _is_lined_up([lines[at - 1] for at in below])
    return sheet._replace(
        is_unicode=is_unicode,
        joined=[cell for cell in joined if cell[0] in below],
        note=f"each whole line is a name. If it holds more, {_SPACED}." if is_spaced else "",
    )


def _refuse_spaced_headings(lines: list[str], rows: list[Row]) -> None:
    filled = [(number, cells) for number, cells in rows if any(cells) and not is_remark(cells)]
    for number, cells in filled:
        parts = re.split(r"\s{2,}", lines[number - 1].strip())
        is_heading = number == filled[0][0] and _HEADING_AND_MORE.fullmatch(cells[0])
        if is_heading or len(parts) > 1 and any(merit(parts)):
            raise ValueError(f"line {number} has columns lined up with spaces: {_SPACED}")


def _is_lined_up(lines: list[str]) -> bool:
    """It may be a surname that stands in the second column, so this is no ground to refuse."""
    starts = Counter(gap.end() for line in lines for gap in re.finditer(r"[^\W\d] {2,}\w", line))
    return max(starts.values(), default=0) > 1


def _worksheet(rows: list[Row], rest: Unseen) -> Sheet:
    sheet = _below_headings(rows)
    below = {number for number, _ in sheet.rows}
    top = max((number for number, _ in rows if number not in below), default=0)
    formulas = [cell for cell in rest.formulas if cell[0] > top]
    note = ""
    if hidden := [str(number) for number in rest.hidden_rows if number in below]:
        note = f"hidden rows were read too: {', '.join(hidden)}. Delete any who are not playing."
    return sheet._replace(formulas=formulas, note=note)


def is_remark(cells: list[str]) -> bool:
    return cells[0].startswith(("# ", "sep=", "```"))


def _only_list(sheets: list[Sheet]) -> Sheet:
    lists = [
        sheet for sheet in sheets if sheet.headings and (sheet.rows or sheet.formulas)
    ] or sheets
    if len(lists) > 1:
        raise ValueError(f"it has {len(lists)} sheets: save the class's sheet as a file of its own")
    return lists[0] if lists else Sheet([], [])


def _below_headings(rows: list[Row]) -> Sheet:
    rows = [(number, cells) for number, cells in rows if any(cells) and not is_remark(cells)]
    at = max(range(len(rows)), key=lambda at: merit(rows[at][1]), default=None)
    if at is None or not any(merit(rows[at][1])):
        return Sheet([], rows)
    return Sheet(rows[at][1], [row for row in rows[at + 1 :] if row[1] != rows[at][1]])


def _records(lines: list[str], separator: str) -> tuple[list[Row], list[tuple[int, int]]]:
    """A quoted cell may run over several lines. With the rows comes where those are."""
    reader = csv.reader([*lines, _END], delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    joined: list[tuple[int, int]] = []
    number = 1
    for cells in reader:
        if cells == [_END]:
            return rows, joined
        joined += [(number, at) for at, cell in enumerate(cells) if "\n" in cell.strip()]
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
