"""Which dealer a listener follows, and what it counts."""

from struct import pack

import pytest

from gateway.log.record import LogRecord
from gateway.view.follower import BOOTS_REMEMBERED, GONE_SILENCE_MS, RESTART_SILENCE_MS, Follower
from gateway.view.table import watch
from protocol import frames
from protocol.seat import Seat


def head(kind, dealer, boot, serial):
    session = dealer.to_bytes(2) + boot.to_bytes(3)
    return pack(frames.HEADER_FORMAT, frames.MAGIC, 1, kind, session, serial)


def table(dealer, boot, ms, started=0, flags=frames.ADMITTING, number=1, played=0, ended=0):
    """As heard at `ms`, from a dealer that sends one frame every 100 ms."""
    frame = head(frames.TABLE_FRAME, dealer, boot, 1 + (ms - started) // 100)
    frame += pack(frames.LINK_FORMAT, flags, (ms - started) // 1000, 0)
    return frame + pack(frames.TABLE_FORMAT, number, 1, 1, played, 0, ended, 0, 0) + b"\0", ms


def followed(*heard):
    follower = Follower(1)
    for frame, ms in heard:
        follower.receive_frame(frame, ms)
    return follower.boot and (follower.boot.dealer, follower.boot.number)


@pytest.mark.parametrize(
    ("silence", "boot"), [(RESTART_SILENCE_MS - 100, 1), (RESTART_SILENCE_MS, 2)]
)
def test_a_restart_is_followed_after_a_short_silence(silence, boot):
    new = [table(7, 2, 60_000 + silence - ms, started=60_100) for ms in (500, 0)]
    assert followed(table(7, 1, 60_000), *new) == (7, boot)


@pytest.mark.parametrize(("silence", "boot"), [(5000, 1), (GONE_SILENCE_MS, 2)])
@pytest.mark.parametrize("dealer", [7, 8])
def test_a_boot_that_began_earlier_is_followed_only_after_a_long_one(dealer, silence, boot):
    other = [table(dealer, 2, 60_000 + silence - ms) for ms in (500, 0)]
    assert followed(table(7, 1, 60_000), *other)[1] == boot


@pytest.mark.parametrize(
    ("own", "played", "rival", "dealer"),
    [
        (frames.YIELDING, 0, frames.ADMITTING, 8),
        (frames.YIELDING, 3, frames.ADMITTING, 7),
        (frames.YIELDING, 0, 0, 7),
        (frames.ADMITTING, 0, frames.ADMITTING, 7),
    ],
)
def test_a_dealer_is_left_for_its_rival_only_if_it_yields_unplayed(own, played, rival, dealer):
    heard = [table(7, 1, 1000), table(8, 1, 1100, flags=rival)]
    heard += [table(7, 1, 1500, flags=own, played=played), table(8, 1, 1600, flags=rival)]
    assert followed(*heard)[0] == dealer


def test_a_dealer_that_is_yielding_is_never_the_first_to_be_followed():
    assert followed(table(7, 1, 1000, flags=frames.YIELDING)) is None


def test_a_boot_is_not_followed_on_the_word_of_an_impossible_table():
    seat = head(frames.SEAT_FRAME, 7, 1, 12) + Seat(1).frame_body(0), 1100
    heard = [table(7, 1, 1000, played=2, ended=258), seat, table(7, 1, 1500, played=2, ended=2)]
    log = [LogRecord(ms, 1, frame, -50) for frame, ms in heard]
    assert [view.state(each.ms)["session"] for each, view, _ in watch(log)] == [None, None, 1]


def test_a_flood_of_boots_fills_no_memory_and_does_not_push_out_the_one_followed():
    follower = Follower(1)
    for boot in range(1, 5 * BOOTS_REMEMBERED):
        follower.receive_frame(*table(7, 1, 100 * boot))
        follower.receive_frame(*table(8, boot, 100 * boot))
    assert (follower.boot.dealer, len(follower._boots)) == (7, BOOTS_REMEMBERED)
    assert not follower.counts["missed"]


def test_each_frame_that_is_dropped_or_missed_is_counted_under_its_reason():
    follower = Follower(1)
    seat = Seat(1).frame_body(0)
    told = [
        follower.receive_frame(frame, 0, forged)
        for frame, forged in [
            (table(7, 1, 1000)[0], False),  # serial 11
            (head(frames.SEAT_FRAME, 7, 1, 12) + seat, False),
            (head(frames.SEAT_FRAME, 7, 1, 15) + seat, False),  # a repeat, after two missed
            (table(7, 1, 1800)[0], False),  # serial 19, after three
            *2 * [
                (table(7, 1, 1800)[0], False),
                (table(8, 1, 1000)[0], False),
                (table(7, 1, 1900, number=2)[0], False),
                (b"hello", False),
                (b"\xb7\x02" + bytes(30), False),
                (table(7, 1, 1900)[0][:-2], False),
                (table(7, 1, 1900)[0], True),
            ],
        ]
    ]  # fmt: skip
    assert [index for index, message in enumerate(told) if message] == [0, 1, 3]
    assert follower.counts == {
        "missed": 5, "stale": 2, "other_dealer": 4, "foreign": 2, "other_version": 2,
        "malformed": 2, "forged": 2,
    }  # fmt: skip
    assert follower.other_version == 2


def test_a_log_that_calls_a_frame_forged_is_believed_with_no_key():
    frame, ms = table(7, 1, 1000)
    ((_, view, _),) = watch([LogRecord(ms, 1, frame, -50, forged=True)])
    assert view.state(ms)["session"] is None
