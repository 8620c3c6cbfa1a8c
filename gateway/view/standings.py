"""What one person's results add up to, and a grid of everyone's for each game."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gateway.words import Event

Cell = str | int | float | None


@dataclass
class Standing:
    """In one game."""

    played: int = 0
    won: int = 0
    points: int = 0
    turns: Counter[int] = field(default_factory=Counter)
    """Of the secrets that were solved."""
    balance: int = 0
    """The dealer's, at the last hand."""
    days: set[str] = field(default_factory=set)

    def add(self, result: Event) -> None:
        self.played += 1
        self.days.add(result["time"][:10])
        if result["game"] == "blackjack":
            self.won += result["winner"] == "player"
            self.points += result["winnings"]
            self.balance = result["balance"]
        elif result["game"] == "bulls":
            self.won += result["solved"]
            self.turns.update([result["turns"]] if result["solved"] else [])
        else:
            self.won += result["outcome"] == "won"
            self.points += result["points"]

    def include(self, later: "Standing") -> None:
        self.played += later.played
        self.won += later.won
        self.points += later.points
        self.turns += later.turns
        self.balance = later.balance
        self.days |= later.days


def by_game() -> defaultdict[str, Standing]:
    return defaultdict(Standing)


class Grid(NamedTuple):
    game: str
    rows: list[dict[str, Cell]]
    """Best first, each by its columns' headings."""

    def lines(self) -> Iterator[str]:
        headings = list(self.rows[0])
        cells = [headings, *([_text(name, row[name]) for name in headings] for row in self.rows)]
        widths = [max(4, *map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            aligned = (
                cell.ljust(width) if heading == "Player" else cell.rjust(width)
                for cell, width, heading in zip(row, widths, headings, strict=True)
            )
            yield "  ".join(aligned).rstrip()


def figures(game: str, standing: Standing) -> dict[str, Cell]:
    played, won = standing.played, standing.won
    if game == "blackjack":
        return {"Won": won, "Lost": played - won, "Winnings": standing.points}
    if game == "bulls":
        mean = sum(standing.turns.elements()) / won if won else None
        best = min(standing.turns, default=None)
        return {"Played": played, "Solved": won, "Mean turns": mean, "Best": best}
    return {"Played": played, "Won": won, "Points": standing.points}


def ranking(game: str, by_balance: bool) -> Callable[[Standing], tuple[int, int]]:
    """A sort key, for the best first."""
    if game == "bulls":
        return lambda standing: (-standing.won, sum(standing.turns.elements()))
    if game == "blackjack" and by_balance:
        return lambda standing: (-standing.balance, 0)
    return lambda standing: (-standing.points, 0)


def _text(heading: str, cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.1f}" if isinstance(cell, float) else f"{cell:{'+' * (heading == 'Winnings')}}"
