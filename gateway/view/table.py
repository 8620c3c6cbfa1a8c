"""The table view: frames and their times go in; events and the table's state come out.

It does no I/O and reads no clock, and events depend on the frames alone. So the live gateway,
the simulator and a replay all give the same events, and a log can stand in for a queue of events.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import cast

from gateway.events import EventBuilder, Occupant, Round, costs_results
from gateway.games.game import HISTORY_SHOWN
from gateway.log.record import LogRecord, iso_time
from gateway.view.boards import JOIN_STARTS, Joins, is_join
from gateway.view.boot import Boot
from gateway.view.follower import BOOTS_REMEMBERED, DealerMessage, Follower
from gateway.view.forgery import is_forged
from gateway.view.known_seats import KnownSeats, SeatChanges
from gateway.view.losses import SAME_LESSON_MS, Losses
from gateway.view.rounds import IN_PLAY, Rounds
from gateway.view.seat import SeatView, Settled
from gateway.words import (
    CAPTIONS,
    LOCAL_SITE,
    PHASES,
    UNKNOWN,
    Event,
    Json,
    card_names,
    house_words,
    table_title,
)
from protocol import frames
from protocol.decode import FrameError, decode
from protocol.messages import (
    CaptionMessage,
    GenericResult,
    RulesMessage,
    SeatMessage,
    TableMessage,
    Tally,
)

QUIET_MS = 5000
RESULTS_SHOWN = 32
WAIT_FOR_RESULTS_MS = 3000  # two repeats of every seat, and less than the pause between rounds
WAIT_FOR_REVEAL_MS = 1000  # it is sent straight after the results, if the game has one
_CAPTION_STARTS = {
    frames.FRAME_START + bytes((frames.CAPTION_FRAME | lock,)) for lock in (0, frames.LOCKED)
}


class _BootView:
    """What is known of one dealer's boot."""

    def __init__(self, table: int, boot: Boot, joins: Joins) -> None:
        self.boot = boot
        self._joins = joins
        self.builder = EventBuilder(table, boot.dealer, boot.number)
        self.rounds = Rounds(self.builder)
        self.seats: dict[int, SeatView] = {}
        self.table: TableMessage | None = None
        self.rules: RulesMessage | None = None
        self.losses = Losses()
        self._changes = SeatChanges()
        self._private: set[str] = set()  # games, by name
        self._losses_told: set[str] = set()
        self._corrected_in: int | None = None  # the round of the last `corrected` event

    def apply(self, message: DealerMessage, ms: int) -> list[Event]:
        self.builder.ms = ms
        if isinstance(message, SeatMessage):
            if number := message.seat:
                if number not in self.seats:
                    self.seats[number] = SeatView(number, self.builder, self.rounds)
                if self.seats[number].is_restated_by(message):
                    self._note_correction()
                self.seats[number].apply(message, self._joins.board(self.boot, message.token))
                self.losses.apply_seat(message)
                # Its scores can be heard before any TABLE frame has said that they are private.
                if isinstance(message.result, GenericResult) and message.result.private:
                    self._private.add(message.result.name)
                self._changes.add(number)
        elif isinstance(message, TableMessage):
            before, self.table = self.table, message
            self.losses.apply_table(message)
            if message.private and message.name:
                self._private.add(message.name)
            self.rounds.apply(message)
            if not (before and before.flags & frames.CORRECTED):
                self._note_correction()
        else:
            self.rules = message
        if self.losses.are_possible():
            self._note_losses()
        if self.rounds.closing:
            self._close_if_all_told(self.rounds.closing, ms)
        return self.builder.take()

    def _close_if_all_told(self, closing: Round, ms: int) -> None:
        waited, captions = ms - self.rounds.closing_since, closing.captions
        may_reveal = captions and "reveal" not in captions and waited < WAIT_FOR_REVEAL_MS
        may_settle = waited < WAIT_FOR_RESULTS_MS and self._owes_results(closing)
        if closing.reason == "void" or not (may_reveal or may_settle):
            self.rounds.close()

    def apply_caption(self, caption: CaptionMessage, ms: int) -> list[Event]:
        """It has no serial of its own, so it counts only for the round at hand, and only once."""
        header, of, name = caption.header, self.rounds.latest, CAPTIONS.get(caption.which)
        ours = self.boot.dealer, self.boot.number, self.boot.locked
        is_ours = (header.dealer, header.boot, header.locked) == ours
        if is_ours and of and of.number == caption.round and name and name not in of.captions:
            is_list = caption.which == frames.CAPTION_LABELS
            told = {name: caption.text.split("\n") if is_list else caption.text}
            of.captions = of.captions | told
            self.builder.ms = ms
            self.builder.add("caption", name, of, None, **told)
            if self.rounds.closing:
                self._close_if_all_told(self.rounds.closing, ms)
        return self.builder.take()

    def note_boards(self) -> bool:
        """Whether a JOIN has told us of a seat whose first one was not heard."""
        unknown = [seat for seat in self.seats.values() if not seat.occupant.board]
        for seat in unknown:
            seat.occupant.board = self._joins.board(self.boot, seat.token)
            if seat.occupant.board:
                self._changes.add(seat.number)
        return any(seat.occupant.board for seat in unknown)

    def _note_correction(self) -> None:
        """At most once a round, since one correction can change every seat."""
        table = self.table
        if table and table.flags & frames.CORRECTED and table.round != self._corrected_in:
            self._corrected_in = table.round
            self.builder.add("corrected", f"corrected{table.round}", None, None)

    def _note_losses(self) -> None:
        for loss in self.losses.current():
            if loss not in self._losses_told:
                self._losses_told.add(loss)
                self.builder.add("lost", f"lost-{loss}", None, None, lost=loss)

    def leave(self, ms: int) -> list[Event]:
        """Another boot has taken over. Whether this one finished its round cannot be known."""
        self.builder.ms = ms
        self.rounds.close()
        latest = self.rounds.latest
        if latest and latest.reason != "void" and (latest.awaited or self._owes_results(latest)):
            self.builder.gap("dealer", None, latest, None)
        return self.builder.take()

    def _owes_results(self, of: Round) -> bool:
        # The dealer settles in order of seat, so the last is the likeliest.
        return any(seat.awaits_result(of) for seat in reversed(self.seats.values()))

    def results_owed(self) -> int:
        """Of rounds that have ended. No gap tells of those until the seat has another result."""
        parts = (seat.part for seat in self.seats.values() if seat.part and not seat.part.result)
        return sum(part.round.reason not in (None, "void") for part in parts)

    def note_restart(self, earlier: Boot, ms: int) -> None:
        self.builder.ms = ms
        self.builder.add("restarted", "restarted", None, None, previous=earlier.number)

    def describe(self, known: KnownSeats | None) -> Json:
        table, latest = self.table, self.rounds.latest
        assert table
        phase, game, seconds = table.phase, self.rounds.name_of(table.game), table.seconds_left
        tally = table.tally
        if latest and latest.awaited and latest.number != table.round:
            phase, game, seconds = frames.PHASE_PLAYING, latest.game, 0  # a SEAT frame told first
            tally = None
        shown = latest if phase in (*IN_PLAY, frames.PHASE_RESULTS) else None
        rules = self.rules
        return {
            "session": self.boot.number,
            "game": game,
            "phase": PHASES.get(phase, UNKNOWN),
            "round": latest.number if latest else table.round,
            "first_round": self.rounds.first,
            "seconds_left": seconds,
            "paused": bool(table.flags & frames.PAUSED),
            "solo": bool(table.flags & frames.SOLO),
            "lost": self.losses.current() if self.losses.are_possible() else [],
            "private": game in self._private,
            "tally": tally and _tally_fields(tally),
            "rules": rules
            and {"stick_total": rules.stick_total, "bets": list(rules.bets)}
            | house_words(rules.house),
            "digits": table.digits if shown else None,
            "captions": shown and shown.captions or None,
            "dealer": {
                "cards": card_names(shown.dealer) if shown else [],
                "total": shown and shown.dealer_total,
            },
            "seats": self._describe_seats(shown, game, phase == frames.PHASE_PODIUM, known),
        }

    def _describe_seats(
        self, shown: Round | None, game: str, on_podium: bool, known: KnownSeats | None
    ) -> list[Json]:
        if known is None:
            numbers, history = list(self.seats), HISTORY_SHOWN
        else:
            common = game, shown and shown.number, on_podium, self.rules and self.rules.bets
            numbers, history = known.changed(common, self._changes), 1
        described = []
        for number in sorted(numbers):
            seat = self.seats[number]
            fields = seat.describe(shown, self.rules, history)
            fields["place"] = seat.final_place() if on_podium else None
            described.append(fields)
        return described


def _no_session() -> Json:
    return {
        "session": None,
        "game": None,
        "phase": None,
        "round": 0,
        "first_round": 1,
        "seconds_left": 0,
        "paused": False,
        "solo": False,
        "lost": [],
        "private": False,
        "tally": None,
        "rules": None,
        "digits": None,
        "captions": None,
        "dealer": {"cards": [], "total": None},
        "seats": [],
    }


def _tally_fields(tally: Tally) -> Json:
    return {
        "options": tally.options,
        "counts": list(tally.counts) or None,
        "right": tally.right or None,
    } | ({"also_right": list(tally.also_right)} if tally.also_right else {})


class TableView:
    def __init__(self, table: int, key: bytes = b"", site: str = LOCAL_SITE) -> None:
        self.table, self.site = table, site
        self.title = table_title(site, table)
        self.follower = Follower(table, key)
        self.changes = 0
        """Steps whenever `state` may have changed, other than by the passing of time."""
        self.costly_gaps = 0
        self.joins = Joins()
        self._sessions: dict[Boot, _BootView] = {}
        self._session: _BootView | None = None
        self._results: deque[Event] = deque(maxlen=RESULTS_SHOWN)

    def receive_frame(self, frame: bytes, ms: int, forged: bool = False) -> list[Event]:
        """Take any bytes, heard at `ms` since 1970, and return the events that they prove."""
        message = self.follower.receive_frame(frame, ms, forged)
        if message is None:
            if frame[: frames.SESSION_AT] in JOIN_STARTS:
                self._take_join(frame, forged)
            elif frame[: frames.SESSION_AT] in _CAPTION_STARTS:
                return self._take_caption(frame, ms, forged)
            return []
        boot, session = self.follower.boot, self._session
        assert boot
        events = []
        if session is None or session.boot is not boot:
            events = session.leave(ms) if session else []
            before, session = session, self._session_of(boot)
            self._session = session
            if before and not session.table:
                session.note_restart(before.boot, ms)
                if ms < before.boot.heard_at + SAME_LESSON_MS:
                    session.losses.follow_on(before.losses)
        events += session.apply(message, ms)
        for event in events:
            if event["type"] == "result":
                self._results.append(event)
            elif event["type"] == "gap":
                self.costly_gaps += costs_results(event)
        self.changes += 1
        return events

    def _take_join(self, frame: bytes, forged: bool) -> None:
        key = self.follower.key
        if not is_join(frame) or (is_forged(frame, key) if key else forged):
            return
        if self.joins.add(frame) and self._session and self._session.note_boards():
            self.changes += 1

    def _take_caption(self, frame: bytes, ms: int, forged: bool) -> list[Event]:
        key, session = self.follower.key, self._session
        if not session or (is_forged(frame, key) if key else forged):
            return []
        try:
            events = session.apply_caption(cast(CaptionMessage, decode(frame)), ms)
        except FrameError:
            return []
        self.changes += bool(events)
        return events

    def occupant(self, seat: int) -> Occupant:
        """Of a seat that an event has just spoken of. Its board may be learnt later."""
        assert self._session
        return self._session.seats[seat].occupant

    def settled(self, seat: int) -> Settled | None:
        """Of a seat that is in the state."""
        assert self._session
        return self._session.seats[seat].settled()

    def _session_of(self, boot: Boot) -> _BootView:
        session = self._sessions.get(boot) or _BootView(self.table, boot, self.joins)
        self._sessions[boot] = session
        if len(self._sessions) > BOOTS_REMEMBERED:
            del self._sessions[next(iter(self._sessions))]
        return session

    @property
    def first_round(self) -> int:
        return self._session.rounds.first if self._session else 1

    @property
    def rules(self) -> RulesMessage | None:
        return self._session.rules if self._session else None

    def results_owed(self) -> int:
        return self._session.results_owed() if self._session else 0

    def is_heard(self, ms: int) -> bool:
        boot = self.follower.boot
        return boot is not None and ms < boot.heard_at + QUIET_MS

    def state(self, ms: int, gateway: str | None = None, known: KnownSeats | None = None) -> Json:
        """The payload of the `state` topic. It shares nothing that the view will change.

        A caller that passes the same `known` each time gets only the seats that have changed,
        with only the last point of their history.
        """
        boot = self.follower.boot
        return {
            "table": self.table,
            "time": iso_time(ms),
            "gateway": gateway,
            "heard": self.is_heard(ms),
            "locked": bool(boot and boot.locked),
            "verified": bool(boot and self.follower.key),
            **(self._session.describe(known) if self._session else _no_session()),
            "results": list(self._results),
        }

    def balances(self) -> dict[int, dict[int, int]]:
        """Each seat's `history` in the state, by round, for a caller that wants no more of it."""
        seats = self._session.seats if self._session else {}
        return {number: dict(seats[number].past.history) for number in sorted(seats)}


Step = tuple[LogRecord, TableView, list[Event]]


def watch(log: Iterable[LogRecord], key: bytes = b"") -> Iterator[Step]:
    """Each frame of a log, with its table's view just after it and the events that it gave."""
    site = LOCAL_SITE
    by_site: dict[str, dict[int, TableView]] = {site: {}}
    views = by_site[site]
    for heard in log:
        ms, table, frame, _, _, forged, rewound, left_out, new_site = heard
        if new_site:
            site, views = new_site, by_site.setdefault(new_site, {})
        if rewound or table not in views:
            views[table] = TableView(table, key, site)
        view = views[table]
        if left_out:
            view.follower.left_out = left_out
        yield heard, view, view.receive_frame(frame, ms, forged)
