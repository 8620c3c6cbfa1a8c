"""What a listener needs to know of a game. Each module beside this one supplies it for one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

from gateway.events import EventBuilder, Round
from gateway.words import Event, Json
from protocol.frames import STATE_PLAYING
from protocol.messages import RulesMessage, SeatMessage, TableMessage

HISTORY_SHOWN = 40
Cell = str | int | float | None
_ENDINGS = {
    "stuck": "stuck",
    "five_cards": "held five cards",
    "timed_out": "ran out of time",
    "gave_up": "gave up",
}


@dataclass
class PastScores:
    """What a seat's earlier frames gave, and its latest does not repeat."""

    history: list[tuple[int, int]] = field(default_factory=list)
    """The last rounds, each with the score after it, for the chart."""
    by_game: dict[str, int] = field(default_factory=dict)

    def add_to_history(self, number: int, score: int) -> None:
        self.history.append((number, score))
        del self.history[:-HISTORY_SHOWN]


class Part(ABC):
    """One seat's part in one round."""

    state = STATE_PLAYING
    result: Event | None = None

    def __init__(self, of: Round, seat: int, builder: EventBuilder, past: PastScores) -> None:
        self.round, self._seat, self._builder, self._past = of, seat, builder, past

    @abstractmethod
    def follow(self, block: Any, message: SeatMessage) -> None:
        """Tells whatever is news in one of the game's blocks. `state` is still the earlier one."""

    @abstractmethod
    def settle(self, result: Any, message: SeatMessage) -> Json:
        """The game's fields of the `result` event."""

    @abstractmethod
    def describe(self, rules: RulesMessage | None) -> Json:
        """The game's fields of the seat in `state`."""

    def _of_result(self, *names: str) -> Json | None:
        return self.result and {name: self.result[name] for name in names if name in self.result}


@dataclass
class Totals:
    """What one person's results in one game add up to."""

    played: int = 0
    won: int = 0
    rounds_won: int = 0
    """Of a game that `scores_by_round`."""
    drawn: int = 0
    amount: int = 0
    """The sum of `GameView.amount`."""
    winning_amounts: set[int] = field(default_factory=set)
    days: set[str] = field(default_factory=set)
    last: Event = field(default_factory=dict)

    def add(self, result: Event, game: "GameView") -> None:
        amount = game.amount(result)
        self.played, self.amount, self.last = self.played + 1, self.amount + amount, result
        self.days.add(result["time"][:10])
        self.drawn += game.has_drawn(result)
        if game.has_won(result):
            self.won += 1
            self.winning_amounts.add(amount)

    def include(self, later: "Totals") -> None:
        self.played += later.played
        self.won += later.won
        self.rounds_won += later.rounds_won
        self.drawn += later.drawn
        self.amount += later.amount
        self.winning_amounts |= later.winning_amounts
        self.days |= later.days
        self.last = later.last


class GameView(ABC):
    number: int
    name: str
    title: str
    blocks: tuple[type, ...]
    """Its blocks in SEAT frames, decoded."""
    part: type[Part]
    scores_by_round = False
    """Whether its score counts the rounds won, and not the `amount` of each result."""

    def game_in(self, block: Any) -> tuple[int, str | None]:
        """The number of the game that a block is of, and its name if the block carries that."""
        return self.number, None

    def follow_table(self, table: TableMessage, of: Round, builder: EventBuilder) -> None:
        """Tells whatever is news in a TABLE frame, while the round is on show."""
        return

    def house_rules(self, rules: RulesMessage | None, table: TableMessage) -> list[str]:
        """A sentence for each that is not the usual one."""
        return []

    @abstractmethod
    def sentence(self, event: Event, who: str) -> str:
        """For an event that its `follow` or `follow_table` makes. Empty for any other."""

    @abstractmethod
    def result_sentence(self, result: Event, who: str) -> str: ...

    @abstractmethod
    def recount(self, events: list[Event], result: Event | None) -> str:
        """What one seat did in one round."""

    @abstractmethod
    def columns(self, result: Event, stick_total: int | None) -> Json:
        """The cells of a row of CSV that are not the event's own fields as they stand."""

    @abstractmethod
    def has_won(self, result: Event) -> bool: ...

    def has_drawn(self, result: Event) -> bool:
        return False

    @abstractmethod
    def amount(self, result: Event) -> int:
        """The number that a summary adds up."""

    @abstractmethod
    def figures(self, totals: Totals, is_season: bool) -> dict[str, Cell]:
        """A person's cells in a summary, by their headings."""

    @abstractmethod
    def order(self, totals: Totals, is_season: bool) -> tuple[int, ...]:
        """What a summary's rows are sorted by: the lowest comes first."""

    def winners(self, results: list[Event]) -> list[Event]:
        """Among the results of one round."""
        return list(filter(self.has_won, results))


def listed(moves: list[str], state: str | None) -> str:
    """A seat's moves as a sentence, which ends with how its `state` came about."""
    text = ", ".join([*moves, _ENDINGS[state]] if state in _ENDINGS else moves)
    return text and f"{text[0].upper()}{text[1:]}."
