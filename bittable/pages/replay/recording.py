"""Turns a radio log into what the replay page plays, a round at a time. recording.js reads it.

A recording is gzipped lines of JSON. Each round is two lines: its summary, and its steps, which
the page parses only when it shows that round. The last line has what is known only at the end.
"""

import json
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from operator import itemgetter

from bittable.classroom.names import Names
from bittable.games.fields import Junk
from bittable.notes import Notes
from bittable.pages import page_state
from bittable.pages.replay.felts import NO_FELT, Chart, Felt, HeardScore, Hindsight
from bittable.pages.replay.round_steps import RoundSteps
from gateway.errors import UserError
from gateway.events import Occupant
from gateway.pacing import Pacer
from gateway.scores import Standing
from gateway.view.people import Stretch, person
from gateway.view.played_rounds import PlayedRound, RoundSorter
from gateway.view.round_commentary import names_in
from gateway.view.table import Step, TableView
from gateway.words import PHASES_IN_PLAY, Event, Json

SHORTEST_STEP_MS = 100  # frames that come closer together are one step
LOOK_EVERY_MS = 950  # for what changes without an event, such as the timer
FASTEST = 1000

_OF_A_ROUND = (*PHASES_IN_PLAY, "results", "podium")
_RANKED_BY = itemgetter("score", "place")

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_GZIP = 31  # as zlib's `wbits`


class _Track:
    """One table's rounds."""

    def __init__(self, view: TableView, names: Names, idle_limit_s: float, index: int) -> None:
        self.index = index
        self.sorter = RoundSorter()
        self.private_results = 0
        self.view, self._names = view, names
        self._pacer = Pacer(1, idle_limit_s)
        self._rounds: dict[PlayedRound, RoundSteps] = {}
        self._newest: RoundSteps | None = None
        self._felt = self._last_closed = NO_FELT
        self._scores: dict[PlayedRound, dict[int, HeardScore]] = {}  # after each round, by seat
        self._hindsight = Hindsight()
        self._resumed = frozenset[int]()
        self._standings: Mapping[int, Standing] = {}
        self._is_chart_stale = self._has_news = False
        self._heard_ms = self._looked_ms = self._changes = self._moment = 0
        self._stays: dict[tuple[Occupant, int, str | None], int] = {}  # with seat and holder

    def apply(self, view: TableView, ms: int, events: list[Event]) -> bool:
        """Whether some rounds may have closed."""
        if view is not self.view:  # the next of several logs
            self._look()
            self.view = view
        self._heard_ms = ms
        self._moment += 1
        if events:
            self.sorter.add(ms, view, events)
            self._note_scores(event["seat"] for event in events if event["type"] == "result")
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
            scores = self._scores.pop(played, {})
            if steps.is_wanted() and self._felt.state:
                names, players = names_in(played, self._names), {}
                for seat, occupant in played.occupants.items():
                    stay = occupant, seat, names.owner(occupant.board, seat)
                    players[seat] = self._stays.setdefault(stay, len(self._stays))
                before = self._last_closed if self._last_closed.state else self._felt
                summary, its_steps = steps.finish(
                    before, self._hindsight, scores, self._names, players
                )
                yield summary | {"track": self.index}, its_steps
                self._last_closed = steps.felt
                self.private_results += sum("private" in event for event in played.events)

    def about(self) -> Json:
        view = self.view
        return {
            "site": view.site,
            "table": view.table,
            "title": view.title,
            "people": self._people(),
        }

    def _people(self) -> list[Json]:
        """The page finds people by name, so one whose seats have two names is listed twice."""
        people: dict[Hashable, Json] = {}
        for (occupant, seat, holder), index in self._stays.items():
            stay = Stretch(self.view.table, seat, "", occupant.board, holder)
            name = stay.name(self._names)
            key = person(stay, self._names), name
            people.setdefault(key, {"name": name, "occupants": []})["occupants"].append(index)
        return list(people.values())

    def _note_scores(self, seats: Iterable[int]) -> None:
        """Each under the round of that seat's last result, whenever it is heard."""
        session = self.sorter.open[-1].session
        for seat in seats:
            if not (settled := self.view.session.seats[seat].settled()):
                continue
            for played in reversed(self.sorter.open):
                if (played.session, played.number) == (session, settled.round):
                    scores = self._scores.setdefault(played, {})
                    if seat not in scores or scores[seat].settled != settled:
                        scores[seat] = HeardScore(settled, self._moment)
                    break

    def _look(self) -> None:
        view, ms, has_news = self.view, self._heard_ms, self._has_news
        self._looked_ms, self._has_news = ms, False
        if not view.follower.boot or view.changes == self._changes and not has_news:
            return
        self._changes = view.changes
        self.sorter.add(ms, view, [])
        with suppress(Junk):
            self._felt = self._next_felt(ms)
        if self._felt.state:
            due = round(1000 * self._pacer.due(ms, has_news))
            played = self.sorter.open[-1]
            if played not in self._rounds:
                if self._newest:
                    self._newest.end_at(due)
                self._newest = self._rounds[played] = RoundSteps(played, due)
            self._rounds[played].add(self._felt, due, ms)

    def _next_felt(self, ms: int) -> Felt:
        """Only the seats that have changed are worked out again."""
        payload = self.view.state(ms, only_changes=True)
        number = payload["round"] if payload["phase"] in _OF_A_ROUND else None
        names = self._names.during(payload["session"], number, payload["time"])
        state = page_state.unplaced_state(payload, self.view.table, names)
        changed = {seat["seat"]: seat for seat in state.pop("seats")}
        described = {seat["seat"] for seat in payload["seats"]}
        vacant = described - changed.keys()
        self._resumed = self._resumed - described | page_state.resumed_seats(payload)
        if names is not self._names:
            changed = {n: seat for n, seat in self._renamed(names) if n not in vacant} | changed
        felt = self._felt
        seats, unplaced, chart = felt.seats, felt.unplaced, felt.chart
        rescored = [
            number
            for number, seat in changed.items()
            if number not in unplaced or _RANKED_BY(seat) != _RANKED_BY(unplaced[number])
        ]
        # A score of another game than the felt's changes unseen.
        is_one_game = all(each.game == state["game"] for each in self.sorter.open if each.number)
        self._note_scores(rescored if is_one_game else changed)
        restarted_without = seats.keys() - self.view.session.seats.keys()
        if gone := restarted_without | (seats.keys() & vacant):
            seats = {number: seat for number, seat in seats.items() if number not in gone}
            unplaced = {number: unplaced[number] for number in seats}
        redone = set(changed)
        if changed:
            unplaced = unplaced | changed
        if rescored or gone or state["private"] or felt.state.get("private"):
            before = self._standings
            self._standings = page_state.shown_standings(unplaced.values(), state)
            redone |= {n for n, standing in self._standings.items() if standing != before.get(n)}
        if redone:
            seats = seats | {n: page_state.placed(unplaced[n], self._standings) for n in redone}
        self._is_chart_stale |= bool(changed or gone)
        # Results come a few at a time, and the chart waits for the first step that has no more.
        is_at_rest = not changed and state["phase"] not in PHASES_IN_PLAY
        if not chart or felt.session != payload["session"] or self._is_chart_stale and is_at_rest:
            chart, self._is_chart_stale = self._next_chart(state["round"]), False
        return Felt(state, seats, unplaced, chart, payload["session"], self._moment, gone | redone)

    def _next_chart(self, latest_round: int) -> Chart:
        chart, seats = self._felt.chart, self.view.session.seats
        balances = {number: dict(seats[number].past.history) for number in sorted(seats)}
        if chart and chart.balances == balances:
            return chart._replace(moment=self._moment)
        drawn = page_state.chart_of(balances, latest_round, self._resumed)
        return Chart(drawn, balances, self._resumed, self._moment)

    def _renamed(self, names: Names) -> Iterator[tuple[int, Json]]:
        """A board can change hands with no change on the air."""
        unplaced = self._felt.unplaced
        for number in unplaced.keys() & self.view.session.seats.keys():
            name = names.of(self.view.table, number, self.view.occupant(number).board)
            if name != unplaced[number]["name"]:
                yield number, unplaced[number] | {"name": name}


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
    tracks: dict[str, _Track] = {}
    track, noted, rounds = None, 0, 0
    for heard, view, events in log:
        if track is None or view is not track.view:
            track = tracks.get(view.title) or _Track(view, names, idle_limit_s, len(tracks))
            tracks[view.title] = track
        if noted < notes.count:
            for note in notes.since(noted):
                track.add_note(note)
            noted = notes.count
        if track.apply(view, heard.ms, events):
            for lines in track.closed(heard.ms):
                rounds += 1
                yield from lines
    for note in notes.since(noted) if track else ():
        tracks[view.title].add_note(note)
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
        "warnings": notes.lines(),
        "remarks": [*notes.remarks] + [private] * bool(hidden),
        "tracks": [track.about() for track in tracks.values()],
    }
