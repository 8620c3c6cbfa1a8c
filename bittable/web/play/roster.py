"""Who has each seat, what they are called, and how well they are heard: all from the frames."""

from dataclasses import dataclass

from bittable.class_list.entries import MAX_NAME
from bittable.web.names import Names
from gateway.errors import UserError
from protocol.dealer_link import PROBE_MS, SILENT_MS
from protocol.frames import ASK_STANDING, SEATS
from protocol.messages import JoinMessage, Message, MoveMessage, SeatMessage

WEAK_RSSI = -85  # dBm; a micro:bit stops hearing at about -95
LATE_MS = PROBE_MS + 2000  # a keep-alive has been missed, and asked for again
LONG_JOIN_MS = 3000  # a later board has sent one by now
TOKENS_KEPT = 8 * SEATS
NAMES_KEPT = 500


def clean_name(text: str) -> str:
    """On one line, with nothing invisible that could disturb a page."""
    name = " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())
    if len(name) > MAX_NAME:
        raise UserError(f"A name has at most {MAX_NAME} characters.")
    return name


@dataclass
class _Sender:
    board: str
    heard_at: float
    rssi: float
    since: float
    states_wants: bool = False


class Roster:
    """A name that was typed follows its board, and comes before the names file."""

    def __init__(self, listed: Names, boards: dict[int, str], names: dict[str, str]) -> None:
        self.boards = dict(boards)
        """By seat: the board's unique id, in hex."""
        self.names = dict(names)
        self.listed = listed
        self._senders: dict[int, _Sender] = {}  # by token
        self._seats: dict[int, SeatMessage] = {}

    def of(self, table: int, seat: int, board: str | None = None) -> str | None:
        board = board or self.boards.get(seat, "")
        if owner := self.owner(board):
            return owner
        by_seat = self.listed.of(table, seat)
        return None if by_seat in self.names.values() else by_seat  # that child has been found

    def owner(self, board: str) -> str | None:
        return self.names.get(board) or self.listed.owner(board)

    def goes_by_board(self, name: str) -> bool:
        """Namesakes from two lists are told apart by seat."""
        return [self.owner(board) for board in self.boards.values()].count(name) == 1

    def owners(self) -> dict[str, str]:
        return {e.board: e.name for e in self.listed.entries if e.board} | self.names

    def presser(self, message: Message) -> str | None:
        """The board, if this shows a press that works at any time. Ask before `apply`.

        A+B asks for a standing. Release 1.0 sends nothing for it, so its reset button serves.
        """
        if isinstance(message, MoveMessage) and message.header.kind == ASK_STANDING:
            sender = self._senders.get(message.token)
            return sender.board if sender else None
        if isinstance(message, JoinMessage) and message.token not in self._senders:
            own = [sender for sender in self._senders.values() if sender.board == message.unique_id]
            if own and not any(sender.states_wants for sender in own):
                return message.unique_id
        return None

    def set_name(self, board: str, name: str) -> None:
        self.names.pop(board, None)
        if name:
            self.names[board] = name
        if len(self.names) > NAMES_KEPT:
            del self.names[next(old for old in self.names if old not in self.boards.values())]

    def apply(self, message: Message, rssi: int, ms: float) -> None:
        if isinstance(message, JoinMessage) and message.token not in self._senders:
            self._senders[message.token] = _Sender(message.unique_id, ms, rssi, ms)
            if len(self._senders) > TOKENS_KEPT:
                del self._senders[min(self._senders, key=lambda t: self._senders[t].heard_at)]
        elif isinstance(message, JoinMessage | MoveMessage):
            if sender := self._senders.get(message.token):
                sender.heard_at = ms
                sender.rssi += (rssi - sender.rssi) / 2
        elif isinstance(message, SeatMessage) and message.seat:
            self._seats[message.seat] = message
            if sender := self._senders.get(message.token):
                self.seat(message.seat, sender.board)
        if isinstance(message, JoinMessage) and message.wants is not None:
            self._senders[message.token].states_wants = True

    def is_outdated(self, seat: int, ms: float) -> bool:
        """Whether its board runs release 1.0, whose JOINs never say which prompts it knows."""
        last = self._seats.get(seat)
        sender = self._senders.get(last.token) if last else None
        return bool(sender and not sender.states_wants and ms > sender.since + LONG_JOIN_MS)

    def seat(self, seat: int, board: str) -> None:
        if self.boards.get(seat) != board:
            self.boards = {at: other for at, other in self.boards.items() if other != board}
            self.boards[seat] = board

    def signal(self, seat: int, ms: float) -> str:
        """One of "good", "weak" and "gone"."""
        last = self._seats.get(seat)
        sender = self._senders.get(last.token) if last else None
        if not last or not last.visit & 1:
            return "gone"
        if not sender:  # the dealer hears it, and its next keep-alive will tell us more
            return "good" if ms < SILENT_MS else "weak"
        if ms - sender.heard_at >= SILENT_MS:
            return "gone"
        return "weak" if sender.rssi < WEAK_RSSI or ms - sender.heard_at > LATE_MS else "good"
