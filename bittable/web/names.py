"""The names that are put to boards and seats. They never go to the air, MQTT or a radio log."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from bittable.messages import say
from gateway.errors import UserError
from protocol.frames import SEATS

if TYPE_CHECKING:
    from bittable.class_list.entries import Entry


class SeatNames(Protocol):
    def of(self, table: int, seat: int, board: str | None = None) -> str | None: ...

    def goes_by_board(self, name: str) -> bool: ...


class Names:
    """A board's name comes before a seat's, and an entry for one site before one for all."""

    def __init__(self, entries: Iterable["Entry"] = (), elsewhere: Iterable["Entry"] = ()) -> None:
        self.entries = list(entries)
        self.elsewhere = list(elsewhere)
        """The rows of other sites, which name nobody here."""
        general_first = sorted(self.entries, key=lambda entry: entry.site is not None)
        self._by_board = {e.board: e.name for e in general_first if e.board}
        self._by_seat = {(e.table, e.seat): e.name for e in general_first if e.seat}

    def at(self, site: str) -> "Names":
        here = (None, site.casefold())
        return Names(
            (entry for entry in self.entries if entry.site in here),
            self.elsewhere + [entry for entry in self.entries if entry.site not in here],
        )

    def of(self, table: int, seat: int, board: str | None = None) -> str | None:
        if not self.entries:
            return None
        by_seat = self._by_seat
        return self.owner(board) or by_seat.get((table, seat)) or by_seat.get((None, seat))

    def owner(self, board: str | None) -> str | None:
        return self._by_board.get(board or "")

    def goes_by_board(self, name: str) -> bool:
        """Only then is it sure to be the same person at any table."""
        return name in self._by_board.values() and name not in self._by_seat.values()


def read_names(path: Path | None) -> Names:
    if path is None:
        return Names()
    from bittable.class_list.entries import MAX_FILE_BYTES, read_entries

    with path.open("rb") as file:
        entries = read_entries(file.read(MAX_FILE_BYTES + 1), str(path), say)
    if extra := next((entry for entry in entries if (entry.seat or 0) > SEATS), None):
        raise UserError(
            f"{path}, line {extra.line}: a table has {SEATS} seats. "
            "Add a table column, or name the class at the console, which goes by board."
        )
    return Names(entries)


def read_site_names(path: Path | None, site: str | None) -> Names:
    """For a command that is about one site. A log does not say which, so `site` may be None."""
    names = read_names(path)
    sites = sorted({entry.site for entry in names.entries if entry.site})
    if site is None and len(sites) > 1:
        raise UserError(f"{path} has names for {' and '.join(sites)}: choose with --site")
    if site is not None and sites and site.casefold() not in sites:
        say(f"{path} has names for {' and '.join(sites)}, and this is {site}: see --site")
    return names if site is None else names.at(site)
