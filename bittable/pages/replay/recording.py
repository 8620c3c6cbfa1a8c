"""Turns a radio log into what the replay page plays, a round at a time. recording.js reads it.

A recording is gzipped lines of JSON. Each round is two lines: its summary, and its steps, which
the page parses only when it shows that round. The last line has what is known only at the end.
"""

import zlib
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress

from bittable.classroom.names import Names
from bittable.games.fields import Junk
from bittable.notes import Notes
from bittable.pages import page_state
from bittable.pages.replay.felts import NO_FELT, Chart, Felt, HeardScore, Hindsight
from bittable.pages.replay.round_steps import RoundSteps
from gateway.errors import UserError
from gateway.events import Occupant
from gateway.log.format import to_json
from gateway.log.record import iso_time
from gateway.pacing import Pacer
from gateway.view.people import Stretch, person
from gateway.view.played_rounds import PlayedRound, RoundSorter
from gateway.view.round_commentary import names_in
from gateway.view.table import Step, TableView
from gateway.words import PHASES_IN_PLAY, Event, Json

SHORTEST_STEP_MS = 100  # frames that come closer together are one step
LOOK_EVERY_MS = 950  # for what changes without an event, such as the timer
FASTEST = 1000

_OF_A_ROUND = (*PHASES_IN_PLAY, "results", "podium")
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
        self._felt = self.last_closed = NO_FELT
        self._scores: dict[PlayedRound, dict[int, HeardScore]] = {}  # after each round, by seat
        self._hindsight = Hindsight()
        self._is_chart_stale = self._has_news = False
        self._heard_ms = self._looked_ms = self._changes = 0
        self._moment = 1  # that of the next felt
        self._stays: dict[tuple[Occupant, int, str | None], int] = {}  # with seat and holder

    def apply(self, view: TableView, ms: int, events: list[Event]) -> bool:
        """Whether some rounds may have closed."""
        if view is not self.view:  # the next of several logs
            self._look()
            self.view = view
        self._heard_ms = ms
        if events:
            self.sorter.add(ms, view, events)
            for event in events:
                if event["type"] == "result":
                    self._note_score(event["seat"])
            self._has_news = True
        if abs(ms - self._looked_ms) < (SHORTEST_STEP_MS if self._has_news else LOOK_EVERY_MS):
            return False
        self._look()
        return len(self.sorter.open) > 1

    def add_note(self, note: str) -> None:
        if self.sorter.open:
            self.sorter.open[-1].events.append({"type": "note", "text": note})
            self._has_news = True

    def closed(self, ms: int | None) -> Iterator[Json]:
        """Two lines for each round."""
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
                before = self.last_closed if self.last_closed.state else self._felt
                naming = self._names if self._names.entries else None
                summary, its_steps = steps.finish(before, self._hindsight, scores, naming, players)
                yield from (summary | {"track": self.index}, its_steps)
                self.last_closed = steps.felt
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

    def _note_score(self, seat: int) -> None:
        """Under the round of that seat's last result, whenever it is heard."""
        if settled := self.view.session.seats[seat].settled():
            place = self.sorter.open[-1].session, settled.round
            for played in reversed(self.sorter.open):
                if (played.session, played.number) == place:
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
        self._moment += 1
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
        view, chart = self.view, self._felt.chart
        payload = view.session.describe(only_changes=True)
        number = payload["round"] if payload["phase"] in _OF_A_ROUND else None
        names = self._names.during(payload["session"], number, iso_time(ms))
        state = page_state.unplaced_state(payload, view.table, names)
        changed = {seat["seat"]: seat for seat in state.pop("seats")}
        felt, seats = self._felt, self._felt.seats
        # A seat may have been left vacant, or the dealer may have restarted without it.
        if len(changed) < len(payload["seats"]) or not seats.keys() <= view.session.seats.keys():
            kept = view.session.seats.keys() - {seat["seat"] for seat in payload["seats"]}
            seats = {n: seat for n, seat in seats.items() if n in kept or n in changed}
        if names is not self._names:
            changed = dict(self._renamed(seats, names)) | changed
        # A score of another game than the felt's changes unseen.
        is_one_game = all(each.game == state["game"] for each in self.sorter.open if each.number)
        for number, seat in changed.items():
            if not is_one_game or number not in seats or seat["score"] != seats[number]["score"]:
                self._note_score(number)
        self._is_chart_stale |= bool(changed) or len(seats) < len(felt.seats)
        # Results come a few at a time, and the chart waits for the first step that has no more.
        is_at_rest = not changed and state["phase"] not in PHASES_IN_PLAY
        if not chart or felt.session != payload["session"] or self._is_chart_stale and is_at_rest:
            chart, self._is_chart_stale = self._next_chart(state["round"]), False
        seats = seats | changed if changed else seats
        return Felt(state, seats, chart, payload["session"], self._moment)

    def _next_chart(self, latest_round: int) -> Chart:
        chart, seats = self._felt.chart, self.view.session.seats
        balances = {number: dict(seats[number].past.history) for number in sorted(seats)}
        if chart and chart.balances == balances:
            return chart._replace(moment=self._moment)
        resumed = frozenset(number for number, seat in seats.items() if seat.resumed)
        drawn = page_state.chart_of(balances, latest_round, resumed)
        return Chart(drawn, balances, resumed, self._moment)

    def _renamed(self, seats: dict[int, Json], names: Names) -> Iterator[tuple[int, Json]]:
        """A board can change hands with no change on the air."""
        for number, seat in seats.items():
            name = names.of(self.view.table, number, self.view.occupant(number).board)
            if name != seat["name"]:
                yield number, seat | {"name": name}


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
        yield packer.compress(f"{to_json(line)}\n".encode())
    yield packer.flush()


def _lines(
    log: Iterable[Step], names: Names, speed: float, idle_limit_s: float, notes: Notes
) -> Iterator[Json]:
    tracks: dict[str, _Track] = {}
    track, noted = None, 0
    for heard, view, events in log:
        if track is None or view is not track.view:
            track = tracks.get(view.title) or _Track(view, names, idle_limit_s, len(tracks))
            tracks[view.title] = track
        if noted < notes.count:
            for note in notes.since(noted):
                track.add_note(note)
            noted = notes.count
        if track.apply(view, heard.ms, events):
            yield from track.closed(heard.ms)
    for note in notes.since(noted) if track else ():
        tracks[view.title].add_note(note)
    for track in tracks.values():
        yield from track.closed(None)
    if not any(track.last_closed.state for track in tracks.values()):
        raise UserError("there is nothing to replay: the log has no frames from a dealer")
    hidden = sum(track.private_results for track in tracks.values())
    private = f"Private results, which only `replay --seat` and the CSV show: {hidden:,}."
    yield {
        "speed": min(speed, FASTEST) if speed > 0 else 1,
        "warnings": notes.lines(),
        "remarks": [*notes.remarks] + [private] * bool(hidden),
        "tracks": [track.about() for track in tracks.values()],
    }
