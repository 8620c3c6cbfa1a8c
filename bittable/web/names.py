"""Reads the names that a page puts to seats. They go nowhere but the page."""

import codecs
import csv
import re
from dataclasses import dataclass, field
from pathlib import Path

from bittable.errors import UserError
from protocol.frames import SEATS, TABLES

MAX_FILE_BYTES = 256 * 1024
MAX_NAME = 40
_HEADINGS = {"table", "seat", "name", "names"}
_FORMS = "write NAME, or SEAT,NAME, or TABLE,SEAT,NAME"


@dataclass(frozen=True)
class Names:
    _by_place: dict[tuple[int | None, int], str] = field(default_factory=dict)
    """By table and seat. A table of None stands for every table."""

    def of(self, table: int, seat: int) -> str | None:
        return self._by_place.get((table, seat)) or self._by_place.get((None, seat))


def read_names(path: Path | None) -> Names:
    """Lines of `seat,name` or `table,seat,name`; or bare names, in order of seat."""
    if path is None:
        return Names()
    names: dict[tuple[int | None, int], str] = {}
    for number, line in enumerate(_text(path).splitlines(), 1):
        try:
            cells = _cells(line)
            if not cells or cells[0].startswith("#") or {c.lower() for c in cells} <= _HEADINGS:
                continue
            table, seat, name = _entry(cells, next_seat=len(names) + 1)
            if (table, seat) in names:
                raise ValueError(f"seat {seat} is named twice")
        except (ValueError, csv.Error) as error:
            raise UserError(f"{path}, line {number}: {error}") from None
        names[table, seat] = name
    if not any(names.values()):
        raise UserError(f"{path} holds no names: {_FORMS}")
    return Names(names)


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is over {MAX_FILE_BYTES // 1024} KB, too big for a list of names")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # Excel's plain CSV
    if "\0" in text:
        raise UserError(f"{path} is not a text file: save it as CSV")
    return text


def _cells(line: str) -> list[str]:
    separator = re.search(r"[,;\t]", line)
    row = next(
        csv.reader([line], delimiter=separator[0] if separator else ",", skipinitialspace=True)
    )
    cells = [" ".join(cell.split()) for cell in row]
    while cells and not cells[-1] and not cells[-2:][0].isdecimal():
        cells.pop()
    return [] if line.lower().startswith("sep=") else cells


def _entry(cells: list[str], next_seat: int) -> tuple[int | None, int, str]:
    *place, name = cells
    if len(place) > 2 or not all(cell.isdecimal() for cell in place):
        raise ValueError(_FORMS)
    if not place and name[0].isdecimal():
        raise ValueError(f"put a comma after the seat: {_FORMS}")
    seat = int(place[-1]) if place else next_seat
    table = int(place[0]) if len(place) == 2 else None
    if not 1 <= seat <= SEATS:
        raise ValueError(f"seat {seat} is not from 1 to {SEATS}")
    if table is not None and not 1 <= table <= TABLES:
        raise ValueError(f"table {table} is not from 1 to {TABLES}")
    if len(name) > MAX_NAME:
        raise ValueError(f"a name has at most {MAX_NAME} characters")
    return table, seat, name
