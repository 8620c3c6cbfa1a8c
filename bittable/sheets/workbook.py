"""Writes a season as an .xlsx workbook: the standings, and every result."""

from collections.abc import Iterable
from datetime import datetime
from itertools import count
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from bittable.notes import Notes
from bittable.sheets.grid_workbook import cell, heading_cell
from gateway.view.people import Naming, identified
from gateway.view.summary import Summary, result_columns, result_row
from gateway.view.table import Step

ROWS_IN_A_SHEET = 1_000_000  # Excel takes 1,048,576
_WIDTHS = {"Player": 42, "name": 24, "time": 20, "board": 19, "player": 18, "dealer": 18}


def write_workbook(
    steps: Iterable[Step], names: Naming | None, out: BinaryIO, notes: Notes | None = None
) -> list[str]:
    """Returns any warning about the names. `notes` go below the standings."""
    book, summary, columns = Workbook(write_only=True), Summary(names), result_columns(names)
    standings = book.create_sheet("Standings")
    results, written = _results_sheet(book, columns), count(1)
    for event, stick_total in identified(steps):
        summary.add(event)
        if event["type"] == "result":
            row = result_row(event, stick_total, names)
            row["time"] = datetime.fromisoformat(row["time"]).replace(tzinfo=None, microsecond=0)
            results.append([cell(results, row.get(column)) for column in columns])
            if next(written) % ROWS_IN_A_SHEET == 0:
                results = _results_sheet(book, columns)
    _write_standings(standings, summary)
    for note in notes.lines() if notes else ():
        standings.append([cell(standings, note)])
    book.save(out)
    return list(summary.naming_notes())


def _results_sheet(book: Workbook, columns: tuple[str, ...]) -> Any:
    sheet = book.create_sheet("Results")  # a second one is given a number
    sheet.freeze_panes = "A2"
    _set_widths(sheet, columns)
    sheet.append([heading_cell(sheet, column) for column in columns])
    return sheet


def _write_standings(sheet: Any, summary: Summary) -> None:
    grids = list(summary.grids())
    _set_widths(sheet, grids[0].rows[0] if grids else ())
    for grid in grids:
        sheet.append([heading_cell(sheet, summary.heading(grid.game))])
        sheet.append([heading_cell(sheet, heading) for heading in grid.rows[0]])
        for row in grid.rows:
            sheet.append([cell(sheet, value) for value in row.values()])
        sheet.append([])
    for note in summary.notes():
        sheet.append([note])


def _set_widths(sheet: Any, headings: Iterable[str]) -> None:
    for at, heading in enumerate(headings, 1):
        sheet.column_dimensions[get_column_letter(at)].width = _WIDTHS.get(heading, 12)
