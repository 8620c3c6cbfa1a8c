"""Puts a lesson's parts together, and gives them the time. It has no clock or socket.

Whatever runs it calls `advance` about 40 times a second, logs or publishes what comes to its
`listeners`, and calls `finish` at the end. While it `is_resting`, 10 times a second will do,
until it calls `on_stir`.
"""

from collections.abc import Callable
from dataclasses import asdict, replace

from bittable.classroom.board_slot import board_id
from bittable.classroom.class_file import ClassFile
from bittable.classroom.joining import Joining
from bittable.classroom.laptop_dealer import LaptopDealer
from bittable.classroom.marks import stand_in
from bittable.classroom.overheard_dealer import has_cleared_scores, overheard_seats
from bittable.classroom.players import Players
from bittable.classroom.quizmaster import Quizmaster
from bittable.classroom.reception import Reception
from bittable.classroom.recorder import Recorder, events_of
from bittable.classroom.roll_call import RollCall
from bittable.classroom.roster import Roster
from bittable.classroom.school_class import SchoolClass
from bittable.classroom.stored import StoredTable
from bittable.classroom.unlogged import Unlogged
from bittable.classroom.virtual_table import TableOptions, VirtualTable
from bittable.simulator.relay import Relay
from dealer_node.choosing import games_named
from dealer_node.reports import RoundReport, SeatReport
from gateway.core import GatewayCore
from gateway.log.record import LogRecord
from gateway.words import Event
from protocol import frames
from protocol.messages import TableMessage

LONGEST_LEAP_MS = 250  # after a stall, or a laptop's sleep, the room does not catch up
REFRESH_MS = 100  # of `state` and `seats`
# With no news for a while, only the passing of time can change them.
REST_AFTER_MS = 1000
RESTING_REFRESH_MS = 500


class Session:
    def __init__(self, options: TableOptions, now: int, file: ClassFile | None = None) -> None:
        """`now`, here and below, is in ms since 1970. With no `file`, nothing is kept."""
        self.options = options
        self.now = self._refreshed_at = self._stirred_at = now
        self._news: object = None
        self.on_stir: Callable[[], None] = lambda: None
        opened = SchoolClass(file or ClassFile.new(), lambda: self.now)
        stored = opened.stored(StoredTable)
        self.table = VirtualTable(options, stored)
        self.room = self.table.room
        self.gateway = GatewayCore(options.number, options.key, now)
        """It hears the table as any listener does, for the log, the broker and the felt."""
        self.listeners: list[Callable[[LogRecord, list[Event]], None]] = []
        self.dealer = LaptopDealer(self.table, stored, opened) if options.dealer else None
        self.table.add_players(stored, lambda: self.gateway.view.rules)
        self.roster = Roster(opened.register)
        self.reception = Reception()
        self.relay: Relay | None = None
        """With `options.bridge`. Whatever runs the session gives it a serial port."""
        if options.bridge:
            self.relay = Relay(self.room, options.number, options.key, options.dealer)
        self.state = self.gateway.state(now)
        """The payload of that topic."""
        self.seats: list[SeatReport] = []
        self._take_class(opened)
        if self.dealer:
            self.dealer.on_report = self._take_report
            # The last run's bots and host give up their seats if this run has fewer.
            for token in {stored.host, *stored.bots} - {s.token for s in self.table.slots.values()}:
                if token:
                    self.dealer.remove(board_id(token).hex())
        self.room.listen(lambda frame, _, rssi: self.receive_frame(frame, rssi), options.number)
        self._store()

    def open_class(self, file: ClassFile) -> None:
        """In place of the open one, whose phones leave. The caller closes that one's file."""
        if self.dealer:
            self.dealer.check_between_games()
        opened = SchoolClass(file, lambda: self.now)
        stored = opened.stored(StoredTable)
        self._store()
        for slot in self.table.with_role("phone", "player"):  # a seat's link shows names
            self.players.remove(slot.board_id)
        self.table.add_people(stored)
        if self.dealer:
            self.dealer.take_class(stored, opened)
        self._take_class(opened)
        self._store()

    def _take_class(self, opened: SchoolClass) -> None:
        stored = opened.stored(StoredTable)
        self.school_class, self._runs = opened, stored.runs + 1
        self.roster.register = opened.register
        self.roll_call = RollCall(opened, self.roster, self.options.number)
        self.players = Players(self.table, self.dealer, self.roster, self.roll_call, opened.marks)
        is_open = stored.joining or opened.marks.has_lesson_ended(self.now)
        self.joining = Joining(stored.code, is_open)
        self.quiz = Quizmaster(self.dealer, opened)
        self._recorder = Recorder(opened.marks, self.quiz)
        self._unlogged = Unlogged(opened.file, self.options.key)

    def advance(self, now: int) -> bool:
        """Whether `state` and `seats` have been refreshed."""
        self.catch_up(now)
        if self.relay:
            self.set_bridge_connected(not self.relay.trouble)
        self.quiz.step()
        if (news := (self.gateway.news, self.school_class.file.changes)) != self._news:
            self._news = news
            self.stir()
        if 0 <= now - self._refreshed_at < (RESTING_REFRESH_MS if self.is_resting else REFRESH_MS):
            return False
        before, self.state, self._refreshed_at = self.state, self.gateway.state(now), now
        marks = self.school_class.marks
        self.seats = self.dealer.seats() if self.dealer else overheard_seats(self.state)
        self.players.follow(self.seats, self.game)
        if self.dealer:
            self.dealer.step()
            is_between_games = self.dealer.allowed().get("choose")
        else:
            self._identify_stand_ins()
            is_between_games = self.state["phase"] in ("lobby", "podium")
            if has_cleared_scores(before, self.state):
                marks.clear_scores()
        if is_between_games:
            marks.game = None
        self._store()
        return True

    def stir(self) -> None:
        """Something has happened that neither the air nor the class file may show."""
        self._stirred_at = self.now
        self.on_stir()

    @property
    def is_resting(self) -> bool:
        return self.now >= self._stirred_at + REST_AFTER_MS

    def catch_up(self, now: int) -> None:
        """Runs only the boards. A relay needs this more often than `advance`."""
        passed, self.now = now - self.now, now
        self._run(min(max(passed, 0), LONGEST_LEAP_MS))

    def finish(self) -> None:
        """Lets the frames of the last results reach the log."""
        self._run(LONGEST_LEAP_MS)
        self._store()

    def _run(self, ms: int) -> None:
        for frame in self._unlogged.take_last_runs():
            self.receive_frame(frame, self.room.ether.rssi)
        self.room.run(ms)

    def receive_frame(self, frame: bytes, rssi: int) -> None:
        """Every frame on the virtual air comes here, as it would to a gateway."""
        record, events = self.gateway.receive_frame(frame, rssi, self.now)
        for listener in self.listeners:
            listener(record, events)
        self._unlogged.note_logged(frame)
        view = self.gateway.view
        board = None if record.forged else self.reception.hear(frame, rssi, view, self.room.ms)
        if board and frame[frames.KIND_AT] & ~frames.LOCKED == frames.ASK_STANDING:
            self.roll_call.press(board)  # A+B, at any time
        table = self.last_table_frame if events and not self.dealer else None
        if table and not table.flags & frames.SOLO:
            self._recorder.add([e for e in events if e["type"] == "result"], table, view.rules, {})
            for event in events:
                if event["type"] == "round_ended":
                    self._recorder.end_round(event["session"], event["round"], table, self.now)

    def set_bridge_connected(self, connected: bool) -> None:
        if self.dealer and connected != self.gateway.bridge_connected:
            self.dealer.set_air_broken(not connected)
        self.gateway.bridge_connected = connected

    @property
    def last_table_frame(self) -> TableMessage | None:
        """None if the dealer has gone quiet."""
        view = self.gateway.view
        return view.follower.boot.table if view.follower.boot and view.is_heard(self.now) else None

    @property
    def game(self) -> str | None:
        """The one that is chosen."""
        return self.dealer.game.name if self.dealer else self.state["game"]

    @property
    def games(self) -> list[str]:
        """Those on offer. A dealer board sends RULES only if it offers a game that has some."""
        has_rules = self.dealer or self.gateway.view.rules
        return [g.name for g in games_named(self.options.games) if has_rules or not g.rules]

    def clear_scores(self) -> None:
        if self.dealer:
            self.dealer.clear_standings()
        self.school_class.marks.clear_scores()

    def _take_report(self, report: RoundReport) -> None:
        assert self.dealer
        table, settings = report.table, asdict(self.dealer.settings)
        with self.school_class.file.change():
            self._recorder.add(events_of(report, self.now), table, report.rules, settings)
            if report.has_ended:
                self._recorder.end_round(table.header.boot, table.ended_round, table, self.now)
            self._unlogged.add(report.frames)
            self._store()

    def _identify_stand_ins(self) -> None:
        """Results that were heard before their board's JOIN go to its holder."""
        register = self.school_class.register
        for seat in self.seats:
            place = stand_in(self.state["session"], seat.seat)
            if seat.board and place in register.holders:
                self.school_class.corrections.identify(place, seat.board)

    def _store(self) -> None:
        opened, joining = self.school_class, self.joining
        stored = replace(
            opened.stored(StoredTable), runs=self._runs, code=joining.code, joining=joining.is_open
        )
        if dealer := self.dealer:
            if self.options.keeps_settings:
                stored.settings, stored.game = dealer.settings, dealer.game.name
            stored.seats, stored.removed = dealer.kept_seats(), sorted(dealer.removed)
        self.table.store_in(stored)
        opened.store(stored)
        opened.store(self.quiz.progress())
