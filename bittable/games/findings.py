"""What an audit found, what it checked, and what it could not."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice
from typing import NamedTuple

from gateway.view.omissions import Omissions
from gateway.words import counted

PLACES_SHOWN = 12
ALL_CHECKED = "No mismatch: all checked."
PART_CHECKED = "No mismatch in the part that could be checked."


class Place(NamedTuple):
    table: int
    session: int
    round: int
    seat: int = 0

    def at(self, seat: int) -> "Place":
        return self._replace(seat=seat)

    def __str__(self) -> str:
        return f"{self.in_brief(with_session=False)} (table {self.table}, session {self.session})"

    def in_brief(self, with_session: bool) -> str:
        when = f"round {self.round}" if self.round else "the time before round 1"
        session = f" of session {self.session}" if with_session else ""
        seat = f", seat {self.seat}" if self.seat else ""
        return when + session + seat


class Checked(Enum):
    ROUND = ("round", "rounds")
    HAND = ("hand", "hands")
    DRAW = ("dealer's draw", "dealer's draws")
    PAYMENT = ("payment", "payments")
    CARD = ("card dealt", "cards dealt")
    ANSWER = ("bulls-and-cows answer", "bulls-and-cows answers")
    WINS = ("count of rounds won", "counts of rounds won")
    SCORE = ("score", "scores")
    TALLY = ("tally", "tallies")


class Unchecked(Enum):
    RESULT = "players' results that were not heard"
    ROUND = "rounds of which nothing was heard"
    RULES = "bets and dealer's draws, as the house rules were not heard"
    PAYMENT = "payments, as the balance before them was not heard"
    SCORE = "scores, as the score before them was not heard"
    DRAW = "dealer's draws that depend on a hand which may not have been heard"
    SHOE = "rounds' cards against other rounds', as the shuffle count was not heard"
    SECRET = "answers, as their secret was never shown"
    GUESS = "guesses that were not heard"
    STANDING = "standings that were already running when they were first heard"
    RESCORED = "scores that the host gave, or may have given"
    WINS = "rounds won in Bulls and Cows, as part of the race was not heard"
    LINE = "damaged parts of the log"


@dataclass
class Findings:
    mismatches: dict[tuple[Place, str], None] = field(default_factory=dict)  # an ordered set
    checked: Counter[Checked] = field(default_factory=Counter)
    unchecked: Counter[Unchecked] = field(default_factory=Counter)
    skipped_at: dict[Unchecked, dict[Place, None]] = field(default_factory=dict)
    corrections: dict[Place, None] = field(default_factory=dict)
    omissions: Omissions = field(default_factory=Omissions)
    sessions: set[int] = field(default_factory=set)

    def mismatch(self, place: Place, what: str) -> None:
        self.mismatches[place, what] = None

    def skip(self, kind: Unchecked, place: Place, count: int = 1) -> None:
        """Notes something that could not be checked, and where."""
        if count > 0:
            self.unchecked[kind] += count
            self.skipped_at.setdefault(kind, {})[place] = None

    def expect(self, place: Place, what: str, said: object, rules_give: object) -> None:
        if said != rules_give:
            self.mismatch(place, f"{what} is {said}, but the rules give {rules_give}")

    def lines(self) -> Iterator[str]:
        for place, what in self.mismatches:
            yield f"MISMATCH in {place}: {what}"
        done = [counted(self.checked[kind], *kind.value) for kind in Checked if self.checked[kind]]
        yield f"Checked {', '.join(done)}." if done else "Nothing to check: the log has no rounds."
        if self.corrections:
            where = self._listed(self.corrections)
            yield f"The host corrected a mark or handed a board over{where}."
        for kind in Unchecked:
            if self.unchecked[kind]:
                where = self._listed(self.skipped_at.get(kind, ()))
                yield f"Not checked: {kind.value}: {self.unchecked[kind]:,}{where}"
        yield from self.omissions.notes()
        if done and not self.mismatches:
            yield ALL_CHECKED if self.is_whole() else PART_CHECKED

    def is_whole(self) -> bool:
        return not (+self.unchecked or self.omissions.are_any())

    def verdict(self) -> str:
        rounds = list(dict.fromkeys(self._named(place.at(0)) for place, _ in self.mismatches))
        named = ", ".join(rounds[:10])
        return f"the log breaks the rules in {named}{' and more' if len(rounds) > 10 else ''}"

    def _named(self, place: Place) -> str:
        """Each session counts its rounds from 1, and the time before that has no other name."""
        return place.in_brief(with_session=len(self.sessions) > 1 or not place.round)

    def _listed(self, places: Collection[Place]) -> str:
        shown = [self._named(place) for place in islice(places, PLACES_SHOWN)]
        shown += ["and more"] * (len(places) > PLACES_SHOWN)
        return f" ({'; '.join(shown)})" if shown else ""
