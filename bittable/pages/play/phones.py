"""A phone's two pages: the one that joins, and its seat."""

from typing import Any

from bittable.classroom.board_slot import BoardSlot
from bittable.classroom.joining import Joining
from bittable.classroom.register import clean_name
from bittable.games import GAME_OF_BLOCK
from bittable.pages.play import hints
from bittable.pages.play.clients import PlayClient, describe_board
from bittable.pages.play.table_pages import TablePages
from bittable.pages.viewer import encode
from gateway.words import Json
from protocol import frames
from protocol.messages import Play, Result, SeatMessage


class JoinClient(PlayClient):
    """`address` is the phone's, for the rate limits. The host's own computer needs no code."""

    def __init__(self, pages: TablePages, address: str, needs_code: bool) -> None:
        super().__init__(pages)
        self._address, self._is_guest = address, needs_code
        self._token = ""
        self._admitted_by: Joining | None = None  # each class that is opened has its own

    def refresh(self, everything: bool) -> None:
        session = self.session
        self.update(
            "joining",
            open=session.joining.is_open,
            needs_code=self._needs_code,
            table=session.options.number,
        )
        if everything:
            # Names come free as other children leave the devices that they had last time.
            labels = session.school_class.register.labels
            choices = session.players.choices(self._token) if self._is_admitted else {}
            self.update("names", children=[[p, labels[p], free] for p, free in choices.items()])

    @property
    def _is_admitted(self) -> bool:
        return self._admitted_by is self.session.joining

    @property
    def _needs_code(self) -> bool:
        return self._is_guest and not self._is_admitted

    def receive_command(self, command: Any) -> None:
        session = self.session
        match command:
            case {"do": "return", "token": str(token)} if slot := session.table.slot_for(token):
                self.tell(encode("seated", token=slot.token))
            case {"do": "names", "token": str(token), "code": str(code)}:
                if (given := self._code_to_check(token, code)) is not None:
                    session.joining.check_code(self._address, given, session.room.ms)
                self._token, self._admitted_by = token, session.joining
                self.refresh(everything=True)
            case {"do": "join", "token": str(token), "name": str(name), "code": str(code)}:
                name, pupil = clean_name(name), command.get("pupil")
                session.joining.admit(
                    self._address, self._code_to_check(token, code), session.room.ms
                )
                slot = session.players.seat_phone(
                    token, name, pupil if type(pupil) is int else None
                )
                self.tell(encode("seated", token=slot.token))

    def _code_to_check(self, token: str, code: str) -> str | None:
        """A phone that has a seat has given it already."""
        return code if self._needs_code and not self.session.table.slot_for(token) else None


class SeatClient(PlayClient):
    """Only one page at a time holds a board. Any other with the same link is told so."""

    def __init__(self, pages: TablePages, token: str) -> None:
        super().__init__(pages)
        self.slot = pages.session.table.slot_for(token)
        self.holds = False
        self.page: str | None = None
        """Tells a page that has reconnected from another with the same link."""
        self._round: object = None
        self._own_part: Json = {}
        self._leds = ""

    def refresh(self, everything: bool) -> None:
        slot = self.slot
        leds = slot.board.leds() if slot else ""
        if leds == self._leds and not everything and self.session.is_resting:
            return
        self._leds = leds
        if not slot or slot.id not in self.session.table.slots:
            self.update("seat", status="gone")
        elif self.holds:
            slot.held_at = self.session.room.ms
            self.update("seat", status="held", **self._describe(slot))
        elif self.page:
            self.update("seat", status="elsewhere")

    def receive_command(self, command: Any) -> None:
        if not self.slot or self.slot.id not in self.session.table.slots:
            return
        match command:
            case {"do": "hold", "page": str(page), "insist": bool(insist)}:
                self.page = page
                self._hold(self.slot, insist)
            case {"do": "answer", "name": name} if self.holds:
                if name == self._called():  # and not whoever has been called since
                    self.session.roll_call.press(self.slot.board_id)
            case _ if self.holds:
                self.work(self.slot, command)

    def _called(self) -> str | None:
        return self.session.school_class.register.labels.get(self.session.roll_call.called or 0)

    def _hold(self, slot: BoardSlot, insist: bool) -> None:
        """A page that was just opened insists. One that merely woke up does not."""
        holders = [
            page
            for page in self.pages.open
            if isinstance(page, SeatClient) and page.slot is slot and page.holds
        ]
        if insist or all(holder.page == self.page for holder in holders):
            for holder in holders:
                holder.holds = False
                holder.let_go()
            self.holds = True
            slot.held_at = self.session.room.ms
            slot.set_power(True)

    def _describe(self, slot: BoardSlot) -> Json:
        session, board = self.session, slot.board
        hint, seat = self.pages.hint(slot, has_dealer=False), hints.seat_state(board)
        answered = session.roll_call.has_answered(slot.board_id)
        described: Json = {
            "board": describe_board(slot),
            "name": session.roster.name_at(slot.board_id),
            "hint": self.describe_hint(slot, hint),
            "move": hint.move,
            "called": None if answered else self._called(),
            "score": session.school_class.marks.score(slot.board_id, session.game),
        }
        if seat and board.node:
            described |= self._describe_round(seat)
            picks = seat.value if hint.move == "pick" else 0
            described |= {
                "sending": bool(board.node.link.move),
                "ready": board.running_ms >= board.node.ready_at,
                "digits": board.node.entry.digits.decode() if hint.move == "guess" else "",
                "options": board.node.entry.length if hint.move == "guess" else picks,
            }
        return described

    def _describe_round(self, seat: SeatMessage) -> Json:
        """Its own part in the round that is on show."""
        table = self.session.last_table_frame
        block: Play | Result | None = seat.play
        if not block and table and frames.PHASE_PLAYING <= table.phase <= frames.PHASE_RESULTS:
            block = hints.result_on_show(seat, table)
        if not block:
            return {}
        if self._round != (seat.header.boot, block.round):
            # After a reload, the table view has what earlier frames said.
            self._round = seat.header.boot, block.round
            is_shown = table and (table.header.boot, table.round) == self._round
            seats = self.session.state["seats"] if is_shown else []
            self._own_part = next((each for each in seats if each["seat"] == seat.seat), {})
        self._own_part = GAME_OF_BLOCK[type(block)].own_round(block, self._own_part)
        return self._own_part
