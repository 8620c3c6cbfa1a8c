"""What was read from a quiz or a class list, with every doubt, for a preview or a terminal."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bittable.sheets.cells import Row, Unsaved
from gateway.errors import UserError
from gateway.words import Json

MOST_MEGABYTES = 10
MOST_ROWS = 10_000
FAULTS_NAMED = 5


class Doubt(ValueError):
    """It could be read two ways, so only the teacher can settle it."""


@dataclass
class Item:
    """One question or child."""

    row: int
    fields: Json
    """As far as they could be read, even if they cannot be used."""
    notes: list[str] = field(default_factory=list)
    fault: str = ""
    """Why it is left out, if it is."""
    is_in_doubt: bool = False

    @contextmanager
    def checking(self) -> Iterator[None]:
        """A ValueError leaves it out. Its first fault is the one that is told."""
        try:
            yield
        except ValueError as error:
            if not self.fault:
                self.fault, self.is_in_doubt = str(error), isinstance(error, Doubt)


@dataclass
class Reading:
    headings: list[str] = field(default_factory=list)
    """For each column: its heading, or else its first cell."""
    meanings: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubt: str = ""
    """About the columns."""

    def settled(self, name: str, nothing: str, notify: Callable[[str], None]) -> list[Item]:
        """With no preview. Raises UserError for any doubt, or with `nothing` if none is usable."""
        usable = [item for item in self.items if not item.fault]
        if self.doubt:
            raise UserError(f"{name}: {self.doubt}")
        bad = [item for item in self.items if item.is_in_doubt or not usable]
        if bad or not usable:
            faults = [f"{name}, row {item.row}: {item.fault}" for item in bad[:FAULTS_NAMED]]
            more = [f"and {len(bad) - FAULTS_NAMED} more"] * (len(bad) > FAULTS_NAMED)
            raise UserError("\n".join(faults + more) or f"{name}: {nothing}")
        for note in self.notes:
            notify(f"{name}: {note}")
        for item in self.items:
            if item.fault:
                notify(f"{name}, row {item.row} is left out: {item.fault}")
            for note in () if item.fault else item.notes:
                notify(f"{name}, row {item.row}: {note}")
        return usable


def read_file(path: Path) -> bytes:
    """Of a file that is too big, just enough to see that it is."""
    with path.open("rb") as file:
        return file.read((MOST_MEGABYTES << 20) + 1)


def opened(data: bytes) -> io.BufferedReader:
    """For the reader, which can then look at all of it to find its encoding."""
    if len(data) > MOST_MEGABYTES << 20:
        raise ValueError(f"it is over {MOST_MEGABYTES} MB")
    return io.BufferedReader(io.BytesIO(data), len(data) + 1)


@contextmanager
def naming_the_file(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise UserError(f"{name}: {error}") from None


def item_of(row: Row, meanings: list[str]) -> Item:
    """With no fields yet, but with what the reader found amiss in the columns that are used."""
    item = Item(row.number, {}, ["it is hidden in the workbook"] * row.is_hidden)
    with item.checking():
        if row.doubt:
            raise Doubt(row.doubt)
        for at, cell in enumerate(row.cells):
            if isinstance(cell, Unsaved) and (not meanings or any(meanings[at : at + 1])):
                raise Doubt(
                    f"cell {cell.place} is a formula with no saved value: "
                    "open the file in a spreadsheet, and save it again"
                )
    return item
