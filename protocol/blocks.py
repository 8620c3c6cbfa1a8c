"""Packs and unpacks the parts of SEAT and TABLE frames that belong to a game. Players skip them."""

from collections.abc import Sequence
from struct import calcsize, pack, unpack_from

from protocol.frames import (
    BLACKJACK,
    BLOCK_FORMAT,
    BLOCK_HEAD_SIZE,
    BULLS,
    BULLS_RESULT_FORMAT,
    BY_HOUSE_RULE,
    GENERIC_PLAY_FORMAT,
    GENERIC_RESULT_FORMAT,
    GUESS_FORMAT,
    GUESS_SIZE,
    GUESSES_FORMAT,
    HAND_RESULT_FORMAT,
    MAX_UNTAGGED,
    NO_BLOCK,
    PLAYER_WON,
    PRIVATE,
    RULES_FORMAT,
    SEAT_SIZE,
    SHOE_FORMAT,
    STATE_PLAYING,
)

GUESSES_IN_RESULT = 2

_PAYOUTS = (-2, 2, 0, 3)  # in halves of the bet, by an outcome's two flags
_CARDS_AT = calcsize(HAND_RESULT_FORMAT)
_GUESSES_AT = calcsize(BULLS_RESULT_FORMAT)
_NAME_AT = calcsize(GENERIC_RESULT_FORMAT)
_GENERIC_PLAY_BLOCK = BLOCK_FORMAT + GENERIC_PLAY_FORMAT[1:]
_GENERIC_PLAY_LENGTH = calcsize(_GENERIC_PLAY_BLOCK) - 1


def seat_block(game: int, state: int, round_number: int, body: bytes) -> bytes:
    length = BLOCK_HEAD_SIZE - 1 + len(body)
    return pack(BLOCK_FORMAT, length, game << 4 | state, round_number) + body


def block_state(block: bytes) -> int:
    """0 for no block."""
    return block[0] and block[1] & 15


def open_block(block: bytes) -> tuple[int, int, int, bytes]:
    """A seat's block as its game, state, round and body. No block is of game 0."""
    if block == NO_BLOCK:
        return 0, 0, 0, b""
    _, tag, number = unpack_from(BLOCK_FORMAT, block)
    return tag >> 4, tag & 15, number, block[BLOCK_HEAD_SIZE:]


def rules_body(bets: Sequence[int], stick_total: int) -> bytes:
    return pack(RULES_FORMAT, stick_total, *bets)


def open_rules(body: bytes) -> tuple[tuple[int, ...], int]:
    """The bets and the stick total."""
    return unpack_from(RULES_FORMAT, body)[1:], body[0]


def house_ending(house: int) -> bytes:
    """What follows the bets in RULES."""
    return bytes((house,)) if house else b""


def shoe_block(packs: int, shuffles: int, dealer: bytes) -> bytes:
    return pack(SHOE_FORMAT, 3 + len(dealer), packs, shuffles & 0xFFFF) + dealer


def hand_result_block(
    state: int,
    round_number: int,
    outcome: tuple[bool, int],
    bet: int,
    hand: bytes,
    hand_total: int,
    dealer: bytes,
    dealer_total: int,
    by_house_rule: bool = False,
) -> bytes:
    summary = by_house_rule * BY_HOUSE_RULE | outcome[0] * PLAYER_WON | outcome[1] << 4 | len(hand)
    body = pack(HAND_RESULT_FORMAT, summary, bet, hand_total, dealer_total) + hand + dealer
    return seat_block(BLACKJACK, state, round_number, body)


def open_hand_result(body: bytes) -> tuple[int, int, int, int, int, int, bytes]:
    """Payout, by, bet, both totals, how many of the cards are the player's, and the cards."""
    summary, bet, total, dealer_total = unpack_from(HAND_RESULT_FORMAT, body)
    return (
        _PAYOUTS[summary >> 6],
        summary >> 4 & 3,
        bet,
        total,
        dealer_total,
        summary & 15,
        body[_CARDS_AT:],
    )


def guess_entry(guess: bytes, answer: int) -> bytes:
    return pack(GUESS_FORMAT, int(guess), answer)


def guesses_block(round_number: int, turns: int, guesses: bytes, result_size: int) -> bytes:
    """With as many of the latest guesses as fit beside the seat's result block."""
    room = MAX_UNTAGGED - SEAT_SIZE - result_size - BLOCK_HEAD_SIZE - 1
    if len(guesses) > room:
        guesses = guesses[-(room // GUESS_SIZE * GUESS_SIZE) :]
    # In one `pack`, since a player is waiting and each new object costs a board 0.1 ms.
    length = BLOCK_HEAD_SIZE + len(guesses)
    return pack(GUESSES_FORMAT, length, BULLS << 4 | STATE_PLAYING, round_number, turns) + guesses


def bulls_result_block(
    state: int, round_number: int, secret: bytes, turns: int, guesses: bytes
) -> bytes:
    latest = guesses[-GUESSES_IN_RESULT * GUESS_SIZE :]
    body = pack(BULLS_RESULT_FORMAT, int(secret), turns) + latest
    return seat_block(BULLS, state, round_number, body)


def open_bulls_result(body: bytes) -> tuple[int, int, bytes]:
    """The secret, the turns and the last guesses."""
    secret, turns = unpack_from(BULLS_RESULT_FORMAT, body)
    return secret, turns, body[_GUESSES_AT:]


def name_block(name: str, private: bool = False) -> bytes:
    """A generic game's block in TABLE."""
    body = bytes(name, "ascii") + (bytes((0, PRIVATE)) if private else b"")
    return bytes((len(body),)) + body


def generic_play_block(game: int, state: int, round_number: int, score: int) -> bytes:
    """In one `pack`, as a class that picks at once waits for one of these each."""
    return pack(_GENERIC_PLAY_BLOCK, _GENERIC_PLAY_LENGTH, game << 4 | state, round_number, score)


def generic_result_block(
    game: int,
    name: str,
    state: int,
    round_number: int,
    choice: int,
    outcome: int,
    points: int,
    score: int,
) -> bytes:
    body = pack(GENERIC_RESULT_FORMAT, choice, outcome, points, score) + bytes(name, "ascii")
    return seat_block(game, state, round_number, body)


def open_generic_result(body: bytes) -> tuple[int, int, int, int, bytes]:
    """The choice, outcome with its flag, points and score, and the game's name."""
    choice, outcome, points, score = unpack_from(GENERIC_RESULT_FORMAT, body)
    return choice, outcome, points, score, body[_NAME_AT:]
