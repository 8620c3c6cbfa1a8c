"""The table view: frames and their times go in; events and the table's state come out.

It does no I/O and reads no clock, and events depend on the frames alone. So the live gateway,
the simulator and a replay all give the same events, and a log can stand in for a queue of events.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from gateway.events import EventBuilder, Occupant, Round, costs_results
from gateway.games.game import HISTORY_SHOWN
from gateway.log.record import LogRecord, iso_time, starts_of
from gateway.recent import Recent
from gateway.view.boards import Joins, is_join
from gateway.view.boot import Boot
from gateway.view.follower import BOOTS_REMEMBERED, DealerMessage, Follower
from gateway.view.losses import SAME_LESSON_MS, Losses
from gateway.view.rounds import IN_PLAY, Rounds
from gateway.view.seat import SeatView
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
    Header,
    RulesMessage,
    SeatMessage,
    TableMessage,
    Tally,
)

QUIET_MS = 5000
RESULTS_SHOWN = 32
WAIT_FOR_RESULTS_MS = 3000  # two repeats of every seat, and less than the pause between rounds
WAIT_FOR_REVEAL_MS = 1000  # it is sent straight after the results, if the game has one
_UNNUMBERED_STARTS = starts_of(frames.JOIN, frames.CAPTION_FRAME)
_BLANK_TABLE = TableMessage(Header(0, False, 0, 0, 0), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, None)


class BootView:
    """What is known of one dealer's boot."""

    def __init__(self, table: int, boot: Boot, joins: Joins) -> None:
        self.boot = boot
        self._joins = joins
        self.builder = EventBuilder(table, boot.dealer, boot.number)
        self.rounds = Rounds(self.builder)
        self.seats: dict[int, SeatView] = {}
        self.table = _BLANK_TABLE
        self.rules: RulesMessage | None = None
        self.losses = Losses(self.builder)
        self._changed: set[int] = set()  # seats, since `describe` last gave only those
        self._described_with: object = None  # all else that the seats' descriptions then rested on
        self._private: set[str] = set()  # games, by name
        self._corrected_in: int | None = None  # the round of the last `corrected` event

    def apply(self, message: DealerMessage, ms: int) -> list[Event]:
        self.builder.ms = ms
        if isinstance(message, TableMessage):
            self._apply_table(message)
        elif isinstance(message, RulesMessage):
            self.rules = message
        elif message.seat:
            self._apply_seat(message)
        return self._finish_frame()

    def _apply_table(self, table: TableMessage) -> None:
        before, self.table = self.table, table
        if table.private and table.name:
            self._private.add(table.name)
        self.rounds.apply(table)
        if not before.flags & frames.CORRECTED:
            self._note_correction()
        self.losses.apply_table(table)

    def _apply_seat(self, message: SeatMessage) -> None:
        if not (seat := self.seats.get(message.seat)):
            seat = self.seats[message.seat] = SeatView(message.seat, self.builder, self.rounds)
        if seat.is_restated_by(message):
            self._note_correction()
        seat.apply(message, self._joins.board(self.boot, message.token))
        self.losses.apply_seat(message, self.table)
        # Its scores can be heard before any TABLE frame has said that they are private.
        if isinstance(message.result, GenericResult) and message.result.private:
            self._private.add(message.result.name)
        self._changed.add(message.seat)

    def _finish_frame(self) -> list[Event]:
        """Ends a round whose last news has come, and returns the frame's events."""
        if closing := self.rounds.closing:
            waited, captions = self.builder.ms - self.rounds.closing_since, closing.captions
            may_reveal = captions and "reveal" not in captions and waited < WAIT_FOR_REVEAL_MS
            may_settle = waited < WAIT_FOR_RESULTS_MS and self._owes_results(closing)
            if closing.reason == "void" or not (may_reveal or may_settle):
                self.rounds.close()
        return self.builder.take()

    def apply_caption(self, caption: CaptionMessage, ms: int) -> list[Event]:
        """It has no serial of its own, so it counts only for the round at hand, and only once."""
        header, of, name = caption.header, self.rounds.latest, CAPTIONS.get(caption.which)
        ours = self.boot.dealer, self.boot.number, self.boot.locked
        is_ours = (header.dealer, header.boot, header.locked) == ours
        if not (is_ours and of and of.number == caption.round and name) or name in of.captions:
            return []
        is_list = caption.which == frames.CAPTION_LABELS
        told = {name: caption.text.split("\n") if is_list else caption.text}
        of.captions = of.captions | told
        self.builder.ms = ms
        self.builder.add("caption", name, of, None, **told)
        return self._finish_frame()

    def note_boards(self) -> bool:
        """Whether a JOIN has told us of a seat whose first one was not heard."""
        found = set()
        for number, seat in self.seats.items():
            if not seat.occupant.board and (board := self._joins.board(self.boot, seat.token)):
                seat.occupant.board = board
                found.add(number)
        self._changed |= found
        return bool(found)

    def _note_correction(self) -> None:
        """At most once a round, since one correction can change every seat."""
        table = self.table
        if table.flags & frames.CORRECTED and table.round != self._corrected_in:
            self._corrected_in = table.round
            self.builder.add("corrected", f"corrected{table.round}", None, None)

    def leave(self, ms: int) -> list[Event]:
        """Another boot has taken over. Whether this one finished its round cannot be known."""
        self.builder.ms, self._described_with = ms, None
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
        return sum(bool(seat.round_owed()) for seat in self.seats.values())

    def follow_on(self, before: "BootView", ms: int) -> None:
        self.builder.ms = ms
        self.builder.add("restarted", "restarted", None, None, previous=before.boot.number)
        if ms < before.boot.heard_at + SAME_LESSON_MS:
            self.losses.follow_on(before.losses)

    def describe(self, only_changes: bool = False) -> Json:
        """Its part of the state.

        One caller may ask for `only_changes`: the seats that have changed since it last asked,
        with only the last point of their history.
        """
        table, latest, rules = self.table, self.rounds.latest, self.rules
        phase, game, seconds = table.phase, self.rounds.name_of(table.game), table.seconds_left
        tally = table.tally
        if latest and latest.awaited and latest.number != table.round:
            phase, game, seconds = frames.PHASE_PLAYING, latest.game, 0  # a SEAT frame told first
            tally = None
        shown = latest if phase in (*IN_PLAY, frames.PHASE_RESULTS) else None
        on_podium, history = phase == frames.PHASE_PODIUM, HISTORY_SHOWN
        numbers: Iterable[int] = self.seats
        if only_changes:
            common = game, shown and shown.number, on_podium, rules and rules.bets
            numbers, history = self._changed if common == self._described_with else numbers, 1
            self._changed, self._described_with = set(), common
        return {
            "session": self.boot.number,
            "game": game,
            "phase": PHASES.get(phase, UNKNOWN),
            "round": latest.number if latest else table.round,
            "first_round": self.rounds.first,
            "seconds_left": seconds,
            "paused": bool(table.flags & frames.PAUSED),
            "solo": bool(table.flags & frames.SOLO),
            "lost": list(self.losses.current),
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
            "seats": [
                self.seats[number].describe(shown, rules, history, on_podium)
                for number in sorted(numbers)
            ],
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
        self.session = BootView(table, Boot(0, 0, locked=False), self.joins)
        """Of the boot that is followed. It is a blank one until a dealer has been heard."""
        self._sessions = Recent[Boot, BootView](BOOTS_REMEMBERED)
        self._results: deque[Event] = deque(maxlen=RESULTS_SHOWN)

    def receive_frame(self, frame: bytes, ms: int, forged: bool = False) -> list[Event]:
        """Take any bytes, heard at `ms` since 1970, and return the events that they prove."""
        message = self.follower.receive_frame(frame, ms, forged)
        if message is None:
            if frame[: frames.SESSION_AT] in _UNNUMBERED_STARTS:
                return self._take_unnumbered(frame, ms, forged)
            return []
        if self.follower.boot is self.session.boot:
            events = self.session.apply(message, ms)
        else:
            events = self._change_boot(ms) + self.session.apply(message, ms)
        for event in events:
            if event["type"] == "result":
                self._results.append(event)
            elif event["type"] == "gap":
                self.costly_gaps += costs_results(event)
        self.changes += 1
        return events

    def _take_unnumbered(self, frame: bytes, ms: int, forged: bool) -> list[Event]:
        """A JOIN or a CAPTION, which the follower has no serial to judge by."""
        if self.follower.is_forged(frame, forged):
            return []
        if is_join(frame):
            self.changes += self.joins.add(frame) and self.session.note_boards()
            return []
        events: list[Event] = []
        with suppress(FrameError):
            if isinstance(caption := decode(frame), CaptionMessage):
                events = self.session.apply_caption(caption, ms)
        self.changes += bool(events)
        return events

    def _change_boot(self, ms: int) -> list[Event]:
        before, boot = self.session, self.follower.boot
        assert boot
        known = self._sessions.get(boot)
        self.session = self._sessions.keep(boot, known or BootView(self.table, boot, self.joins))
        if before.boot.followed and not known:
            self.session.follow_on(before, ms)
        return before.leave(ms)

    def occupant(self, seat: int) -> Occupant:
        """Of a seat that an event has just spoken of. Its board may be learnt later."""
        return self.session.seats[seat].occupant

    @property
    def rules(self) -> RulesMessage | None:
        return self.session.rules

    def is_heard(self, ms: int) -> bool:
        boot = self.follower.boot
        return boot is not None and ms < boot.heard_at + QUIET_MS

    def state(self, ms: int, gateway: str | None = None) -> Json:
        """The payload of the `state` topic. It shares nothing that the view will change."""
        boot = self.follower.boot
        return {
            "table": self.table,
            "time": iso_time(ms),
            "gateway": gateway,
            "heard": self.is_heard(ms),
            "locked": bool(boot and boot.locked),
            "verified": bool(boot and self.follower.key),
            **self.session.describe(),
            **({} if boot else {"session": None, "game": None, "phase": None}),
            "results": list(self._results),
        }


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
