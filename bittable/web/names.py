"""Reads the names that a page puts to seats. They go nowhere but the page."""

import csv
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from gateway.errors import UserError
from gateway.text import sniff_encoding
from protocol.frames import SEATS, TABLES

MAX_FILE_BYTES = 100 * 1024
MAX_NAME = 40
_NAME_HEADINGS = ("name", "names", "first name")  # the first that a sheet has is used
_FORMS = "write NAME, or SEAT,NAME, or TABLE,SEAT,NAME"

Row = tuple[int, list[str]]  # a line's number, and its cells


class SeatNames(Protocol):
    def of(self, table: int, seat: int) -> str | None: ...


@dataclass(frozen=True)
class Names:
    _by_place: dict[tuple[int | None, int], str] = field(default_factory=dict)
    """By table and seat. A table of None stands for every table."""

    def of(self, table: int, seat: int) -> str | None:
        return self._by_place.get((table, seat)) or self._by_place.get((None, seat)) or None


def read_names(path: Path | None) -> Names:
    """Lines of `seat,name` or `table,seat,name`; bare names in order; or a sheet with headings."""
    if path is None:
        return Names()
    headings, rows = _below_headings(list(enumerate(map(_cells, _text(path).splitlines()), 1)))
    names: dict[tuple[int | None, int], str] = {}
    lines: dict[tuple[int | None, int], int] = {}
    seat = 0
    for number, cells in rows:
        if not any(cells) or cells[0].startswith(("# ", "sep=")):
            continue
        try:
            fields = dict(zip(headings or _columns_of(cells), cells, strict=False))
            table, seat, name = _entry(fields, next_seat=seat + 1)
            if (table, seat) in names:
                raise ValueError(f"seat {seat} is named twice: see line {lines[table, seat]}")
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
        names[table, seat], lines[table, seat] = name, number
    if not any(names.values()):
        raise UserError(f"{path} holds no names: {_FORMS}")
    return Names(names)


def _below_headings(rows: list[Row]) -> tuple[list[str], list[Row]]:
    for number, cells in rows:
        lowered = [cell.lower() for cell in cells]
        for heading in _NAME_HEADINGS:
            if heading in lowered:
                return ["name" if cell == heading else cell for cell in lowered], rows[number:]
    return [], rows


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is over {MAX_FILE_BYTES // 1024} KB, too big for a list of names")
    try:
        text = data.decode(sniff_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # Excel's plain CSV
    if "\0" in text:
        raise UserError(f"{path} is not a text file: save it as CSV")
    return text


def _cells(line: str) -> list[str]:
    separator = re.search(r"[,;\t]", line)
    reader = csv.reader([line], delimiter=separator[0] if separator else ",", skipinitialspace=True)
    return [" ".join(cell.split()) for cell in next(reader)]


def _columns_of(cells: list[str]) -> tuple[str, ...]:
    """The name follows up to two numbers."""
    numbers = next((at for at, cell in enumerate(cells) if not cell.isdecimal()), len(cells))
    if numbers > 2 or any(cells[numbers + 1 :]):
        raise ValueError(_FORMS)
    return ("table", "seat", "name")[2 - numbers :]


def _entry(fields: dict[str, str], next_seat: int) -> tuple[int | None, int, str]:
    name = fields.get("name", "")
    if "seat" not in fields and name[:1].isdecimal():
        raise ValueError(f"put a comma after the seat: {_FORMS}")
    if len(name) > MAX_NAME:
        raise ValueError(f"a name has at most {MAX_NAME} characters")
    table = _number("table", fields["table"], TABLES) if fields.get("table") else None
    return table, _number("seat", fields.get("seat", str(next_seat)), SEATS), name


def _number(what: str, cell: str, highest: int) -> int:
    if not (cell.isdecimal() and 1 <= int(cell) <= highest):
        raise ValueError(f"{what} {cell or '(blank)'} is not from 1 to {highest}")
    return int(cell)
