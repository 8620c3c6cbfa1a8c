"""Whom a player calls, how often, and what it says of itself."""

from itertools import pairwise

import pytest

from protocol import frames
from protocol.dealer_link import DealerLink
from protocol.decode import decode
from protocol.player_link import (
    ANSWER_MS,
    ASK_AFTER_MS,
    FIRST_WINDOW_MS,
    FORGET_AFTER_MS,
    GIVE_WAY_MS,
    HEARD_LOCKED,
    HEARD_STANDING,
    LONGEST_GIVING_WAY_MS,
    LOST_AFTER_MS,
    RESEND_MS,
    WIDEST_WINDOW_MS,
)
from tests.protocol.test_links import LOBBY, Pair, new_dealer


def test_another_dealer_will_do_only_once_ours_has_had_time_to_restart():
    pair = Pair()
    rules, pair.dealer = pair.dealer.rules, DealerLink(b"\xbe\xef\0\0\1", lambda: LOBBY)
    pair.dealer.rules = rules
    pair.run(FORGET_AFTER_MS - 200)
    assert not pair.dealer.seats
    pair.run(1000)
    assert len(pair.dealer.seats) == 1


def test_resends_back_off_and_calls_to_a_dealer_that_has_gone_stop():
    pair = Pair()
    pair.prompt_and_submit()
    heard_at = pair.now
    sent = [now for now in range(heard_at, heard_at + 9000) if pair.player.next_frame(now)]
    gaps = [later - earlier for earlier, later in pairwise(sent)]
    assert min(gaps) >= RESEND_MS and gaps[0] < RESEND_MS + FIRST_WINDOW_MS
    assert WIDEST_WINDOW_MS < max(gaps) < RESEND_MS + WIDEST_WINDOW_MS
    assert ASK_AFTER_MS < sent[-1] - heard_at < LOST_AFTER_MS


@pytest.mark.parametrize(("heard", "least"), [(10, 10 * GIVE_WAY_MS), (500, LONGEST_GIVING_WAY_MS)])
def test_a_resend_gives_way_to_other_frames_but_not_for_ever(heard, least):
    pair = Pair()
    pair.prompt_and_submit()
    assert pair.player.next_frame(pair.now)
    for _ in range(heard):
        pair.player.receive(pair.up[0], pair.now)
    gap = next(ms for ms in range(1000) if pair.player.next_frame(pair.now + ms))
    assert least <= gap < least + RESEND_MS + FIRST_WINDOW_MS


def test_an_answer_is_expected_until_the_next_sending_but_not_for_long():
    pair = Pair()
    pair.prompt_and_submit()
    waits = []  # how long it expected an answer after each sending, and how long it was silent
    for now in range(pair.now, pair.now + 1500):
        if pair.player.next_frame(now):
            waits.append([0, 0])
        waits[-1][0] += bool(pair.player.expects_answer(now))
        waits[-1][1] += 1
    assert all(expecting == min(gap, ANSWER_MS) for expecting, gap in waits)
    assert waits[0][1] < ANSWER_MS < waits[-2][1]


def test_a_join_to_a_restarted_dealer_says_what_the_board_last_had():
    pair = Pair()
    pair.seat.results = 9
    pair.dealer.add_seat()
    pair.run(1500)
    pair.dealer, pair.up = new_dealer(boot=2), []
    pair.run(6000, up=False)
    join = decode(pair.up[-1])
    assert (join.header.boot, join.wants) == (2, frames.ALL_WANTS | 1 << frames.TAKES_CROWD)
    assert (join.last_seat, join.last_seats, join.last_results) == (1, 2, 9)


def test_a_board_that_has_been_refused_asks_for_its_old_seat_no_more():
    pair = Pair()
    pair.seat.give_to(99)
    while len(pair.dealer.seats) < frames.BOARD_SEATS:
        pair.dealer.add_seat().give_to(100 + len(pair.dealer.seats))
    pair.run(7000)
    assert decode(pair.player.state).sign == frames.SIGN_FULL
    assert (decode(pair.up[-1]).last_seat, decode(pair.up[-1]).last_seats) == (
        0,
        frames.BOARD_SEATS,
    )


def test_a_standing_is_taken_once_and_only_if_it_is_fresh_and_asked_for():
    pair = Pair()
    pair.dealer.standing_of = lambda seat: (2, 50)
    pair.player.ask_standing(pair.now)
    pair.run(2000)
    (told,) = [frame for frame in pair.down if frame[frames.KIND_AT] == frames.STANDING_FRAME]
    assert pair.heard.count(HEARD_STANDING) == 1
    assert not pair.player.receive(told, pair.now)
    pair.player.ask_standing(pair.now)
    assert not pair.player.receive(told, pair.now)


def test_a_locked_table_is_named_and_not_joined():
    pair = Pair()
    table = pair.down[0]
    locked = table[:2] + bytes((table[2] | frames.LOCKED,)) + table[3:]
    assert [pair.player.receive(frame, pair.now) for frame in (locked, table)] == [HEARD_LOCKED, 0]
