"""Puts each frame on the virtual air into words, with what became of it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from bittable.games import GAMES
from bittable.simulator.ether import Packet
from bittable.simulator.units import MS
from gateway.games import name_in
from gateway.recent import Recent
from gateway.view.commentary import game_title
from gateway.words import KINDS, PHASES, UNKNOWN, Json, card_names
from protocol import frames
from protocol.decode import FrameError, decode
from protocol.messages import (
    CaptionMessage,
    CrowdMessage,
    JoinMessage,
    Message,
    MoveMessage,
    RulesMessage,
    SeatMessage,
    StandingMessage,
    TableMessage,
)

FRAMES_KEPT = 400  # more than a full table sends between two refreshes of a page
SUBJECTS_KEPT = 8 * frames.SEATS
_RESEND_WITHIN = 500 * MS  # any later, and the same JOIN is a keep-alive
_DEALER_SENDS_WITHIN = 1500 * MS  # less than a player waits before it calls
_SIGNS = {
    frames.SIGN_YOUR_GUESS: "your guess",
    frames.SIGN_WON: "you won",
    frames.SIGN_LOST: "you lost",
    frames.SIGN_PUSH: "a tie",
    frames.SIGN_REFUSED: "refused",
    frames.SIGN_FULL: "the table is full",
    frames.SIGN_PAUSED: "paused",
    frames.SIGN_SITTING_OUT: "sitting out",
}


@dataclass
class _Repeats:
    """Frames that say the same thing."""

    content: object = None
    tries: int = 0
    arrived: bool = False
    last_at: int = 0


@dataclass
class _Player:
    name: str  # on the air
    is_seated: bool = False


class FrameList:
    """`title` names a virtual board, and gives None for a sender that is not one.

    Only the simulator can know who heard a frame: no radio does.
    """

    def __init__(self, title: Callable[[str], str | None]) -> None:
        self.counts = {"sent": 0, "lost": 0, "retries": 0}
        self.rows: deque[Json] = deque(maxlen=FRAMES_KEPT)
        self._title = title
        self._dealer: str | None = None  # if it is a virtual one
        self._dealer_sent_at = 0
        self._repeats = Recent[object, _Repeats](SUBJECTS_KEPT)
        self._players = Recent[int, _Player](SUBJECTS_KEPT)  # by token

    def since(self, number: int) -> list[Json]:
        return [row for row in self.rows if row["number"] > number]

    def add(self, packet: Packet) -> None:
        try:
            message = decode(packet.data)
        except FrameError:
            return  # another program's, from the real air
        from_dealer = message.header.kind < frames.JOIN
        title = self._title(packet.sender)
        if from_dealer:
            self._dealer_sent_at = packet.start
        if from_dealer and title:
            self._dealer = packet.sender
        player = self._player(packet, message)
        addressee = (player and player.name) if from_dealer else self._dealer
        addressee = addressee if addressee and self._title(addressee) else None
        arrived = addressee in packet.heard_by if addressee else bool(packet.heard_by)
        repeats = self._follow(packet, message)
        is_seated = bool(player and player.is_seated)
        if player and isinstance(message, SeatMessage) and arrived:
            player.is_seated = message.seat != 0
        # A routine frame tells its hearer nothing new. A call to a dealer that has stopped is news.
        keep_alive = isinstance(message, JoinMessage) and is_seated
        dealer_is_on = packet.start < self._dealer_sent_at + _DEALER_SENDS_WITHIN
        routine = repeats.arrived if from_dealer else keep_alive and dealer_is_on
        repeats.arrived |= arrived or not addressee
        self.counts["sent"] += 1
        self.counts["lost"] += not arrived
        self.counts["retries"] += not routine and repeats.tries > 1
        fate = "heard" if addressee else f"heard by {len(packet.heard_by)}"
        self.rows.append(
            {
                "number": self.counts["sent"],
                "ms": packet.start // MS,
                "sender": title or ("Dealer" if from_dealer else "Real board"),
                "kind": KINDS.get(message.header.kind, UNKNOWN).upper(),
                "says": _says(message, is_seated),
                "bytes": _spelled(packet.data, message),
                "attempt": 1 if routine else repeats.tries,
                "routine": routine,
                "lost": not arrived,
                "fate": fate if arrived else "collided" if packet.collided else "lost",
            }
        )

    def _player(self, packet: Packet, message: Message) -> _Player | None:
        if isinstance(message, JoinMessage):
            player = self._players.get(message.token) or _Player(packet.sender)
            self._players.keep(message.token, player)
        has_token = isinstance(message, JoinMessage | SeatMessage | StandingMessage)
        return self._players.get(getattr(message, "token", 0)) if has_token else None

    def _follow(self, packet: Packet, message: Message) -> _Repeats:
        content: object = packet.data[
            frames.HEADER_SIZE : -frames.TAG_SIZE if message.header.locked else None
        ]
        subject = (
            message.header.kind,
            getattr(message, "token", 0),
            getattr(message, "seat", getattr(message, "which", 0)),
        )
        if isinstance(message, TableMessage):
            content = replace(
                message, header=replace(message.header, serial=0), uptime=0, seconds_left=0
            )
        repeats = self._repeats.get(subject)
        if not repeats or repeats.content != content:
            repeats = _Repeats(content)
        self._repeats.keep(subject, repeats)
        if isinstance(message, JoinMessage) and packet.start > repeats.last_at + _RESEND_WITHIN:
            repeats.tries = 0
        repeats.tries += 1
        repeats.last_at = packet.start
        return repeats


def _spelled(frame: bytes, message: Message) -> str:
    """Without a pick, which no page may show while its round is open."""
    pairs = frame.hex(" ").split()
    if message.header.kind == frames.PICK:
        pairs[frames.MOVE_SIZE] = "??"
    return " ".join(pairs)


def _says(message: Message, is_seated: bool) -> str:
    match message:
        case TableMessage():
            game = game_title(name_in(message))
            drawn = " ".join(card_names(message.shoe.dealer)) if message.shoe else ""
            phase = (
                "paused" if message.flags & frames.PAUSED else PHASES.get(message.phase, UNKNOWN)
            )
            where = f"{game}, round {message.round}, {phase}"
            return f"{where}; I hold {drawn}" if drawn else where
        case RulesMessage():
            return f"I stick at {message.stick_total}; bets are up to {max(message.bets)}"
        case CrowdMessage():
            seats = ", ".join(str(answer.seat) for answer in message.answers)
            return f"the answers for seats {seats}" if seats else "your answers come one by one"
        case CaptionMessage():
            return ", ".join(message.text.splitlines())
        case SeatMessage() if not message.seat:
            return f"no seat for you: {_prompt(message)}"
        case SeatMessage():
            return f"seat {message.seat}, prompt {message.prompt}: {_prompt(message)}"
        case StandingMessage():
            return f"your score is {message.score}, and your place {message.place or 'none'}"
        case JoinMessage():
            return "I am still here" if is_seated else f"a seat, please (token {message.token})"
        case MoveMessage() if message.header.kind == frames.ASK_STANDING:
            return "my score and place, please"
        case MoveMessage():
            answer = message.guess or "this"
            return f"{answer} is my answer to prompt {message.prompt}"
    return ""


def _prompt(seat: SeatMessage) -> str:
    sign = _SIGNS.get(seat.sign, "wait")
    return next(filter(None, (game.frame_words(seat, sign) for game in GAMES)), sign)
