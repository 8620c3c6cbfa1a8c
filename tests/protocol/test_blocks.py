"""Blocks come back as they were packed, and impossible ones are refused."""

from struct import pack

import pytest

from protocol import blocks, frames
from protocol.decode import MalformedFrame, decode
from protocol.messages import GenericResult, HandResult
from protocol.seat import Seat


def frame(kind, body):
    return pack(frames.HEADER_FORMAT, frames.MAGIC, 1, kind, bytes(5), 1) + body


def seat_with(result=frames.NO_BLOCK, play=frames.NO_BLOCK):
    seat = Seat(1)
    seat.result, seat.play = result, play
    return decode(frame(frames.SEAT_FRAME, seat.frame_body(0)))


def table_with(block=frames.NO_BLOCK, game=1, number=1, seats=0):
    body = pack(frames.LINK_FORMAT, 0, 0, seats)
    body += pack(frames.TABLE_FORMAT, number, game, 1, 0, 0, 0, 0, 0) + block
    return decode(frame(frames.TABLE_FRAME, body))


@pytest.mark.parametrize(("halves", "points"), [(-2, -999), (0, 0), (2, 999), (3, 1498)])
@pytest.mark.parametrize("by", range(3))
def test_a_hands_outcome_comes_back(halves, points, by):
    won = halves > 0
    block = blocks.hand_result_block(
        2, 7, (won, by), 999, b"\0\x33", 21, b"\1\2\3", 9, halves in (0, 3)
    )
    result = seat_with(block).result
    assert result == HandResult(7, 2, won, by, 999, 21, 9, (0, 51), (1, 2, 3), halves)
    assert result.winnings == points


def test_the_count_of_shuffles_wraps():
    assert table_with(blocks.shoe_block(4, 65536 + 9, b"")).shoe.shuffles == 9


def test_a_race_ends_with_its_last_two_guesses():
    guesses = b"".join(blocks.guess_entry(code, 1) for code in (b"1234", b"2345", b"3456"))
    result = seat_with(blocks.bulls_result_block(7, 1, b"9876", 5, guesses)).result
    assert [(guess.turn, guess.guess) for guess in result.guesses] == [(4, "2345"), (5, "3456")]


def test_the_longest_generic_result_comes_back_and_leaves_room_for_a_full_hand():
    block = blocks.generic_result_block(3, "abcdefg8", 8, 65535, 9, 2, -32767, 32767)
    assert seat_with(block).result == GenericResult(65535, 8, 3, "abcdefg8", 9, 2, -32767, 32767)
    hand = blocks.seat_block(frames.BLACKJACK, frames.STATE_PLAYING, 1, bytes(5))
    assert frames.SEAT_SIZE + len(block) + len(hand) <= frames.MAX_UNTAGGED


@pytest.mark.parametrize("name", ["", "Coin", "=1", "a,b", "2up", "ninelette", "bulls", "unknown"])
def test_a_name_that_could_do_harm_in_a_file_or_a_page_is_not_taken(name):
    assert table_with(blocks.name_block(name), game=3).name is None
    assert seat_with(blocks.generic_result_block(3, name, 8, 1, 1, 1, 1, 1)).result is None


def test_only_a_generic_game_has_a_name_and_more_may_follow_it():
    assert table_with(blocks.name_block("coin\0more"), game=3).name == "coin"
    assert table_with(blocks.name_block("coin"), game=frames.BULLS).name is None


@pytest.mark.parametrize("cards", [b"\1", bytes(6), b"\1\x34"])
def test_an_impossible_hand_is_refused(cards):
    with pytest.raises(MalformedFrame, match="cards"):
        seat_with(play=blocks.seat_block(frames.BLACKJACK, frames.STATE_PLAYING, 1, cards))


@pytest.mark.parametrize("secret", [b"99", b"10000"])
def test_an_impossible_secret_is_refused(secret):
    with pytest.raises(MalformedFrame, match="code"):
        seat_with(blocks.bulls_result_block(7, 1, secret, 0, b""))


@pytest.mark.parametrize(("number", "seats"), [(0, 0), (17, 0), (1, 49)])
def test_an_impossible_table_is_refused(number, seats):
    assert table_with(number=16, seats=48).table == 16
    with pytest.raises(MalformedFrame, match="table"):
        table_with(number=number, seats=seats)
