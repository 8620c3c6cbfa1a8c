"""What a stream of events adds up to: standings by person, or results as CSV."""

import csv
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TextIO

from gateway.events import costs_results
from gateway.games import NAMES, view_of
from gateway.games.game import Cell, Totals
from gateway.scores import places
from gateway.view.commentary import game_title
from gateway.view.people import Naming, Stretch, Stretches, label, name_in, person, site_of
from gateway.view.round_count import RoundCount
from gateway.words import Event, counted, table_title
from protocol.results import HANDS_COLUMNS

CSV_COLUMNS = (*HANDS_COLUMNS, "table", "time", "board")


def write_csv(
    results: Iterable[tuple[Event, int | None]], out: TextIO, names: Naming | None = None
) -> None:
    """Each `result` event comes with its dealer's stick total, if that was heard."""
    writer = csv.DictWriter(out, result_columns(names), extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for event, stick_total in results:
        row = result_row(event, stick_total, names)
        writer.writerow(row | {"name": as_text(row["name"] or "")})


def as_text(name: str) -> str:
    """For CSV, in which a spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def result_columns(names: Naming | None) -> tuple[str, ...]:
    return (*CSV_COLUMNS, "name") if names else CSV_COLUMNS


def result_row(event: Event, stick_total: int | None, names: Naming | None) -> Event:
    row = event | view_of(event["game"]).columns(event, stick_total)
    row["name"] = name_in(event, names)
    return row


class Grid(NamedTuple):
    game: str
    rows: list[dict[str, Cell]]
    """Best first, each by its columns' headings."""

    def lines(self) -> Iterator[str]:
        headings = list(self.rows[0])
        cells = [headings, *([_text(row[name]) for name in headings] for row in self.rows)]
        widths = [max(4, *map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            aligned = (
                cell.ljust(width) if heading == "Player" else cell.rjust(width)
                for cell, width, heading in zip(row, widths, headings, strict=True)
            )
            yield "  ".join(aligned).rstrip()


def _text(cell: Cell) -> str:
    return "-" if cell is None else f"{cell:.1f}" if isinstance(cell, float) else str(cell)


@dataclass
class _Activity:
    first: str
    last: str
    gaps: int = 0
    is_corrected: bool = False
    count: RoundCount = field(default_factory=RoundCount)
    sessions: set[int | None] = field(default_factory=set)
    """Those with a result."""


class Summary:
    """One dealer's boot is listed by seat, as its players knew it. Anything more is a season."""

    def __init__(self, names: Naming | None = None) -> None:
        self._names = names
        self._tables: dict[tuple[str, int], _Activity] = {}  # by site and number
        self._stretches = Stretches(names)
        self._totals: dict[Stretch, defaultdict[str, Totals]] = defaultdict(
            lambda: defaultdict(Totals)
        )

    def add(self, event: Event) -> None:
        time, place = event["time"], (site_of(event), event["table"])
        table = self._tables.get(place)
        if table is None:
            table = self._tables[place] = _Activity(time, time)
        table.first, table.last = min(table.first, time), max(table.last, time)
        if event["type"] in ("round_started", "round_ended"):
            table.count.add(event)
        elif event["type"] == "joined":
            self._stretches.of(event)
        elif event["type"] == "result":
            table.sessions.add(event.get("session"))
            game = event["game"]
            totals = self._totals[self._stretches.of(event)][game]
            totals.add(event, view_of(game))
            table.count.add(event, totals)
        elif event["type"] == "gap":
            table.gaps += costs_results(event)
        elif event["type"] == "corrected":
            table.is_corrected = True

    def lines(self) -> Iterator[str]:
        if not self._tables:
            yield "Nothing happened: no player joined, and no round was heard."
        for place, table in sorted(self._tables.items()):
            first, last = (time[:19].replace("T", " ") for time in (table.first, table.last))
            yield f"{table_title(*place)}, {first} to {last.removeprefix(first[:11])} UTC"
        yield from self.standings(None)

    def standings(self, number: int | None) -> Iterator[str]:
        """Of one table, or of all."""
        for grid in self.grids(number):
            yield from ("", self.heading(grid.game, number), *grid.lines())
        for note in self.notes(number):
            yield from ("", note)

    def heading(self, game: str, number: int | None = None) -> str:
        counts = [table.count.rounds for table in self._chosen(number)]
        played, void = (sum(each[game, is_void] for each in counts) for is_void in (False, True))
        called_off = f", and {void} called off" if void else ""
        return f"{game_title(game)}, {counted(played, 'round')}{called_off}"

    def grids(self, number: int | None = None) -> Iterator[Grid]:
        people, is_season = self._people(number), self._is_season(number)
        played = {game for own in people for stretch in own for game in self._totals[stretch]}
        for game in sorted(played, key=lambda game: (game not in NAMES.values(), game)):
            view, totals = view_of(game), defaultdict[int, Totals](Totals)
            for at, own in enumerate(people):
                for stretch in own:
                    if game in self._totals[stretch]:
                        totals[at].include(self._totals[stretch][game])
            merits = {at: view.merit(each, is_season) for at, each in totals.items()}
            place = places({at: score for at, (score, _) in merits.items()})
            order = sorted(totals, key=lambda at: (place[at], merits[at][1], people[at][0].seat))
            rows = [self._row(game, people[at], totals[at], is_season) for at in order]
            if any(each.drawn for each in totals.values()):
                rows = [
                    row | {"Tied": totals[at].drawn} for row, at in zip(rows, order, strict=True)
                ]
            yield Grid(game, rows)

    def notes(self, number: int | None = None) -> Iterator[str]:
        people = self._people(number)
        if gaps := sum(table.gaps for table in self._chosen(number)):
            yield f"{counted(gaps, 'gap')}: some results were not heard."
        if any(table.is_corrected for table in self._chosen(number)):
            yield (
                "The host corrected a mark or handed a board over. These are the results as they "
                "were first given; `bittable marks` has them as they stand."
            )
        if unknown := sum(not (own[0].board or own[0].holder) for own in people):
            stretches = counted(unknown, "stretch", "stretches")
            yield f"Kept apart: {stretches} of play at a seat whose board is unknown."
        yield from self.naming_notes(number)

    def naming_notes(self, number: int | None = None) -> Iterator[str]:
        names, people = self._names, self._people(number)
        by_seat = (own[0].name(names) for own in people if not own[0].owner(names))
        if self._is_season(number) and any(by_seat):
            yield (
                "Some names go by seat, and seats change from day to day, so those totals go by "
                "board. Give the names file a board column."
            )

    def _chosen(self, number: int | None) -> list[_Activity]:
        return [table for (_, at), table in self._tables.items() if number in (None, at)]

    def _people(self, number: int | None) -> list[list[Stretch]]:
        people: defaultdict[Hashable, list[Stretch]] = defaultdict(list)
        for stretch in self._totals:
            if number in (None, stretch.table):
                people[person(stretch, self._names)].append(stretch)
        return list(people.values())

    def _is_season(self, number: int | None) -> bool:
        seats = [seat for own in self._people(number) for seat in {each.seat for each in own}]
        one_each = len(seats) == len(set(seats)) == len(self._people(number))
        return not one_each or sum(len(table.sessions) for table in self._chosen(number)) > 1

    def _row(
        self, game: str, own: list[Stretch], totals: Totals, is_season: bool
    ) -> dict[str, Cell]:
        figures = view_of(game).figures(totals, is_season)
        if is_season:
            return {"Player": label(own, self._names), "Days": len(totals.days), **figures}
        name = {"Player": own[0].name(self._names)} if self._names else {}
        return {"Seat": own[0].seat, **figures, **name}
