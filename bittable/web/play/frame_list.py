"""Puts each frame on the virtual air into words, with what became of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bittable.simulator.ether import Packet
from bittable.simulator.units import MS
from gateway.view.commentary import GAME_TITLES, counted
from gateway.words import GAMES, KINDS, PHASES, Json, card_names
from protocol import frames
from protocol.decode import decode
from protocol.messages import (
    HandInPlay,
    JoinMessage,
    Message,
    MoveMessage,
    RulesMessage,
    SeatMessage,
    TableMessage,
)

_RESEND_WITHIN = 500 * MS  # any later, and the same JOIN is a keep-alive
_SIGNS = {
    frames.SIGN_YOUR_GUESS: "your guess",
    frames.SIGN_WON: "you won",
    frames.SIGN_LOST: "you lost",
    frames.SIGN_REFUSED: "refused",
    frames.SIGN_FULL: "the table is full",
    frames.SIGN_PAUSED: "paused",
    frames.SIGN_SITTING_OUT: "sitting out",
}


@dataclass
class _Thread:
    """Frames that say the same thing."""

    content: object = None
    tries: int = 0
    arrived: bool = False
    last_at: int = 0


class FrameList:
    """`title` names a board. Only the simulator can know who heard a frame: no radio does."""

    def __init__(self, dealer: str, title: Callable[[str], str]) -> None:
        self.counts = {"sent": 0, "lost": 0, "retries": 0}
        self._dealer, self._title = dealer, title
        self._threads: dict[object, _Thread] = {}
        self._tokens: dict[str, int] = {}

    def forget(self, board: str) -> None:
        for joining in (False, True):
            self._threads.pop((board, joining), None)
        self._tokens.pop(board, None)

    def describe(self, packet: Packet) -> Json:
        message = decode(packet.data)
        addressee = self._addressee(packet, message)
        arrived = addressee in packet.heard_by if addressee else bool(packet.heard_by)
        thread = self._follow(packet, message)
        known = thread.arrived
        # A routine frame is a repeat that tells its hearer nothing new, and needed no retry.
        keep_alive = isinstance(message, JoinMessage) and arrived and thread.tries == 1
        routine = known and (packet.sender == self._dealer or keep_alive)
        thread.arrived |= arrived or not addressee
        self.counts["sent"] += 1
        self.counts["lost"] += not arrived
        self.counts["retries"] += not routine and thread.tries > 1
        fate = "heard" if addressee else f"heard by {len(packet.heard_by)}"
        return {
            "number": self.counts["sent"],
            "ms": packet.start // MS,
            "sender": self._title(packet.sender),
            "kind": KINDS[message.header.kind].upper(),
            "says": _says(message, known),
            "bytes": packet.data.hex(" "),
            "attempt": 1 if routine else thread.tries,
            "routine": routine,
            "lost": not arrived,
            "fate": fate if arrived else "collided" if packet.collided else "lost",
        }

    def _addressee(self, packet: Packet, message: Message) -> str | None:
        if isinstance(message, JoinMessage):
            self._tokens[packet.sender] = message.token
        if isinstance(message, SeatMessage):
            return next((name for name, t in self._tokens.items() if t == message.token), None)
        return None if packet.sender == self._dealer else self._dealer

    def _follow(self, packet: Packet, message: Message) -> _Thread:
        content: object = packet.data[frames.HEADER_SIZE :]
        subject: object = packet.sender, isinstance(message, JoinMessage)
        if packet.sender == self._dealer:
            subject = message.header.kind, isinstance(message, SeatMessage) and message.seat
        if isinstance(message, TableMessage):
            content = replace(
                message, header=replace(message.header, serial=0), uptime=0, seconds_left=0
            )
        thread = self._threads.get(subject)
        if not thread or thread.content != content:
            thread = self._threads[subject] = _Thread(content)
        if isinstance(message, JoinMessage) and packet.start > thread.last_at + _RESEND_WITHIN:
            thread.tries = 0
        thread.tries += 1
        thread.last_at = packet.start
        return thread


def _says(message: Message, known: bool) -> str:
    match message:
        case TableMessage():
            game = GAME_TITLES[GAMES[message.game]]
            drawn = " ".join(card_names(message.shoe.dealer)) if message.shoe else ""
            where = f"{game}, round {message.round}, {PHASES[message.phase]}"
            return f"{where}; I hold {drawn}" if drawn else where
        case RulesMessage():
            return f"I stick at {message.stick_total}; bets are up to {max(message.bets)}"
        case SeatMessage():
            return f"seat {message.seat}, prompt {message.prompt}: {_prompt(message)}"
        case JoinMessage():
            return "I am still here" if known else f"a seat, please (token {message.token})"
        case MoveMessage():
            return f"{message.guess or 'this'} is my answer to prompt {message.prompt}"
    return ""


def _prompt(seat: SeatMessage) -> str:
    if seat.sign == frames.SIGN_TOTAL and isinstance(seat.play, HandInPlay):
        hand = f"{' '.join(card_names(seat.play.cards))} make {seat.value}"
        return f"{hand}; twist or stick?" if seat.want else hand
    if seat.sign == frames.SIGN_ANSWER:
        return f"{counted(seat.value // 10, 'bull')}, {counted(seat.value % 10, 'cow')}"
    return _SIGNS.get(seat.sign, "wait")
