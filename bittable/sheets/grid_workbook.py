"""Writes grids of cells as the sheets of an .xlsx workbook, in which text stays text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from gateway.view.summary import as_text

_BOLD = Font(bold=True)
_WIDTH = 16


def write_grids(grids: Mapping[str, Iterable[Sequence[object]]], out: BinaryIO) -> None:
    """By each sheet's name. The first row of a grid has its headings."""
    book = Workbook(write_only=True)
    for name, grid in grids.items():
        sheet, rows = book.create_sheet(name), iter(grid)
        headings = [heading_cell(sheet, str(heading)) for heading in next(rows)]
        sheet.freeze_panes = "B2"
        for at, heading in enumerate(headings, 1):
            heading.alignment = Alignment(wrap_text=True, vertical="top")
            sheet.column_dimensions[get_column_letter(at)].width = _WIDTH
        sheet.append(headings)
        for row in rows:
            sheet.append([cell(sheet, value) for value in row])
    book.save(out)


def heading_cell(sheet: Any, text: str) -> Any:
    heading = _text_cell(sheet, text)
    heading.font = _BOLD
    return heading


def cell(sheet: Any, value: object) -> object:
    if isinstance(value, float):
        return round(value, 2)
    is_plain = not isinstance(value, str) or value[:1].isalnum() and value.isprintable()
    return value if is_plain else _text_cell(sheet, str(value))


def _text_cell(sheet: Any, text: str) -> Any:
    made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", text))
    made.data_type = "s"  # openpyxl would take "=..." for a formula
    made.quotePrefix = as_text(text) != text  # and so would Excel, once the cell was edited
    return made
