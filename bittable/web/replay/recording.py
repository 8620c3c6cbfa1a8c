"""Turns a radio log into what the replay page plays, a round at a time. recording.js reads it.

A recording is gzipped lines of JSON. Each round is two lines: its summary, and its steps, which
the page parses only when it shows that round. The last line has what is known only at the end.
"""

import json
import zlib
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress

from bittable.notes import Notes
from bittable.web import page_state
from bittable.web.names import Names
from bittable.web.replay.round_steps import PageState, RoundSteps
from gateway.errors import UserError
from gateway.pacing import Pacer
from gateway.view.boards import Occupant
from gateway.view.known_seats import KnownSeats
from gateway.view.played_rounds import PlayedRound, RoundSorter
from gateway.view.table import Step, TableView
from gateway.words import Event, Json

SHORTEST_STEP_MS = 100  # frames that come closer together are one step
LOOK_EVERY_MS = 950  # for what changes without an event, such as the timer
FASTEST = 1000

_IN_PLAY = ("playing", "dealer")

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_GZIP = 31  # as zlib's `wbits`


class _Track:
    """One table's rounds."""

    def __init__(self, view: TableView, names: Names, idle_limit_s: float) -> None:
        self.sorter = RoundSorter()
        self.private_results = 0
        self.view, self._names = view, names
        self._pacer = Pacer(1, idle_limit_s)
        self._rounds: dict[PlayedRound, RoundSteps] = {}
        self._newest: RoundSteps | None = None
        self._page = self._last_closed = PageState({}, {}, None)
        self._known = KnownSeats()
        self._balances: dict[int, dict[int, int]] = {}
        self._is_chart_stale = self._has_news = False
        self._heard_ms = self._looked_ms = self._changes = 0
        self._occupants: dict[Occupant, tuple[int, int]] = {}  # each one's index, and its seat

    def apply(self, view: TableView, ms: int, events: list[Event]) -> bool:
        """Whether some rounds may have closed."""
        if view is not self.view:  # the next of several logs
            self._look()
            self.view = view
        self._heard_ms = ms
        if events:
            self.sorter.add(ms, view, events)
            self._has_news = True
        if abs(ms - self._looked_ms) < (SHORTEST_STEP_MS if self._has_news else LOOK_EVERY_MS):
            return False
        self._look()
        return len(self.sorter.open) > 1

    def add_note(self, note: str) -> None:
        if self.sorter.open:
            self.sorter.open[-1].events.append({"type": "note", "text": note})
            self._has_news = True

    def closed(self, ms: int | None) -> Iterator[tuple[Json, Json]]:
        if ms is None:
            self._look()
        for played in self.sorter.closed(ms):
            steps = self._rounds.pop(played, None) or RoundSteps(played, 0)
            if steps.is_wanted() and self._page.state:
                for seat, occupant in played.occupants.items():
                    self._occupants.setdefault(occupant, (len(self._occupants), seat))
                players = {
                    seat: self._occupants[each][0] for seat, each in played.occupants.items()
                }
                before = self._last_closed if self._last_closed.state else self._page
                yield steps.finish(before, self._names, players)
                self._last_closed = steps.page
                self.private_results += sum("private" in event for event in played.events)

    def players(self) -> list[Json]:
        """A board is one player in any seat, and a name that goes by board is one with any."""
        people: dict[Hashable, Json] = {}
        for occupant, (index, seat) in self._occupants.items():
            name = self._names.of(self.view.table, seat, occupant.board)
            key = self._names.owner(occupant.board) or (occupant.board or occupant, name)
            person = people.setdefault(key, {"name": name, "occupants": []})
            person["occupants"].append(index)
        return list(people.values())

    def _look(self) -> None:
        view, ms, has_news = self.view, self._heard_ms, self._has_news
        self._looked_ms, self._has_news = ms, False
        if not view.follower.boot or view.changes == self._changes and not has_news:
            return
        self._changes = view.changes
        self.sorter.add(ms, view, [])
        with suppress(page_state.Junk):
            self._page = self._page_state(ms)
        if self._page.state:
            due = round(1000 * self._pacer.due(ms, has_news))
            played = self.sorter.open[-1]
            if played not in self._rounds:
                if self._newest:
                    self._newest.end_at(due)
                self._newest = self._rounds[played] = RoundSteps(played, due)
            self._rounds[played].add(self._page, due, ms)

    def _page_state(self, ms: int) -> PageState:
        """Only the seats that have changed are worked out again."""
        payload = self.view.state(ms, known=self._known)
        if payload["private"]:  # what is kept private depends on every seat
            payload = self.view.state(ms)
        state = page_state.table_state(payload, self.view.table, self._names)
        seats, chart = self._page.seats, self._page.chart
        changed = {seat["seat"]: seat for seat in state.pop("seats")}
        gone: set[int] = set()
        if changed:
            seats, self._is_chart_stale = seats | changed, True
        if len(seats) != len(self._known.seats) and (gone := seats.keys() - self._known.seats):
            seats = {number: seat for number, seat in seats.items() if number not in gone}
            self._is_chart_stale = True  # the dealer has restarted
        # Results come a few at a time, and the chart waits for the first step that has no more.
        if chart is None or self._is_chart_stale and not changed and state["phase"] not in _IN_PLAY:
            balances = self.view.balances()
            if balances != self._balances or chart is None:
                chart = page_state.chart_of(balances, state["round"])
            self._balances, self._is_chart_stale = balances, False
        return PageState(state, seats, chart, (*gone, *changed))


def make_recording(
    log: Iterable[Step],
    names: Names,
    speed: float = 1,
    idle_limit_s: float = 3,
    notes: Notes | None = None,
) -> Iterator[bytes]:
    """It holds only the last minute or so of the log. `notes` is what its reader reports to."""
    packer = zlib.compressobj(2, wbits=_GZIP)
    for line in _lines(log, names, speed, idle_limit_s, notes or Notes()):
        yield packer.compress(f"{_ENCODER.encode(line)}\n".encode())
    yield packer.flush()


def _lines(
    log: Iterable[Step], names: Names, speed: float, idle_limit_s: float, notes: Notes
) -> Iterator[Json]:
    tracks: dict[int, _Track] = {}
    track, noted, rounds = None, 0, 0
    for heard, view, events in log:
        if track is None or view is not track.view:
            track = tracks.get(heard.table) or _Track(view, names, idle_limit_s)
            tracks[heard.table] = track
        if noted < notes.count:
            for note in notes.since(noted):
                track.add_note(note)
            noted = notes.count
        if track.apply(view, heard.ms, events):
            for lines in track.closed(heard.ms):
                rounds += 1
                yield from lines
    for note in notes.since(noted) if track else ():
        tracks[heard.table].add_note(note)
    for track in tracks.values():
        for lines in track.closed(None):
            rounds += 1
            yield from lines
    if not rounds:
        raise UserError("there is nothing to replay: the log has no frames from a dealer")
    hidden = sum(track.private_results for track in tracks.values())
    private = f"Private results, which only `replay --seat` and the CSV show: {hidden:,}."
    yield {
        "speed": min(speed, FASTEST) if speed > 0 else 1,
        "notes": notes.lines() + [private] * bool(hidden),
        "players": {table: track.players() for table, track in tracks.items()},
    }
