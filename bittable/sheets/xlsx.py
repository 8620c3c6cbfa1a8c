"""The reader's part for workbooks. Raises ValueError.

openpyxl's read-only mode gives the values. It drops hidden rows, formulas that have no value and
some raised text, so a quicker pass over each sheet finds those first, and where the rows end.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile, ZipInfo

from openpyxl.cell.rich_text import CellRichText
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from bittable.sheets.cells import MOST_COLUMNS, Row, Unsaved, raised, tidy, trimmed
from bittable.sheets.number_formats import shown

MOST_SHEETS = 50
MOST_SHEET_MEGABYTES = 32  # unpacked
MOST_OTHER_MEGABYTES = 8  # of shared text and styles, which are held in memory
TAGS_A_ROW = 100  # on average. Each costs time and memory, even that of an empty cell.
MOST_OTHER_TAGS = 200_000

_DAMAGED = "it is not an .xlsx file, or is damaged: open it in a spreadsheet, and save it as .xlsx"


@dataclass
class _Survey:
    rows: set[int] = field(default_factory=set)
    """That hold anything."""
    width: int = 1
    hidden: set[int] = field(default_factory=set)
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    """By row and column, from 1: those for which openpyxl's value will not do."""


@dataclass
class _Allowance:
    """One shared text can fill any number of cells, so the unpacked size does not limit them."""

    characters: int = MOST_SHEET_MEGABYTES << 20

    def spend(self, values: Iterable[object]) -> None:
        self.characters -= sum(len(str(value)) for value in values if value)
        if self.characters < 0:
            raise ValueError(f"its cells hold over {MOST_SHEET_MEGABYTES} MB of text")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not keep
            yield
    except Exception:  # a damaged workbook can fail in any of the libraries beneath
        raise ValueError(_DAMAGED) from None


def read_workbook(file: IO[bytes], most_rows: int) -> tuple[list[Iterator[Row]], str]:
    """The rows of each visible sheet, and a note."""
    with _reading():
        archive = ZipFile(file)
    parts = archive.infolist()
    read = [part for part in parts if "/media/" not in part.filename]
    of_sheets = [part for part in read if "/worksheets/" in part.filename]
    others = [part for part in read if "/worksheets/" not in part.filename]
    _check_size(archive, of_sheets, MOST_SHEET_MEGABYTES, TAGS_A_ROW * most_rows)
    _check_size(archive, others, MOST_OTHER_MEGABYTES, MOST_OTHER_TAGS)
    with _reading():
        reader = ExcelReader(file, read_only=True, data_only=True, rich_text=True)
        reader.read()
        places = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
        sheets = [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > MOST_SHEETS:
        raise ValueError(f"it has over {MOST_SHEETS} sheets")
    with _reading():
        surveys = [_survey(reader.archive.open(places[each.title]), most_rows) for each in sheets]
    if any(len(each.rows) > most_rows or max(each.rows, default=0) > 1 << 20 for each in surveys):
        raise ValueError(f"it has over {most_rows:,} rows")
    note = "the pictures in it were not read." * (len(read) < len(parts))
    allowance = _Allowance()
    return [_rows(*each, allowance) for each in zip(sheets, surveys, strict=True)], note


def _check_size(archive: ZipFile, parts: list[ZipInfo], megabytes: int, most_tags: int) -> None:
    """Before any XML is parsed, which is what takes long."""
    if sum(part.file_size for part in parts) > megabytes << 20:
        raise ValueError(f"it unpacks to over {megabytes} MB")
    with _reading():
        xmls = (archive.open(part).read(part.file_size) for part in parts)
        tags = sum(xml.count(b"<") - xml.count(b"</") for xml in xmls)
    if tags > most_tags:
        raise ValueError(
            "it has too many cells or styles, counting the empty ones: "
            "copy the rows that you need to a new workbook, or save it as CSV"
        )


def _survey(xml: IO[bytes], most_rows: int) -> _Survey:
    found, number, column, is_filled = _Survey(), 0, 0, False
    cells: dict[int, str] = {}  # of this row
    for _, element in iterparse(xml):
        if element.tag.endswith("}c"):
            column += 1
            if len(element):
                column = coordinate_to_tuple(at)[1] if (at := element.get("r")) else column
                is_filled, found.width = True, max(found.width, min(column, MOST_COLUMNS))
                if (cell := _unseen(element)) is not None:
                    cells[column] = cell
            element.clear()
        elif element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if is_filled:
                found.rows.add(number)
                found.cells |= {(number, at): cell for at, cell in cells.items()}
                if element.get("hidden") in ("1", "true"):
                    found.hidden.add(number)
            if len(found.rows) > most_rows:
                break
            column, is_filled, cells = 0, False, {}
            element.clear()
    return found


def _unseen(cell: Any) -> str | None:
    if cell.find("{*}is//{*}vertAlign") is not None:
        return _with_raised_text(CellRichText.from_tree(cell.find("{*}is")))
    has_value = cell.findtext("{*}v") or cell.get("t") == "str"
    return Unsaved() if cell.find("{*}f") is not None and not has_value else None


def _rows(sheet: Any, survey: _Survey, allowance: _Allowance) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(sheet.iter_rows(max_col=survey.width), 1)
    for number in sorted(survey.rows):
        with _reading():
            row = next((row for at, row in rows if at >= number), ())
        allowance.spend(cell.value for cell in row)
        with _reading():
            cells = [survey.cells.get((number, at), _shown(cell)) for at, cell in enumerate(row, 1)]
        unsaved = [(at, cell) for at, cell in enumerate(cells, 1) if isinstance(cell, Unsaved)]
        for at, cell in unsaved:
            cell.place = f"{get_column_letter(at)}{number}"
        if unsaved or any(cells):
            yield Row(number, cells if unsaved else trimmed(cells), "", number in survey.hidden)


def _shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, CellRichText):
        return _with_raised_text(cell.value)
    return shown(cell.value, cell.number_format or "")


def _with_raised_text(runs: CellRichText) -> str:
    texts = (run if isinstance(run, str) else raised(run.text, run.font.vertAlign) for run in runs)
    return tidy("".join(texts))
