"""Files each event under its own round, which a log can do and a live listener cannot.

A seat's frames repeat its last result, so one that was lost can be heard during the next round.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from gateway.events import Occupant
from gateway.games import view_of
from gateway.view.boot import round_in_game, rounds_between
from gateway.view.table import BootView, Step, TableView
from gateway.words import UNKNOWN, Event, table_title
from protocol.frames import LAST_ROUND

LATE_RESULTS_MS = 60_000  # into the next round; a seat is repeated 50 times in that
MOST_OPEN_ROUNDS = 64
MOST_UNHEARD_ROUNDS = 8  # that are listed singly after an outage; a `gap` counts them all


@dataclass(eq=False)
class PlayedRound:
    """It runs until the next one starts. Number 0 is the time before a dealer's first round."""

    site: str
    table: int
    session: int
    number: int
    game: str
    ms: int
    """When it was first heard of."""
    start_heard: bool = True
    events: list[Event] = field(default_factory=list)
    on_time: int | None = None
    """How many of its events had come when the next round started."""
    occupants: dict[int, Occupant] = field(default_factory=dict)
    """Of each seat that is known to have taken part."""
    is_void: bool = False
    first_round: int = 1
    """Of its game."""
    house_rules: list[str] = field(default_factory=list)
    open_until: int = 0
    """Once the next has started, if some of its results may yet come."""

    @property
    def title(self) -> str:
        """Of its table."""
        return table_title(self.site, self.table)

    def in_game(self, number: int | None = None) -> int:
        """Its number as people count, or that of an earlier round."""
        number = number or self.number
        return round_in_game(number, self.first_round) or number

    def unheard_results(self) -> list[int]:
        """The seats that they belong to."""
        if self.is_void:
            return []
        results = (event for event in self.events if event["type"] == "result")
        settled = {event["seat"] for event in results if event["round"] == self.number}
        return sorted(self.occupants.keys() - settled)

    def by_seat(self) -> dict[int, list[Event]]:
        """Of this round alone. The dealer's cards are under 0."""
        found: dict[int, list[Event]] = {seat: [] for seat in (0, *sorted(self.occupants))}
        for event in self.events:
            if event.get("round") == self.number and (seat := event.get("seat")) in found:
                found[seat].append(event)
        return found


class RoundSorter:
    """For one table. `open` holds the rounds that may yet be added to, oldest first."""

    def __init__(self) -> None:
        self.open: deque[PlayedRound] = deque()
        self._session: BootView | None = None
        self._breaks = 0  # the follower's, when the last round started
        self._last_results: dict[int, int] = {}  # by seat, the round

    def add(self, ms: int, view: TableView, events: list[Event]) -> None:
        """Once a dealer is followed: at least each boot's first step, and all that have events."""
        for event in events:
            # The last events of a boot that has been left stay with its rounds.
            if view.session is not self._session and (
                event["session"] == view.session.boot.number or not self.open
            ):
                self._enter_session(ms, view)
            self._file(ms, view, event)
        if view.session is not self._session:
            self._enter_session(ms, view)

    def closed(self, ms: int | None) -> Iterator[PlayedRound]:
        """Takes out those that can get no more. At the end of the log, `ms` is None."""
        while len(self.open) > (ms is not None):
            if (
                ms is not None
                and ms < self.open[0].open_until
                and len(self.open) <= MOST_OPEN_ROUNDS
            ):
                return
            yield self.open.popleft()

    def _enter_session(self, ms: int, view: TableView) -> None:
        self._session, self._last_results = view.session, {}
        for played in self.open:
            played.open_until = 0
        self._append(PlayedRound(view.site, view.table, view.session.boot.number, 0, UNKNOWN, ms))

    def _append(self, played: PlayedRound) -> None:
        if self.open:
            self.open[-1].on_time = len(self.open[-1].events)
        self.open.append(played)

    def _file(self, ms: int, view: TableView, event: Event) -> None:
        kind, number, seat = event["type"], event.get("round"), event.get("seat")
        if kind == "round_started":
            self._start(ms, view, event)
        played = self.open[-1]
        if number and number != played.number:
            played = self._earlier(number, ms) or played
        if number == played.number:
            if played.game == UNKNOWN:
                played.game = event["game"]
            if seat:
                played.occupants[seat] = view.occupant(seat)
            elif kind == "round_ended":
                played.is_void |= event["reason"] == "void"
        if kind == "result":
            self._add_missed_seat(played, event, view)
        played.events.append(event)

    def _start(self, ms: int, view: TableView, event: Event) -> None:
        before, number, session = self.open[-1], event["round"], view.session
        skipped = rounds_between(before.number, number) - 1 if before.number else 0
        for back in range(min(skipped, MOST_UNHEARD_ROUNDS), 0, -1):
            self._append(
                self._unheard((number - back - 1) % LAST_ROUND + 1, ms, session.rounds.first)
            )
        may_be_late = view.follower.breaks != self._breaks and (before.number or number > 1)
        if may_be_late:
            for played in self.open:
                played.open_until = played.open_until or ms + LATE_RESULTS_MS
        self._breaks = view.follower.breaks
        played = PlayedRound(view.site, view.table, event["session"], number, event["game"], ms)
        played.first_round = session.rounds.first
        played.house_rules = view_of(played.game).house_rules(session.rules, session.table)
        self._append(played)

    def _unheard(self, number: int, ms: int, first_round: int) -> PlayedRound:
        latest = self.open[-1]
        played = PlayedRound(
            latest.site, latest.table, latest.session, number, UNKNOWN, ms, start_heard=False
        )
        is_of_that_game = rounds_between(first_round, number) >= 0
        played.first_round = first_round if is_of_that_game else latest.first_round
        return played

    def _earlier(self, number: int, ms: int) -> PlayedRound | None:
        """None if its place among the rounds has been closed."""
        for at, played in reversed(list(enumerate(self.open))):
            if played.number == number:
                return played
            if not played.number or rounds_between(played.number, number) > 0:
                if played is self.open[-1]:
                    return None
                found = self._unheard(number, ms, played.first_round)
                found.on_time, found.open_until = 0, played.open_until
                self.open.insert(at + 1, found)
                return found
        return None

    def _add_missed_seat(self, played: PlayedRound, result: Event, view: TableView) -> None:
        seat, number = result["seat"], result["round"]
        before, self._last_results[seat] = self._last_results.get(seat), number
        missed = rounds_between(before, number) - 1 if before else 0
        if not before or not missed:
            return
        gaps = [each for each in self.open[-1].events[-16:] if each.get("missed") == "results"]
        counts = [
            gap["count"] for gap in gaps if (gap["seat"], gap["time"]) == (seat, result["time"])
        ]
        if counts == [missed]:
            # As many results were missed as there were rounds, so the seat was in each.
            for each in self.open:
                steps = rounds_between(before, each.number), rounds_between(each.number, number)
                if each.session == played.session and each.number and min(steps) > 0:
                    each.occupants.setdefault(seat, view.occupant(seat))


def played_rounds(steps: Iterable[Step]) -> Iterator[PlayedRound]:
    """Each one whole."""
    sorters: dict[str, RoundSorter] = {}
    for heard, view, events in steps:
        if events:
            sorter = sorters.setdefault(view.title, RoundSorter())
            sorter.add(heard.ms, view, events)
            yield from sorter.closed(heard.ms)
    for sorter in sorters.values():
        yield from sorter.closed(None)
