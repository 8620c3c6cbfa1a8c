"""What a stream of events adds up to: standings in words, or results as CSV."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TextIO

from gateway.view.commentary import counted, game_title
from gateway.words import OUTCOMES, Event
from protocol.results import HANDS_COLUMNS, WINNERS

CSV_COLUMNS = (*HANDS_COLUMNS, "table", "time")


def write_csv(results: Iterable[tuple[Event, int | None]], out: TextIO) -> None:
    """Each `result` event comes with its dealer's stick total, if that was heard."""
    writer = csv.DictWriter(out, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for event, stick_total in results:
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
        writer.writerow(row)


@dataclass
class _GenericStanding:
    played: int = 0
    won: int = 0
    points: int = 0


@dataclass
class _Standing:
    won: int = 0
    lost: int = 0
    winnings: int = 0
    balance: int = 0
    codes: int = 0
    solved: int = 0
    turns: int = 0
    best: int = 0
    generic: defaultdict[str, _GenericStanding] = field(
        default_factory=lambda: defaultdict(_GenericStanding)
    )

    def add(self, result: Event) -> None:
        if result["game"] == "blackjack":
            self.won += result["winner"] == "player"
            self.lost += result["winner"] == "dealer"
            self.winnings += result["winnings"]
            self.balance = result["balance"]
        elif result["game"] == "bulls":
            self.codes += 1
            if result["solved"]:
                self.solved += 1
                self.turns += result["turns"]
                self.best = min(self.best or result["turns"], result["turns"])
        else:
            standing = self.generic[result["game"]]
            standing.played += 1
            standing.won += result["outcome"] == "won"
            standing.points += result["points"]


@dataclass
class _Table:
    first: str
    last: str = ""
    gaps: int = 0
    rounds: Counter[str] = field(default_factory=Counter)
    seats: defaultdict[int, _Standing] = field(default_factory=lambda: defaultdict(_Standing))


class Summary:
    def __init__(self) -> None:
        self._tables: dict[int, _Table] = {}

    def add(self, event: Event) -> None:
        table = self._tables.get(event["table"])
        if table is None:
            table = self._tables[event["table"]] = _Table(event["time"])
        table.last = event["time"]
        if event["type"] == "round_started":
            table.rounds[event["game"]] += 1
        elif event["type"] == "result":
            table.seats[event["seat"]].add(event)
        elif event["type"] == "gap":
            table.gaps += 1

    def lines(self) -> Iterator[str]:
        if not self._tables:
            yield "Nothing happened: no player joined, and no round was heard."
        for index, (number, table) in enumerate(sorted(self._tables.items())):
            first, last = (time[:19].replace("T", " ") for time in (table.first, table.last))
            if index:
                yield ""
            yield f"Table {number}, {first} to {last.removeprefix(first[:11])} UTC"
            yield from self.standings(number)

    def standings(self, number: int) -> Iterator[str]:
        table = self._tables.get(number) or _Table("")
        seats = sorted(table.seats.items())
        if hands := [(seat, mine) for seat, mine in seats if mine.won + mine.lost]:
            yield from ("", _heading(table, "blackjack"), "Seat   Won  Lost  Winnings  Balance")
            for seat, mine in sorted(hands, key=lambda item: -item[1].balance):
                yield f"{seat:4} {mine.won:5} {mine.lost:5} {mine.winnings:+9} {mine.balance:8}"
        if codes := [(seat, mine) for seat, mine in seats if mine.codes]:
            yield from ("", _heading(table, "bulls"), "Seat  Played  Solved  Mean turns  Best")
            for seat, mine in sorted(codes, key=lambda item: (-item[1].solved, item[1].turns)):
                mean = f"{mine.turns / mine.solved:.1f}" if mine.solved else "-"
                yield f"{seat:4} {mine.codes:7} {mine.solved:7} {mean:>11} {mine.best or '-':>5}"
        for game in sorted({game for _, mine in seats for game in mine.generic}):
            yield from ("", _heading(table, game), "Seat  Played   Won  Points")
            rows = [(seat, mine.generic[game]) for seat, mine in seats if game in mine.generic]
            for seat, row in sorted(rows, key=lambda item: -item[1].points):
                yield f"{seat:4} {row.played:7} {row.won:5} {row.points:7}"
        if table.gaps:
            yield from ("", f"{counted(table.gaps, 'gap')}: some of the play was not heard.")


def _heading(table: _Table, game: str) -> str:
    return f"{game_title(game)}, {counted(table.rounds[game], 'round')}"
