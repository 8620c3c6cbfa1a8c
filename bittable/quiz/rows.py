"""Turns the bytes of a CSV or .xlsx file into rows of text, as a spreadsheet would show them."""

import csv
import datetime
import io
import re
import warnings
from fractions import Fraction
from itertools import islice
from typing import Any
from zipfile import ZipFile

from gateway.text import sniff_encoding

MOST_ROWS = 2000
MOST_COLUMNS = 40
MOST_SHEETS = 10
MOST_UNPACKED_BYTES = 4 << 20
LOST_TO_A_DATE = "\0"  # a cell that was typed as 1/2 or 3-4

Row = tuple[int, list[str]]  # its number as a spreadsheet counts, and its cells

_OTHER_KIND = "it is not CSV or .xlsx: open it in a spreadsheet, and save it as one of those"


# In a number format: quoted or escaped text, a currency, padding or a colour, or one character.
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|(General|E[+-]|.)')


class Number(str):
    """A workbook's number as its cell shows it, which still knows its value."""

    value: float


def read_sheets(data: bytes) -> list[list[Row]]:
    """The rows that hold anything, of each sheet. Raises ValueError."""
    sheets = _workbook(data) if data.startswith(b"PK\3\4") else [_csv(data)]
    numbered = [list(enumerate(([*map(_tidy, row)] for row in rows), 1)) for rows in sheets]
    filled = [[row for row in rows if any(row[1])] for rows in numbered]
    if any(rows[-1][0] > MOST_ROWS for rows in filled if rows):
        raise ValueError(f"it has over {MOST_ROWS:,} rows")
    return filled


def _tidy(cell: str) -> str:
    if cell == LOST_TO_A_DATE or isinstance(cell, Number):
        return cell
    return " ".join("".join(c for c in cell if c >= " " or c.isspace()).split())


def _csv(data: bytes) -> list[list[str]]:
    try:
        text = data.decode(sniff_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # Excel's plain CSV
    if "\0" in text or text.startswith("%PDF"):
        raise ValueError(_OTHER_KIND)

    def split(delimiter: str) -> list[list[str]]:
        lines = io.StringIO(text, newline=None)
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))

    def parted(rows: list[list[str]]) -> list[int]:
        return [sum(len(row) >= cells for row in rows) for cells in (3, 2)]

    try:
        # Any question may hold commas, but only the true separator parts nearly every row.
        return max(map(split, "\t;,"), key=parted)
    except csv.Error:
        raise ValueError("a quotation mark is never closed") from None


def _workbook(data: bytes) -> list[list[list[str]]]:
    from openpyxl import load_workbook  # slow to import, and most lessons need none

    try:
        size = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
        if size <= MOST_UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not keep
                book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                return [_sheet(sheet) for sheet in shown[:MOST_SHEETS]]
    except Exception:  # a damaged workbook can fail in any of the libraries beneath
        raise ValueError(_OTHER_KIND) from None
    raise ValueError(f"it unpacks to over {MOST_UNPACKED_BYTES >> 20} MB")


def _sheet(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = islice(sheet.iter_rows(max_col=MOST_COLUMNS), MOST_ROWS + 1)
    return [[_shown(cell.value, cell.number_format or "") for cell in row] for row in rows]


def _shown(value: object, form: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value)
        case int() | float():
            number = Number(_tidy(_with_units(value, form.split(";")[0])))
            number.value = value
            return number
        case datetime.date() if "y" not in form.lower():
            return LOST_TO_A_DATE
        case datetime.date():
            return f"{value.day} {value:%B %Y}" if "d" in form.lower() else f"{value:%B %Y}"
        case datetime.time():
            return value.isoformat("seconds" if value.second else "minutes").removeprefix("0")
    return str(value)


def _with_units(value: float, form: str) -> str:
    """The format's own text, such as £ or cm, stays on its side of the digits."""
    before = digits = after = ""
    for quoted, escaped, currency, code in _FORMAT_PART.findall(form):
        if code in ("General", "E+", "E-", *"0123456789#?.,/%@"):
            digits += code
        elif digits:
            after += quoted + escaped + currency + code
        else:
            before += quoted + escaped + currency + code
    return before + _number(value, digits) + after


def _number(value: float, form: str) -> str:
    if "?/" in form:
        whole, part = divmod(Fraction(abs(value)).limit_denominator(1000), 1)
        return "-" * (value < 0) + (" ".join(str(each) for each in (whole, part) if each) or "0")
    percent = "%" * ("%" in form)
    value = value * 100 if percent else value
    places = re.search(r"0(?:\.(0+))?", form)
    digits = f".{len(places[1] or '')}f" if places and "E+" not in form else ".12g"
    return f"{value:{',' * ('#,#' in form)}{digits}}{percent}"
