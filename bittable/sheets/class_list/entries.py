"""A child on a class list, from one row's fields. Raises ValueError, in words for the teacher."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from os.path import commonprefix

from bittable.sheets.cells import on_one_line
from protocol.frames import SEATS, TABLES

MAX_NAME = 40
FIELDS = ("name", "surname", "id", "seat", "table", "board", "site")


@dataclass(frozen=True)
class Entry:
    """A table or site of None stands for every one."""

    name: str
    site: str | None = None
    table: int | None = None
    seat: int | None = None
    board: str | None = None
    given_name: str = ""
    """`name` without the part of the surname that tells namesakes apart, if it has one."""
    surname: str = ""
    school_id: str = ""


def entry_of(fields: dict[str, str]) -> Entry:
    """A field is one of FIELDS, and may be missing or empty. A board comes before a seat."""
    name, surname, school_id, seat, table, board, site = (
        unicodedata.normalize("NFC", on_one_line(fields.get(each, ""))) for each in FIELDS
    )
    if not name:
        raise ValueError("the name is missing")
    if len(name) > MAX_NAME:
        raise ValueError(f"a name has at most {MAX_NAME} characters")
    entry = Entry(
        name, site.casefold() or None, surname=surname[:MAX_NAME], school_id=school_id[:MAX_NAME]
    )
    if board:
        return replace(entry, board=_board(board))
    return replace(entry, table=_number("table", table, TABLES), seat=_number("seat", seat, SEATS))


def _board(cell: str) -> str:
    digits = re.sub(r"^'|^0x|[\s:-]", "", cell.lower())
    if not re.fullmatch(r"[0-9a-f]{16}", digits):
        raise ValueError(
            "a board is 16 hex digits, such as 4ed6-8c41-c470-b1f7. "
            "Without the dashes, a spreadsheet may take it for a number and round it."
        )
    return digits


def whole_number(cell: str) -> int | None:
    found = re.fullmatch(r"(?:(?:seat|table) )?['#+]?(\d{1,9})(?:[.,]0{0,2}|\))?", cell, re.I)
    return int(found[1]) if found else None


def _number(what: str, cell: str, highest: int) -> int | None:
    number = whole_number(cell)
    if cell and number is None:
        raise ValueError(f"the {what} is not a number: give 1 to {highest}")
    if number is not None and not 1 <= number <= highest:
        raise ValueError(f"{what} {number} is not from 1 to {highest}")
    return number


def repeats(entries: dict[int, Entry]) -> dict[int, str]:
    """By row, as they are: why one cannot stand beside an earlier one."""
    first: dict[object, int] = {}
    faults = {}
    for row, entry in entries.items():
        earlier = first.setdefault((entry.site, entry.table, entry.seat, entry.board), row)
        other = entries[earlier]
        is_another = (other.name, other.surname) != (entry.name, entry.surname)
        if earlier != row and (entry.seat or entry.board and is_another):
            what = f"board {entry.board}" if entry.board else f"seat {entry.seat}"
            faults[row] = f"{what} is named twice: see row {earlier}"
    return faults


def labelled(entries: list[Entry]) -> list[Entry]:
    told: dict[Entry, str] = {}
    sites = defaultdict(list)
    for entry in entries:
        sites[entry.site].append(entry)
    for there in sites.values():
        labels = told_apart([(entry.name, entry.surname) for entry in there])
        told |= dict(zip(there, labels, strict=True))
    return [
        replace(entry, name=told[entry], given_name=entry.name * (told[entry] != entry.name))
        for entry in entries
    ]


def told_apart(names: list[tuple[str, str]]) -> list[str]:
    """Those who share a name get as little of their surnames as tells them apart."""
    folded = [(name.casefold(), surname.casefold()) for name, surname in names]
    letters = dict.fromkeys(folded, 0)
    for one, other in pairwise(sorted(letters)):  # the likest surname is a neighbour
        if one[0] == other[0]:
            enough = len(commonprefix([one[1], other[1]])) + 1
            letters[one], letters[other] = max(letters[one], enough), enough
    return [
        f"{name} {surname[: letters[key]]}"[:MAX_NAME].strip()
        for (name, surname), key in zip(names, folded, strict=True)
    ]
