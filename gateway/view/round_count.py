"""Counts one table's rounds, and who won each, from events that may come late."""

from collections import Counter
from dataclasses import dataclass, field

from gateway.games import view_of
from gateway.games.game import Totals
from gateway.view.rounds import ROUNDS_REMEMBERED
from gateway.words import UNKNOWN, Event


@dataclass
class _Counted:
    game: str
    is_void: bool = False
    winners: list[tuple[Event, Totals]] = field(default_factory=list)


class RoundCount:
    def __init__(self) -> None:
        self.rounds: Counter[tuple[str, bool]] = Counter()
        """By game, and whether it was called off."""
        self._recent: dict[tuple[int, int], _Counted] = {}  # by session and number

    def add(self, event: Event, totals: Totals | None = None) -> None:
        """Any event of a round. A result comes with the `totals` of whoever it belongs to."""
        key = event["session"], event["round"]
        if event["type"] == "round_started":  # two simulated games with one seed have one session
            self._recent.pop(key, None)
        if counted := self._recent.get(key):
            self.rounds[counted.game, counted.is_void] -= 1
        else:
            counted = self._recent[key] = _Counted(event["game"])
            if len(self._recent) > ROUNDS_REMEMBERED:
                del self._recent[next(iter(self._recent))]
        if counted.game == UNKNOWN:
            counted.game = event["game"]
        counted.is_void |= event.get("reason") == "void"
        self.rounds[counted.game, counted.is_void] += 1
        if totals and (game := view_of(event["game"])).scores_by_round:
            rivals = [*counted.winners, (event, totals)]
            best = game.winners([result for result, _ in rivals])
            for _, theirs in counted.winners:
                theirs.rounds_won -= 1
            counted.winners = [each for each in rivals if each[0] in best]
            for _, theirs in counted.winners:
                theirs.rounds_won += 1
