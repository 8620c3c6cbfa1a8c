"""Turns any bytes into a message, or says why not. Boards never load this."""

import re
import struct
from functools import lru_cache

from protocol import frames
from protocol.blocks import open_block, open_bulls_result, open_generic_result, open_hand_result
from protocol.messages import (
    AnsweredGuess,
    BullsResult,
    CaptionMessage,
    CrowdMessage,
    GenericPlay,
    GenericResult,
    GuessesInPlay,
    HandInPlay,
    HandResult,
    Header,
    JoinMessage,
    Message,
    MoveMessage,
    Play,
    Result,
    RulesMessage,
    SeatMessage,
    ShoeState,
    ShortAnswer,
    StandingMessage,
    TableMessage,
    Tally,
    UnknownMessage,
)
from protocol.results import BULLS_NAME

_PACK = bytes(range(52))
_PLAYERS_KINDS = range(frames.JOIN, frames.LOCKED)
_PROMPTS = 1 << frames.PROMPT_BITS
_HEADER = struct.Struct(frames.HEADER_FORMAT)
_SEAT = struct.Struct(frames.SEAT_FORMAT)
_LINK = struct.Struct(frames.LINK_FORMAT)
_TABLE = struct.Struct(frames.TABLE_FORMAT)
_SHOE_CARDS_AT = struct.calcsize(frames.SHOE_FORMAT)
_GENERIC_PLAY = struct.Struct(frames.GENERIC_PLAY_FORMAT)
_GENERIC_RESULT_SIZE = struct.calcsize(frames.GENERIC_RESULT_FORMAT)
_RULES_SIZE = struct.calcsize(frames.RULES_FORMAT)
_KNOWN_HOUSE_RULES = 0x03
_CAPTION = struct.Struct(frames.CAPTION_FORMAT)
_CAPTION_TEXT = re.compile(rb"[ -~\n]+")
_GAME_NAME = re.compile(f"[a-z][a-z0-9]{{0,{frames.LONGEST_GAME_NAME - 1}}}")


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


def as_listened_to(frame: bytes) -> bytes | None:
    """A player's short frame is whole without its header. Any other short one says nothing new."""
    if not frame.startswith(frames.SHORT_START):
        return frame
    frame = frame[frames.SHORT_HEADER_SIZE :]
    is_players = len(frame) > frames.KIND_AT and frame[frames.KIND_AT] in _PLAYERS_KINDS
    return frame if is_players else None


def decode(frame: bytes) -> Message:
    """A locked frame's tag is left off, and not checked."""
    if len(frame) < 2 or frame[0] != frames.MAGIC:
        raise ForeignFrame("not a bittable frame")
    if frame[1] != frames.VERSION:
        raise OtherVersion(frame[1])
    if len(frame) > frames.MAX_FRAME:
        raise _impossible("length")
    try:
        _, _, kind, session, serial = _HEADER.unpack_from(frame)
        locked = kind >= frames.LOCKED
        dealer, boot = _dealer_and_boot(session)
        header = Header(kind & ~frames.LOCKED, locked, dealer, boot, serial)
        return _message(header, frame[: -frames.TAG_SIZE] if locked else frame)
    except (struct.error, IndexError):
        raise MalformedFrame("the frame is cut short") from None


@lru_cache(maxsize=frames.TABLES)
def _dealer_and_boot(session: bytes) -> tuple[int, int]:
    return divmod(int.from_bytes(session), 1 << 24)


def _impossible(what: str) -> MalformedFrame:
    return MalformedFrame(f"impossible {what}")


def _message(header: Header, frame: bytes) -> Message:
    if header.kind == frames.SEAT_FRAME:
        return _seat(header, frame)
    if header.kind == frames.TABLE_FRAME:
        return _table(header, frame)
    body = frame[frames.HEADER_SIZE :]
    if header.kind == frames.RULES_FRAME:
        stick_total, *bets = struct.unpack_from(frames.RULES_FORMAT, body)
        house = body[_RULES_SIZE:][:1] or b"\0"
        return RulesMessage(header, stick_total, tuple(bets), house[0] & _KNOWN_HOUSE_RULES)
    if header.kind == frames.CAPTION_FRAME:
        number, which = _CAPTION.unpack_from(body)
        if not _CAPTION_TEXT.fullmatch(text := body[_CAPTION.size :]):
            raise _impossible("caption")
        return CaptionMessage(header, number, which, text.decode())
    if header.kind == frames.STANDING_FRAME and len(frame) >= frames.STANDING_FRAME_SIZE:
        return StandingMessage(header, *struct.unpack_from(frames.STANDING_FRAME_FORMAT, body))
    if header.kind == frames.CROWD_FRAME:
        whole = body[1 : len(body) - (len(body) - 1) % frames.ANSWER_SIZE]
        answers = (
            ShortAnswer(seat, answered, told >> 4, told & 15, value)
            for seat, answered, told, value in struct.iter_unpack("4B", whole)
        )
        return CrowdMessage(header, bool(body[0]), tuple(answers))
    if header.kind == frames.JOIN:
        token, high, low = struct.unpack_from(frames.JOIN_FORMAT, body)
        is_long = len(frame) >= frames.LONG_JOIN_SIZE
        rest = frame[frames.JOIN_SIZE : frames.LONG_JOIN_SIZE] if is_long else b""
        return JoinMessage(header, token, f"{high:08x}{low:08x}", *rest)
    if frames.TWIST <= header.kind <= frames.ASK_STANDING:
        token, prompt, seat = struct.unpack_from(frames.MOVE_FORMAT, body)
        guess = None
        if header.kind == frames.GUESS:
            guess = struct.unpack_from("4s", frame, frames.MOVE_SIZE)[0].decode("latin-1")
        pick = frame[frames.MOVE_SIZE] if header.kind == frames.PICK else None
        return MoveMessage(header, token, prompt // _PROMPTS, prompt % _PROMPTS, seat, guess, pick)
    return UnknownMessage(header)


def _block(frame: bytes, start: int) -> bytes:
    """With its length byte."""
    end = start + 1 + frame[start]
    if end > len(frame):
        raise IndexError
    return frame[start:end]


@lru_cache(maxsize=4 * frames.SEATS)  # a hand comes again with the stick, and with the result
def _cards(cards: bytes, fewest: int) -> tuple[int, ...]:
    if not fewest <= len(cards) <= 5 or cards.translate(None, _PACK):
        raise _impossible("cards")
    return tuple(cards)


def _table(header: Header, frame: bytes) -> TableMessage:
    flags, uptime, seats = _LINK.unpack_from(frame, frames.FLAGS_AT)
    table, game, phase, number, seconds, ended, ended_game, reason = _TABLE.unpack_from(
        frame, frames.FLAGS_AT + _LINK.size
    )
    if not 1 <= table <= frames.TABLES or seats > frames.SEATS:
        raise _impossible("table")
    return TableMessage(
        header, flags, uptime, seats, table, game, phase, number, seconds,
        ended, ended_game, reason, *_table_block(game, _block(frame, frames.TABLE_SIZE)),
    )  # fmt: skip


@lru_cache(maxsize=frames.TABLES)  # it is repeated in every frame until the dealer draws
def _table_block(
    game: int, block: bytes
) -> tuple[ShoeState | None, str | None, bool, Tally | None, int | None]:
    """Blackjack's shoe; a generic game's name, privacy and tally; and the digits in a secret."""
    if game == frames.BULLS:
        return None, None, False, None, 3 if block[1:2] == b"\3" else 4
    shoe = None
    if game == frames.BLACKJACK and block != frames.NO_BLOCK:
        _, packs, shuffles = struct.unpack_from(frames.SHOE_FORMAT, block)
        shoe = ShoeState(packs, shuffles, _cards(block[_SHOE_CARDS_AT:], 0))
    name = _game_name(block[1:]) if game >= frames.FIRST_GENERIC_GAME else None
    more = block[1:].partition(b"\0")[2] if name else b""
    return shoe, name, bool(more and more[0] & frames.PRIVATE), _tally(more[1:]), None


def _tally(data: bytes) -> Tally | None:
    """None too for bytes that a later release gives another meaning."""
    if len(data) < 2:
        return None
    options, right, counts = data[0], data[1], tuple(data[2:][: data[0]])
    fits = max(2, right) <= options <= frames.MOST_PICKS and len(counts) in (0, options)
    also = tuple(each for each in data[2 + options :] if 0 < right < each <= options)
    return Tally(options, right, counts, also) if fits and sum(counts) <= frames.SEATS else None


def _seat(header: Header, frame: bytes) -> SeatMessage:
    token, prompt, seat, answered, sign, value, visit, results, wins, balance = _SEAT.unpack_from(
        frame, frames.HEADER_SIZE
    )
    if seat > frames.SEATS:
        raise _impossible("seat")
    result = _block(frame, frames.SEAT_SIZE)
    play = _block(frame, frames.SEAT_SIZE + len(result))
    return SeatMessage(
        header, token, prompt // _PROMPTS, prompt % _PROMPTS, seat, answered, sign, value,
        visit, results, wins, balance, _result(result), _play(play) if play[0] else None,
        () if result[0] or results != 1 else _scores(frame[frames.SEAT_SIZE + 1 + len(play) :]),
    )  # fmt: skip


def _scores(block: bytes) -> tuple[tuple[int, int], ...]:
    """None from bytes that a later release gives another meaning."""
    size = block[0] if block else 0
    if size % struct.calcsize(frames.SCORE_FORMAT) or size >= len(block):
        return ()
    scores = tuple(struct.iter_unpack(frames.SCORE_FORMAT, block[1 : 1 + size]))
    return scores if all(game >= frames.FIRST_GENERIC_GAME for game, _ in scores) else ()


def is_generic_name(name: str) -> bool:
    """Whether a generic game may be called this. The name goes into files, topics and pages."""
    return bool(_GAME_NAME.fullmatch(name)) and name not in (BULLS_NAME, "unknown")


def _game_name(data: bytes) -> str | None:
    """It runs to the block's end, or to a zero byte."""
    name = data.partition(b"\0")[0].decode("latin-1")
    return name if is_generic_name(name) else None


@lru_cache(maxsize=4 * frames.SEATS)  # a result is repeated in every frame until the next
def _result(block: bytes) -> Result | None:
    """None too for a later game's block that is not in the generic form."""
    game, state, number, body = open_block(block)
    if game == frames.BLACKJACK:
        payout, by, bet, total, dealer_total, split, cards = open_hand_result(body)
        if by > 2 or split > len(cards):
            raise _impossible("outcome")
        player, dealer = _cards(cards[:split], 2), _cards(cards[split:], 0)
        return HandResult(
            number, state, payout > 0, by, bet, total, dealer_total, player, dealer, payout
        )
    if game == frames.BULLS:
        secret, turns, guesses = open_bulls_result(body)
        return BullsResult(number, state, _code(secret), turns, _guesses(guesses, turns))
    if game >= frames.FIRST_GENERIC_GAME and len(body) > _GENERIC_RESULT_SIZE:
        choice, outcome, points, score, rest = open_generic_result(body)
        if name := _game_name(rest):
            private, outcome = bool(outcome & frames.PRIVATE), outcome & ~frames.PRIVATE
            if outcome > frames.OUTCOME_LOST:
                raise _impossible("outcome")
            return GenericResult(number, state, game, name, choice, outcome, points, score, private)
    return None


def _play(block: bytes) -> Play | None:
    game, state, number, body = open_block(block)
    if game == frames.BLACKJACK:
        return HandInPlay(number, state, _cards(body, 2))
    if game == frames.BULLS:
        return GuessesInPlay(number, state, body[0], _guesses(body[1:], body[0]))
    if game >= frames.FIRST_GENERIC_GAME and len(body) == _GENERIC_PLAY.size:
        return GenericPlay(number, state, game, *_GENERIC_PLAY.unpack(body))
    return None


def _code(number: int) -> str:
    if not 100 <= number <= 9999:
        raise _impossible("code")
    return str(number)


def _guesses(entries: bytes, turns: int) -> tuple[AnsweredGuess, ...]:
    first = turns - len(entries) // frames.GUESS_SIZE + 1
    if first < 1:
        raise _impossible("turn")
    return tuple(
        AnsweredGuess(turn, _code(guess), *divmod(answer, 10))
        for turn, (guess, answer) in enumerate(
            struct.iter_unpack(frames.GUESS_FORMAT, entries), first
        )
    )
