"""The two ends of the link, joined directly, with a hand on the clock and on each frame."""

from random import Random
from struct import pack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import blocks, frames
from protocol.dealer_link import AWAY_MS, DealerLink
from protocol.decode import FrameError, OtherVersion, decode
from protocol.messages import UnknownMessage
from protocol.player_link import HEARD_NOTHING, HEARD_PROMPT, HEARD_TOO_LATE, PlayerLink

LOBBY = pack(frames.TABLE_FORMAT, 1, frames.BLACKJACK, frames.PHASE_LOBBY, 0, 0, 0, 0, 0) + b"\0"


def new_dealer(boot):
    dealer = DealerLink(b"\xde\xa1" + boot.to_bytes(3, "big"), lambda: LOBBY)
    dealer.rules = pack(frames.RULES_FORMAT, 17, *[10] * 13)
    return dealer


class Pair:
    def __init__(self):
        self.dealer = new_dealer(boot=1)
        self.player = PlayerLink(b"board id", Random(1).randrange)
        self.now = 2000
        self.down, self.up, self.taken, self.heard = [], [], [], []
        self.run(100)
        (self.seat,) = self.dealer.seats

    def run(self, ms, up=True, down=True):
        for self.now in range(self.now + 5, self.now + ms + 1, 5):  # noqa: B020
            while frame := self.dealer.next_frame(self.now):
                self.down.append(frame)
                if down:
                    self.heard.append(self.player.receive(frame, self.now))
            if frame := self.player.next_frame(self.now):
                self.up.append(frame)
                if up:
                    self.to_dealer(frame)

    def to_dealer(self, frame):
        if seat := self.dealer.receive(frame, self.now):
            self.taken.append(frame[frames.KIND_AT])
            self.ask(seat.want())

    def ask(self, want):
        self.seat.ask(want, frames.SIGN_WAIT, 0)
        self.dealer.publish(self.seat)

    def prompt_and_submit(self, kind=frames.TWIST):
        self.ask(frames.WANT_CHOICE)
        self.run(10)
        self.heard.clear()
        self.player.submit(kind, b"")


@pytest.fixture
def pair():
    return Pair()


def test_a_new_move_is_answered_once_and_a_repeated_one_twice(pair):
    pair.prompt_and_submit()
    move, answers = pair.player.next_frame(pair.now), []
    for _ in range(2):
        pair.to_dealer(move)
        sent = iter(lambda: pair.dealer.next_frame(pair.now), None)
        answers.append([decode(frame).prompt for frame in sent])
    prompt = answers[0][0]
    assert answers == [[prompt], [prompt, prompt]]


def test_a_move_sent_many_times_acts_once_and_each_repeat_gets_the_state(pair):
    pair.prompt_and_submit()
    sent_before = len(pair.down), len(pair.up)
    pair.run(300, down=False)
    repeats = len(pair.up) - sent_before[1]
    assert repeats > 4 and len(pair.down) - sent_before[0] >= repeats
    pair.run(100)
    assert pair.taken == [frames.TWIST] and HEARD_PROMPT in pair.heard and not pair.player.move


def test_a_move_whose_prompt_has_gone_does_not_act_and_the_player_is_told(pair):
    pair.prompt_and_submit()
    pair.run(50, up=False)
    late = pair.up[-1]
    pair.ask(frames.WANT_CHOICE)
    pair.to_dealer(late)
    pair.run(100)
    assert not pair.taken and HEARD_TOO_LATE in pair.heard


def test_a_move_of_the_wrong_kind_does_not_act(pair):
    pair.prompt_and_submit(frames.GIVE_UP)
    pair.run(100)
    assert not pair.taken


def test_a_move_does_not_cross_to_a_new_boot_with_the_same_prompt_number(pair):
    pair.prompt_and_submit()
    pair.run(50, up=False)
    old_move, old_prompt = pair.up[-1], pair.seat.prompt
    pair.dealer = new_dealer(boot=2)
    pair.seat = pair.dealer.add_seat()
    pair.seat.player, pair.seat.prompt = Pair().seat.player, old_prompt
    pair.run(8000)
    pair.to_dealer(old_move)
    assert pair.seat.is_present() and not pair.taken and not pair.player.move


def test_old_state_never_replaces_newer(pair):
    old = pair.player.state
    pair.prompt_and_submit()
    pair.run(100)
    newest = pair.player.state
    assert pair.player.receive(old, pair.now) == HEARD_NOTHING and pair.player.state == newest


def test_a_recording_cannot_capture_a_player_that_has_just_started(pair):
    pair.run(3000)
    restarted = PlayerLink(b"board id", Random(2).randrange)
    for frame in pair.down:
        restarted.receive(frame, 100)
    assert not restarted.is_seated(100)


def test_a_recorded_join_does_not_hold_a_seat(pair):
    for _ in range(AWAY_MS // 1000 + 2):
        pair.run(1000, up=False)
        pair.to_dealer(pair.up[0])
    assert not pair.seat.is_present()


def test_keep_alives_hold_a_seat(pair):
    pair.run(3 * AWAY_MS)
    assert pair.seat.visit == 1 and len(pair.up) < 35


def test_later_fields_and_kinds_are_ignored(pair):
    pair.prompt_and_submit()
    pair.to_dealer(pair.player.next_frame(pair.now) + b"new field")
    state = pair.dealer.next_frame(pair.now)
    assert pair.taken and pair.player.receive(state + b"new", pair.now) == HEARD_PROMPT
    assert decode(state + b"new") == decode(state)
    unknown = state[:2] + b"\x09" + state[3:]
    assert isinstance(decode(unknown), UnknownMessage)
    assert pair.player.receive(unknown, pair.now) == HEARD_NOTHING
    assert pair.dealer.receive(unknown, pair.now) is None


def test_another_version_is_named_and_never_read(pair):
    pair.prompt_and_submit()
    move = pair.player.next_frame(pair.now)
    pair.to_dealer(move[:1] + b"\x02" + move[2:])
    assert not pair.taken
    with pytest.raises(OtherVersion, match="version 2"):
        decode(move[:1] + b"\x02" + move[2:])


FIVE = bytes((51, 50, 49, 48, 47))
GUESSES = blocks.guess_entry(b"9876", 40) * 3
LARGEST_RESULTS = [
    blocks.hand_result_block(frames.STATE_TIMED_OUT, 65535, (True, 2), 999, FIVE, 30, FIVE, 30),
    blocks.bulls_result_block(frames.STATE_GAVE_UP, 65535, b"9876", 255, GUESSES),
]


@pytest.mark.parametrize("result", LARGEST_RESULTS)
@pytest.mark.parametrize("game", [frames.BLACKJACK, frames.BULLS])
def test_the_largest_seat_frame_leaves_room_for_a_tag(pair, result, game):
    seat = pair.seat
    seat.result, seat.shown = result, 9876
    seat.scores = {frames.BLACKJACK: -(2**31), frames.BULLS: 999}
    if game == frames.BLACKJACK:
        seat.play = blocks.seat_block(game, frames.STATE_PLAYING, 65535, FIVE)
    else:
        seat.play = blocks.guesses_block(65535, 255, GUESSES, len(result))
    pair.dealer.publish(seat)
    frame = pair.dealer.next_frame(pair.now)
    message = decode(frame)
    assert len(frame) + frames.TAG_SIZE <= frames.MAX_FRAME
    assert (message.balance, message.result.round, message.play.round) == (-(2**31), 65535, 65535)
    assert game == frames.BLACKJACK or message.play.guesses[-1].turn == 255


def test_the_other_frames_leave_room_for_a_tag(pair):
    pair.ask(frames.WANT_GUESS)
    pair.run(10)
    pair.player.submit(frames.GUESS, b"9876")
    pair.run(2000)
    longest_table = len(pair.down[0]) + len(blocks.shoe_block(4, 65535, FIVE))
    assert {frame[2] for frame in pair.down + pair.up} >= {frames.RULES_FRAME, frames.GUESS}
    assert max(longest_table, *map(len, pair.down + pair.up)) <= frames.MAX_UNTAGGED


def test_a_frame_that_would_be_cut_is_refused(pair):
    pair.seat.play = bytes(40)
    pair.dealer.publish(pair.seat)
    with pytest.raises(ValueError, match="too long"):
        pair.dealer.next_frame(pair.now)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_no_damage_to_a_real_frame_crashes_either_end_or_the_decoder(data):
    pair = Pair()
    pair.prompt_and_submit()
    pair.run(20)
    real = data.draw(st.sampled_from(pair.down + pair.up))
    frame = real[: data.draw(st.integers(0, len(real)))] + data.draw(st.binary(max_size=30))
    pair.to_dealer(frame)
    pair.player.receive(frame, pair.now)
    try:
        assert decode(frame).header.kind == frame[2] & ~frames.LOCKED
    except FrameError as error:
        assert str(error)
    pair.run(6000)
    assert pair.player.is_seated(pair.now) and len(pair.taken) == 1
