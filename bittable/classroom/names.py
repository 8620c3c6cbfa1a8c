"""The names that are put to boards and seats. They never go to the air, MQTT or a radio log."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from bittable.messages import say
from gateway.errors import UserError

if TYPE_CHECKING:
    from bittable.sheets.class_list.entries import Entry


class SeatNames(Protocol):
    def of(self, table: int, seat: int, board: str | None = None) -> str | None: ...

    def link_terms(self, name: str, seat: int, board: str | None) -> dict[str, str]:
        """What a link needs beside the name to mean this one person."""


class Names:
    """A board's name comes before a seat's, and an entry for one site before one for all."""

    def __init__(self, entries: Iterable["Entry"] = (), elsewhere: Iterable["Entry"] = ()) -> None:
        self.entries = list(entries)
        self.elsewhere = list(elsewhere)
        """The rows of other sites, which name nobody here."""
        general_first = sorted(self.entries, key=lambda entry: entry.site is not None)
        self._by_board = {e.board: e.name for e in general_first if e.board}
        self._by_seat = {(e.table, e.seat): e.name for e in general_first if e.seat}
        named = (*self._by_board.values(), *self._by_seat.values())
        self._uses = Counter(name.casefold() for name in named)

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

    def owner(self, board: str | None, seat: int = 0) -> str | None:
        return self._by_board.get(board or "")

    def during(self, session: int | None, number: int | None, time: str) -> "Names":
        """A list is the same at all times."""
        return self

    def link_terms(self, name: str, seat: int, board: str | None) -> dict[str, str]:
        """A name alone is enough only if it is one board's, and nobody else's."""
        if not board or self.owner(board) != name:
            return {"seat": str(seat)}
        return {} if self._uses[name.casefold()] == 1 else {"board": board}


def read_names(path: Path | None, may_be_plain: bool = False) -> Names:
    """A plain list has no seats and no boards, so it is of use only to a roll call."""
    if path is None:
        return Names()
    from bittable.classroom.class_folder import is_class
    from bittable.sheets.class_list.files import read_entries
    from bittable.sheets.reading import read_file

    if is_class(path):
        raise UserError(
            f"{path} is a class file, which goes with `play --state` or `replay --names`. "
            "Here, give the names file that the console saves."
        )
    entries = read_entries(read_file(path), str(path), say)
    if not may_be_plain and not any(entry.seat or entry.board for entry in entries):
        raise UserError(
            f"{path} does not say who had which seat or board. Number its lines by seat, as in "
            '"1. Otter", or give it a seat or board column.'
        )
    return Names(entries)


def read_site_names(path: Path | None, site: str | None, may_be_plain: bool = False) -> Names:
    """For a command that is about one site. A log does not say which, so `site` may be None."""
    names = read_names(path, may_be_plain)
    sites = sorted({entry.site for entry in names.entries if entry.site})
    if site is None and len(sites) > 1:
        raise UserError(f"{path} has names for {' and '.join(sites)}: choose with --site")
    if site is not None and sites and site.casefold() not in sites:
        say(f"{path} has names for {' and '.join(sites)}, and this is {site}: see --site")
    return names if site is None else names.at(site)
