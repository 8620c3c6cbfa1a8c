"""The parts of SEAT and TABLE frames that belong to one game. Players skip them."""

from struct import pack

from protocol.frames import (
    BLACKJACK,
    BLOCK_FORMAT,
    BLOCK_HEAD_SIZE,
    BULLS,
    BULLS_RESULT_FORMAT,
    GUESS_FORMAT,
    GUESS_SIZE,
    HAND_RESULT_FORMAT,
    MAX_UNTAGGED,
    PLAYER_WON,
    SEAT_SIZE,
    SHOE_FORMAT,
    STATE_PLAYING,
)

GUESSES_IN_RESULT = 2


def seat_block(game: int, state: int, round_number: int, body: bytes) -> bytes:
    length = BLOCK_HEAD_SIZE - 1 + len(body)
    return pack(BLOCK_FORMAT, length, game << 4 | state, round_number) + body


def block_state(block: bytes) -> int:
    return block[1] & 15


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
) -> bytes:
    summary = outcome[0] * PLAYER_WON | outcome[1] << 4 | len(hand)
    body = pack(HAND_RESULT_FORMAT, summary, bet, hand_total, dealer_total) + hand + dealer
    return seat_block(BLACKJACK, state, round_number, body)


def guess_entry(guess: bytes, answer: int) -> bytes:
    return pack(GUESS_FORMAT, int(guess), answer)


def guesses_block(round_number: int, turns: int, guesses: bytes, result_size: int) -> bytes:
    """With as many of the latest guesses as fit beside the seat's result block."""
    room = MAX_UNTAGGED - SEAT_SIZE - result_size - BLOCK_HEAD_SIZE - 1
    body = bytes((turns,)) + guesses[-(room // GUESS_SIZE * GUESS_SIZE) :]
    return seat_block(BULLS, STATE_PLAYING, round_number, body)


def bulls_result_block(
    state: int, round_number: int, secret: bytes, turns: int, guesses: bytes
) -> bytes:
    latest = guesses[-GUESSES_IN_RESULT * GUESS_SIZE :]
    body = pack(BULLS_RESULT_FORMAT, int(secret), turns) + latest
    return seat_block(BULLS, state, round_number, body)
