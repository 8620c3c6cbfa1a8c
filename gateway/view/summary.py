"""What a stream of events adds up to: standings by person, or results as CSV."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gateway.events import costs_results
from gateway.games import NAMES, view_of
from gateway.games.game import Cell, GameView, Totals
from gateway.recent import Recent
from gateway.view.commentary import game_title
from gateway.view.people import Naming, Stretch, Stretches, label, name_in, person, site_of
from gateway.view.rounds import ROUNDS_REMEMBERED
from gateway.words import UNKNOWN, Event, counted, table_title
from protocol.frames import TABLES
from protocol.results import HANDS_COLUMNS

CSV_COLUMNS = (*HANDS_COLUMNS, "table", "time", "board")

_Table = tuple[str, int]  # a site and a number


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
class _CountedRound:
    game: str
    is_void: bool = False
    winners: list[tuple[Event, Totals]] = field(default_factory=list)

    def add_rival(self, result: Event, totals: Totals) -> None:
        """A result that comes late may take the round from those who had it."""
        rivals = [*self.winners, (result, totals)]
        best = view_of(result["game"]).winners([each for each, _ in rivals])
        for _, theirs in self.winners:
            theirs.rounds_won -= 1
        self.winners = [rival for rival in rivals if rival[0] in best]
        for _, theirs in self.winners:
            theirs.rounds_won += 1


class Summary:
    """One dealer's boot is listed by seat, as its players knew it. Anything more is a season."""

    def __init__(self, names: Naming | None = None) -> None:
        self._names = names
        self._times: dict[_Table, tuple[str, str]] = {}  # the first and the last
        self._sessions: set[tuple[_Table, int]] = set()  # those with a result
        self._rounds: Counter[tuple[str, bool]] = Counter()  # by game, and whether called off
        self._recent = Recent[tuple[_Table, int, int], _CountedRound](ROUNDS_REMEMBERED * TABLES)
        self._gaps, self._is_corrected = 0, False
        self._stretches = Stretches(names)
        self._totals: dict[Stretch, defaultdict[str, Totals]] = defaultdict(
            lambda: defaultdict(Totals)
        )

    def add(self, event: Event) -> None:
        time, table = event["time"], (site_of(event), event["table"])
        first, last = self._times.get(table, (time, time))
        self._times[table] = min(first, time), max(last, time)
        match event["type"]:
            case "round_started" | "round_ended":
                self._count_round(table, event)
            case "joined":
                self._stretches.of(event)
            case "result":
                self._sessions.add((table, event["session"]))
                game, its_round = view_of(event["game"]), self._count_round(table, event)
                totals = self._totals[self._stretches.of(event)][event["game"]]
                totals.add(event, game)
                if game.scores_by_round:
                    its_round.add_rival(event, totals)
            case "gap":
                self._gaps += costs_results(event)
            case "corrected":
                self._is_corrected = True

    def _count_round(self, table: _Table, event: Event) -> _CountedRound:
        """Once, however many of its events come, and however late."""
        key = table, event["session"], event["round"]
        known = self._recent.get(key)
        # Two simulated games with one seed have one session.
        if known and event["type"] != "round_started":
            self._rounds[known.game, known.is_void] -= 1
        else:
            known = self._recent.keep(key, _CountedRound(UNKNOWN))
        if known.game == UNKNOWN:
            known.game = event["game"]
        known.is_void |= event.get("reason") == "void"
        self._rounds[known.game, known.is_void] += 1
        return known

    def lines(self) -> Iterator[str]:
        if not self._times:
            yield "Nothing happened: no player joined, and no round was heard."
        for table, times in sorted(self._times.items()):
            first, last = (time[:19].replace("T", " ") for time in times)
            yield f"{table_title(*table)}, {first} to {last.removeprefix(first[:11])} UTC"
        yield from self.standings()

    def standings(self) -> Iterator[str]:
        for grid in self.grids():
            yield from ("", self.heading(grid.game), *grid.lines())
        for note in self.notes():
            yield from ("", note)

    def heading(self, game: str) -> str:
        played, void = self._rounds[game, False], self._rounds[game, True]
        called_off = f", and {void} called off" if void else ""
        return f"{game_title(game)}, {counted(played, 'round')}{called_off}"

    def grids(self) -> Iterator[Grid]:
        people, is_season = self._people(), self._is_season()
        by_game = defaultdict[str, dict[int, Totals]](lambda: defaultdict(Totals))
        for at, own in enumerate(people):
            for stretch in own:
                for game, its_totals in self._totals[stretch].items():
                    by_game[game][at].include(its_totals)
        for game in sorted(by_game, key=lambda game: (game not in NAMES.values(), game)):
            view, totals, rows = view_of(game), by_game[game], []
            has_ties = any(each.drawn for each in totals.values())
            for at in sorted(
                totals, key=lambda at: (view.order(totals[at], is_season), people[at][0].seat)
            ):
                row = self._row(people[at], totals[at], view, is_season)
                rows.append(row | {"Tied": totals[at].drawn} if has_ties else row)
            yield Grid(game, rows)

    def notes(self) -> Iterator[str]:
        if self._gaps:
            yield f"{counted(self._gaps, 'gap')}: some results were not heard."
        if self._is_corrected:
            yield (
                "The host corrected a mark or handed a board over. These are the results as they "
                "were first given; `bittable marks` has them as they stand."
            )
        if unknown := sum(not (own[0].board or own[0].holder) for own in self._people()):
            stretches = counted(unknown, "stretch", "stretches")
            yield f"Kept apart: {stretches} of play at a seat whose board is unknown."
        yield from self.naming_notes()

    def naming_notes(self) -> Iterator[str]:
        names = self._names
        by_seat = (own[0].name(names) for own in self._people() if not own[0].owner(names))
        if self._is_season() and any(by_seat):
            yield (
                "Some names go by seat, and seats change from day to day, so those totals go by "
                "board. Give the names file a board column."
            )

    def _people(self) -> list[list[Stretch]]:
        people: defaultdict[Hashable, list[Stretch]] = defaultdict(list)
        for stretch in self._totals:
            people[person(stretch, self._names)].append(stretch)
        return list(people.values())

    def _is_season(self) -> bool:
        people = self._people()
        seats = [seat for own in people for seat in {each.seat for each in own}]
        return len(self._sessions) > 1 or not len(seats) == len(set(seats)) == len(people)

    def _row(
        self, own: list[Stretch], totals: Totals, game: GameView, is_season: bool
    ) -> dict[str, Cell]:
        figures = game.figures(totals, is_season)
        if is_season:
            return {"Player": label(own, self._names), "Days": len(totals.days), **figures}
        name = {"Player": own[0].name(self._names)} if self._names else {}
        return {"Seat": own[0].seat, **figures, **name}
