"""Turns any bytes into a message, or says why not. Boards never load this."""

import struct

from protocol import frames
from protocol.messages import (
    AnsweredGuess,
    BullsResult,
    GuessesInPlay,
    HandInPlay,
    HandResult,
    Header,
    JoinMessage,
    Message,
    MoveMessage,
    RulesMessage,
    SeatMessage,
    ShoeState,
    TableMessage,
    UnknownMessage,
)

_PROMPTS = 1 << frames.PROMPT_BITS
_HAND_CARDS_AT = struct.calcsize(frames.HAND_RESULT_FORMAT)
_SHOE_CARDS_AT = struct.calcsize(frames.SHOE_FORMAT)
_GUESSES_AT = struct.calcsize(frames.BULLS_RESULT_FORMAT)


class FrameError(ValueError):
    """Not a frame that this version can read."""


class ForeignFrame(FrameError):
    """Another program's."""


class OtherVersion(FrameError):
    def __init__(self, version: int) -> None:
        super().__init__(f"protocol version {version}, not {frames.VERSION}")
        self.version = version


class MalformedFrame(FrameError):
    """Cut short, or with a value that no dealer sends."""


def decode(frame: bytes) -> Message:
    """A locked frame's tag is left off, and not checked."""
    if len(frame) < 2 or frame[0] != frames.MAGIC:
        raise ForeignFrame("not a bittable frame")
    if frame[1] != frames.VERSION:
        raise OtherVersion(frame[1])
    _require(len(frame) <= frames.MAX_FRAME, "length")
    try:
        _, _, kind, session, serial = struct.unpack_from(frames.HEADER_FORMAT, frame)
        locked = bool(kind & frames.LOCKED)
        dealer, boot = divmod(int.from_bytes(session), 1 << 24)
        header = Header(kind & ~frames.LOCKED, locked, dealer, boot, serial)
        return _message(header, frame[: -frames.TAG_SIZE] if locked else frame)
    except (struct.error, IndexError):
        raise MalformedFrame("the frame is cut short") from None


def _require(sound: bool, what: str) -> None:
    if not sound:
        raise MalformedFrame(f"impossible {what}")


def _message(header: Header, frame: bytes) -> Message:
    body = frame[frames.HEADER_SIZE :]
    if header.kind == frames.SEAT_FRAME:
        return _seat(header, frame)
    if header.kind == frames.TABLE_FRAME:
        return _table(header, frame)
    if header.kind == frames.RULES_FRAME:
        stick_total, *bets = struct.unpack_from(frames.RULES_FORMAT, body)
        return RulesMessage(header, stick_total, tuple(bets))
    if header.kind == frames.JOIN:
        token, high, low = struct.unpack_from(frames.JOIN_FORMAT, body)
        return JoinMessage(header, token, f"{high:08x}{low:08x}")
    if frames.TWIST <= header.kind <= frames.GIVE_UP:
        token, prompt, seat = struct.unpack_from(frames.MOVE_FORMAT, body)
        guess = None
        if header.kind == frames.GUESS:
            guess = struct.unpack_from("4s", frame, frames.MOVE_SIZE)[0].decode("latin-1")
        return MoveMessage(header, token, prompt // _PROMPTS, prompt % _PROMPTS, seat, guess)
    return UnknownMessage(header)


def _block(frame: bytes, start: int) -> bytes:
    """With its length byte."""
    end = start + 1 + frame[start]
    if end > len(frame):
        raise IndexError
    return frame[start:end]


def _cards(cards: bytes, fewest: int) -> tuple[int, ...]:
    _require(fewest <= len(cards) <= 5 and max(cards, default=0) < 52, "cards")
    return tuple(cards)


def _table(header: Header, frame: bytes) -> TableMessage:
    flags, uptime, seats = struct.unpack_from(frames.LINK_FORMAT, frame, frames.FLAGS_AT)
    start = frames.FLAGS_AT + struct.calcsize(frames.LINK_FORMAT)
    table, game, phase, number, seconds, ended, ended_game, reason = struct.unpack_from(
        frames.TABLE_FORMAT, frame, start
    )
    _require(1 <= table <= frames.TABLES and seats <= frames.SEATS, "table")
    block, shoe = _block(frame, frames.TABLE_SIZE), None
    if game == frames.BLACKJACK and block != frames.NO_BLOCK:
        _, packs, shuffles = struct.unpack_from(frames.SHOE_FORMAT, block)
        shoe = ShoeState(packs, shuffles, _cards(block[_SHOE_CARDS_AT:], 0))
    return TableMessage(
        header, flags, uptime, seats, table, game, phase, number, seconds,
        ended, ended_game, reason, shoe,
    )  # fmt: skip


def _seat(header: Header, frame: bytes) -> SeatMessage:
    token, prompt, seat, answered, sign, value, visit, results, wins, balance = struct.unpack_from(
        frames.SEAT_FORMAT, frame, frames.HEADER_SIZE
    )
    _require(seat <= frames.SEATS, "seat")
    result = _block(frame, frames.SEAT_SIZE)
    play = _block(frame, frames.SEAT_SIZE + len(result))
    return SeatMessage(
        header, token, prompt // _PROMPTS, prompt % _PROMPTS, seat, answered, sign, value,
        visit, results, wins, balance, _result(result), _play(play),
    )  # fmt: skip


def _open_block(block: bytes) -> tuple[int, int, int, bytes]:
    """Its game, state, round and body. An empty block is of game 0."""
    if block == frames.NO_BLOCK:
        return 0, 0, 0, b""
    _, tag, number = struct.unpack_from(frames.BLOCK_FORMAT, block)
    return tag >> 4, tag & 15, number, block[frames.BLOCK_HEAD_SIZE :]


def _result(block: bytes) -> HandResult | BullsResult | None:
    game, state, number, body = _open_block(block)
    if game == frames.BLACKJACK:
        summary, bet, total, dealer_total = struct.unpack_from(frames.HAND_RESULT_FORMAT, body)
        won, by, split = bool(summary & frames.PLAYER_WON), summary >> 4 & 3, summary & 15
        cards = body[_HAND_CARDS_AT:]
        _require(by <= 2 and split <= len(cards), "outcome")
        player, dealer = _cards(cards[:split], 2), _cards(cards[split:], 0)
        return HandResult(number, state, won, by, bet, total, dealer_total, player, dealer)
    if game == frames.BULLS:
        secret, turns = struct.unpack_from(frames.BULLS_RESULT_FORMAT, body)
        return BullsResult(number, state, _code(secret), turns, _guesses(body[_GUESSES_AT:], turns))
    return None


def _play(block: bytes) -> HandInPlay | GuessesInPlay | None:
    game, state, number, body = _open_block(block)
    if game == frames.BLACKJACK:
        return HandInPlay(number, state, _cards(body, 2))
    if game == frames.BULLS:
        return GuessesInPlay(number, state, body[0], _guesses(body[1:], body[0]))
    return None


def _code(number: int) -> str:
    _require(1000 <= number <= 9999, "code")
    return str(number)


def _guesses(entries: bytes, turns: int) -> tuple[AnsweredGuess, ...]:
    first = turns - len(entries) // frames.GUESS_SIZE + 1
    _require(first >= 1, "turn")
    return tuple(
        AnsweredGuess(turn, _code(guess), *divmod(answer, 10))
        for turn, (guess, answer) in enumerate(
            struct.iter_unpack(frames.GUESS_FORMAT, entries), first
        )
    )
