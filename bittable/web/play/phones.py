"""A phone's two pages: the one that joins, and its seat."""

from typing import Any

from bittable.web.play import hints
from bittable.web.play.board_slot import BoardSlot
from bittable.web.play.clients import Client
from bittable.web.play.roster import clean_name
from bittable.web.play.session import Session
from bittable.web.viewer import encode
from games import blackjack
from gateway.view.seat import GUESSES_SHOWN
from gateway.words import Json, card_names
from protocol import frames
from protocol.messages import (
    BullsResult,
    GuessesInPlay,
    HandInPlay,
    HandResult,
    Play,
    Result,
    SeatMessage,
)


class JoinClient(Client):
    """`address` is the phone's, for the rate limits. The host's own computer needs no code."""

    def __init__(self, session: Session, address: str, needs_code: bool) -> None:
        super().__init__(session)
        self._address, self._needs_code = address, needs_code

    def refresh(self, everything: bool) -> None:
        session = self.session
        self.update(
            "joining",
            open=session.joining.is_open,
            needs_code=self._needs_code,
            table=session.options.number,
        )

    def receive_command(self, command: Any) -> None:
        session = self.session
        match command:
            case {"do": "return", "token": str(token)} if slot := session.slot_for(token):
                self.tell(encode("seated", token=slot.token))
            case {"do": "join", "token": str(token), "name": str(name), "code": str(code)}:
                name = clean_name(name)
                given = code if self._needs_code else None
                session.joining.admit(self._address, given, session.room.ms)
                self.tell(encode("seated", token=session.seat_phone(token, name).token))


class SeatClient(Client):
    """Only one page at a time holds a board. Any other with the same link is told so."""

    def __init__(self, session: Session, token: str) -> None:
        super().__init__(session)
        self.slot = session.slot_for(token)
        self.holds = False
        self.page: str | None = None
        """Tells a page that has reconnected from another with the same link."""
        self._guesses: dict[int, Json] = {}
        self._round: object = None

    def refresh(self, everything: bool) -> None:
        slot = self.slot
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
                if name == self.session.roll_call.called:  # and not whoever has been called since
                    self.session.roll_call.press(self.slot.board.unique_id.hex())
            case _ if self.holds:
                self.work(self.slot, command)

    def _hold(self, slot: BoardSlot, insist: bool) -> None:
        """A page that was just opened insists. One that merely woke up does not."""
        holders = [
            page
            for page in self.session.pages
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
        hint, seat = session.hint(slot, has_dealer=False), hints.seat_state(board)
        typed = session.roster.names.get(board.unique_id.hex())
        answered = session.roll_call.has_answered(board.unique_id.hex())
        described: Json = {
            "board": slot.describe(),
            "name": session.roster.of(session.options.number, slot.seat) if slot.seat else typed,
            "hint": self.describe_hint(slot, hint),
            "move": hint.move,
            "called": None if answered else session.roll_call.called,
            "score": session.scores.get(slot.seat or 0),
        }
        if seat and board.node:
            described |= self._play(seat) | {
                "sending": bool(board.node.link.move),
                "ready": board.running_ms >= board.node.ready_at,
                "digits": board.node.entry.digits.decode() if hint.move == "guess" else "",
                "options": seat.value if hint.move == "pick" else 0,
            }
        return described

    def _play(self, seat: SeatMessage) -> Json:
        """Its cards or guesses in the round that is on show."""
        table = self.session.last_table_frame
        block: Play | Result | None = seat.play
        if not block and table and frames.PHASE_PLAYING <= table.phase <= frames.PHASE_RESULTS:
            block = seat.result if seat.result and seat.result.round == table.round else None
        if isinstance(block, HandInPlay | HandResult):
            cards = block.cards if isinstance(block, HandInPlay) else block.player
            return {"cards": card_names(cards), "total": blackjack.total(bytes(cards))}
        if not isinstance(block, GuessesInPlay | BullsResult):
            return {}
        if self._round != (seat.header.boot, block.round):
            # A frame has only the latest few. After a reload, the table view has the rest.
            self._round = seat.header.boot, block.round
            same = table and (table.header.boot, table.round) == self._round
            seen = [s["guesses"] for s in self.session.seats if same and s["seat"] == seat.seat]
            known = [guess for guesses in seen for guess in guesses if guess["turn"] <= block.turns]
            self._guesses = {guess["turn"]: guess for guess in known}
        for g in block.guesses:
            self._guesses[g.turn] = {
                "turn": g.turn,
                "guess": g.guess,
                "bulls": g.bulls,
                "cows": g.cows,
            }
        return {"guesses": [self._guesses[turn] for turn in sorted(self._guesses)[-GUESSES_SHOWN:]]}
