"""All the open pages of one session, and what they share."""

from collections.abc import Callable
from typing import Protocol

from bittable.classroom.board_slot import BoardSlot
from bittable.classroom.class_file import ClassFile
from bittable.classroom.names import Names
from bittable.classroom.session import Session
from bittable.games.game import Hint
from bittable.pages.client import Client
from bittable.pages.play import hints
from bittable.pages.play.frame_list import FrameList
from bittable.pages.watch.registry import TableRegistry, table_id
from gateway.log.record import LogRecord
from gateway.scores import Standing, places
from gateway.words import Event

REFUSAL_MS = 4000


class Classes(Protocol):
    def others(self) -> list[str]: ...

    def switch(self, name: str, take: Callable[[ClassFile], None]) -> None: ...


class TablePages:
    """Whatever runs it makes a client for each page, and calls `advance`, which runs the table."""

    def __init__(self, session: Session, names: Names | None = None) -> None:
        """`names` are for the other tables on the broker."""
        self.session, options = session, session.options
        self.open: set[Client] = set()
        self.table_id = table_id(options.site, options.number)
        self.registry = TableRegistry(names or Names())
        self.registry.add_own_table(options.site, options.number, session.roster)
        self.frame_list = FrameList(session.table.title)
        self.address = ""
        """Where the pages are, such as "http://192.168.1.5:8000"; empty if that is nowhere."""
        self.is_shared = False
        """Whether other devices can open `address`."""
        self.log_trouble = ""
        self.classes: Classes | None = None
        """If the console can open another class."""
        self.is_class_in_doubt = False
        """Whether the host has yet to say that the open class is the one in the room."""
        self._class = session.school_class
        self._refusals: dict[int, tuple[str, float]] = {}  # by slot: why, and until when
        session.room.ether.taps.append(self.frame_list.add)
        session.listeners.append(self._show_events)

    def advance(self, now: int) -> None:
        session = self.session
        if self._class is not session.school_class:  # it must not read the last one's names
            self._class = session.school_class
            self.registry.forget_own_comments()
        if everything := session.advance(now):
            is_solo = session.state["solo"]  # seat 1 is then the dealer's own, and no child's
            standings = None if is_solo else self._standings()
            question = session.quiz.question_in(session.state)
            self.registry.apply_own_state(session.state, now / 1000, question, standings)
            self.registry.tick(now / 1000)
        for page in self.open:
            page.refresh(everything)

    @property
    def bridge_news(self) -> str:
        """What the host should know about the bridge or the real boards, if anything."""
        relay = self.session.relay
        return relay.trouble or relay.warning if relay else ""

    @property
    def saving_trouble(self) -> str:
        reason = self.session.school_class.file.trouble
        of_class = reason and f"The class is not being saved: {reason}."
        return f"{of_class} {self.log_trouble or reason and 'The game goes on.'}".strip()

    def note_key(self, slot: BoardSlot, key: str) -> None:
        """Just before a player's board has it, so that the hint can say why it had no effect."""
        ms = self.session.room.ms
        self._refusals = {at: each for at, each in self._refusals.items() if ms < each[1]}
        if slot.role != "dealer":
            self._refusals[slot.id] = hints.why_refused(slot.board, key), ms + REFUSAL_MS

    def hint(self, slot: BoardSlot, has_dealer: bool) -> Hint:
        """`has_dealer` is whether this person can press the dealer's buttons too."""
        table, dealer, dealers_hint = self.session.last_table_frame, self.session.dealer, None
        if has_dealer and dealer:
            powered = dealer.slot.board.powered
            asks_to_clear = bool(dealer.node and dealer.node.asks_to_clear())
            dealers_hint = hints.for_dealer(powered, table, asks_to_clear)
            if slot is dealer.slot or not powered:
                return dealers_hint
        hint = hints.for_player(slot.board, table, dealers_hint)
        if dealer and dealer.is_leaving(slot.board_id):
            return hint._replace(situation="You will get a new seat after this round.")
        refusal, until = self._refusals.get(slot.id, ("", 0))
        if refusal and hint.move and self.session.room.ms < until:
            return hint._replace(situation=f"{refusal} {hint.situation}")
        return hint

    def _standings(self) -> dict[int, Standing]:
        """The class's own, in the game that the felt shows."""
        session, name = self.session, self.session.state["game"]
        marks = session.school_class.marks
        scores = {seat.seat: marks.score(seat.board, name) for seat in session.seats}
        is_private = session.state["private"]  # then nobody has a place for having none right
        ranked = places(
            {seat: score or None for seat, score in scores.items()} if is_private else scores
        )
        return {seat: (ranked[seat], score) for seat, score in scores.items()}

    def _show_events(self, _: LogRecord, events: list[Event]) -> None:
        for event in events:
            self.registry.apply_own_event(event)
