"""What a stream of events adds up to: standings by person, or results as CSV."""

import csv
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from gateway.view.commentary import counted, game_title
from gateway.view.people import Naming, Stretch, Stretches, label
from gateway.view.standings import Cell, Grid, Standing, by_game, figures, ranking
from gateway.words import GAMES, OUTCOMES, Event
from protocol.results import HANDS_COLUMNS, WINNERS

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
    row = dict(event)
    if event["game"] == "blackjack":
        row["player"], row["dealer"] = " ".join(event["player"]), " ".join(event["dealer"])
        row["dealer_total"] = event["dealer_total"] if event["dealer"] else None
        row["stick_total"] = stick_total
    elif event["game"] == "bulls":
        row["solved"] = int(event["solved"])
    else:
        row["player"], row["winner"] = (
            event["choice"],
            WINNERS[OUTCOMES.index(event["outcome"])],
        )
        row["winnings"], row["balance"] = event["points"], event["score"]
    row["name"] = names and names.of(event["table"], event["seat"], event.get("board"))
    return row


@dataclass
class _Table:
    first: str
    last: str
    gaps: int = 0
    rounds: Counter[str] = field(default_factory=Counter)
    sessions: set[int | None] = field(default_factory=set)
    """Those with a result."""


class Summary:
    """One dealer's boot is listed by seat, as its players knew it. Anything more is a season."""

    def __init__(self, names: Naming | None = None) -> None:
        self._names = names
        self._tables: dict[int, _Table] = {}
        self._stretches = Stretches()
        self._standings: defaultdict[Stretch, defaultdict[str, Standing]] = defaultdict(by_game)

    def add(self, event: Event) -> None:
        time = event["time"]
        table = self._tables.get(event["table"])
        if table is None:
            table = self._tables[event["table"]] = _Table(time, time)
        table.first, table.last = min(table.first, time), max(table.last, time)
        if event["type"] == "round_started":
            table.rounds[event["game"]] += 1
        elif event["type"] == "joined":
            self._stretches.of(event)
        elif event["type"] == "result":
            table.sessions.add(event.get("session"))
            self._standings[self._stretches.of(event)][event["game"]].add(event)
        elif event["type"] == "gap":
            table.gaps += 1

    def lines(self) -> Iterator[str]:
        if not self._tables:
            yield "Nothing happened: no player joined, and no round was heard."
        for number, table in sorted(self._tables.items()):
            first, last = (time[:19].replace("T", " ") for time in (table.first, table.last))
            yield f"Table {number}, {first} to {last.removeprefix(first[:11])} UTC"
        yield from self.standings(None)

    def standings(self, number: int | None) -> Iterator[str]:
        """Of one table, or of all."""
        for grid in self.grids(number):
            yield from ("", self.heading(grid.game, number), *grid.lines())
        for note in self.notes(number):
            yield from ("", note)

    def heading(self, game: str, number: int | None = None) -> str:
        rounds = sum(table.rounds[game] for table in self._chosen(number))
        return f"{game_title(game)}, {counted(rounds, 'round')}"

    def grids(self, number: int | None = None) -> Iterator[Grid]:
        people, is_season = self._people(number), self._is_season(number)
        played = {game for own in people for stretch in own for game in self._standings[stretch]}
        for game in sorted(played, key=lambda game: (game not in GAMES.values(), game)):
            rows, rank = [], ranking(game, by_balance=not is_season)
            for own in people:
                total = Standing()
                for stretch in own:
                    if standing := self._standings[stretch].get(game):
                        total.include(standing)
                if total.played:
                    row = self._season_row if is_season else self._seat_row
                    rows.append((rank(total), own[0].seat, row(game, own, total)))
            yield Grid(game, [row for *_, row in sorted(rows, key=lambda row: row[:2])])

    def notes(self, number: int | None = None) -> Iterator[str]:
        people = self._people(number)
        if gaps := sum(table.gaps for table in self._chosen(number)):
            yield f"{counted(gaps, 'gap')}: some of the play was not heard."
        if unknown := sum(not own[0].board for own in people):
            stretches = counted(unknown, "stretch", "stretches")
            yield f"Kept apart: {stretches} of play at a seat whose board is unknown."
        yield from self.naming_notes(number)

    def naming_notes(self, number: int | None = None) -> Iterator[str]:
        names, people = self._names, self._people(number)
        by_seat = (own[0].name(names) for own in people if names and not names.owner(own[0].board))
        if self._is_season(number) and any(by_seat):
            yield (
                "Some names go by seat, and seats change from day to day, so those totals go by "
                "board. Give the names file a board column."
            )

    def _chosen(self, number: int | None) -> list[_Table]:
        return [table for at, table in self._tables.items() if number in (None, at)]

    def _people(self, number: int | None) -> list[list[Stretch]]:
        people: defaultdict[Hashable, list[Stretch]] = defaultdict(list)
        for stretch in self._standings:
            if number in (None, stretch.table):
                people[stretch.person(self._names)].append(stretch)
        return list(people.values())

    def _is_season(self, number: int | None) -> bool:
        seats = [seat for own in self._people(number) for seat in {each.seat for each in own}]
        one_each = len(seats) == len(set(seats)) == len(self._people(number))
        return not one_each or sum(len(table.sessions) for table in self._chosen(number)) > 1

    def _season_row(self, game: str, own: list[Stretch], total: Standing) -> dict[str, Cell]:
        return {"Player": label(own, self._names), "Days": len(total.days), **figures(game, total)}

    def _seat_row(self, game: str, own: list[Stretch], total: Standing) -> dict[str, Cell]:
        row: dict[str, Cell] = {"Seat": own[0].seat} | figures(game, total)
        if game == "blackjack":
            row["Balance"] = total.balance
        if self._names:
            row["Player"] = own[0].name(self._names)
        return row
