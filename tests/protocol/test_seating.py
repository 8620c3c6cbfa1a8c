"""The rule for seats, and the dealer's counters, frame by frame."""

from struct import pack

import pytest

from protocol import blocks, frames
from protocol.dealer_link import (
    JOIN_WINDOW,
    NEWCOMER_WAIT_MS,
    PROBE_MS,
    RETURN_MS,
    SILENT_MS,
    YIELD_MS,
)
from protocol.decode import decode
from protocol.messages import SeatMessage, StandingMessage
from protocol.seat import Seat
from protocol.seating import AWAY_MS
from tests.protocol.test_links import LOBBY, new_dealer

HAND = blocks.seat_block(frames.BLACKJACK, frames.STATE_PLAYING, 1, b"\1\2")


class Door:
    """Boards, known by number, ask one dealer for seats."""

    def __init__(self, now=2000):
        self.dealer, self.now, self.sent = new_dealer(boot=1), now, []
        self.wait(0)

    def wait(self, ms):
        """Returns what the dealer sent meanwhile."""
        before, end = len(self.sent), self.now + ms
        while True:
            while frame := self.dealer.next_frame(self.now):
                self.sent.append(frame)
            if self.now == end:
                return [*map(decode, self.sent[before:])]
            self.now = min(end, self.now + 20)

    def send(self, kind, body, session=None):
        last = self.sent[-1]
        stamp = (session or last[frames.SESSION_AT : frames.SERIAL_AT]) + last[8:12]
        taken = self.dealer.receive(bytes((frames.MAGIC, 1, kind)) + stamp + body, self.now)
        return taken, self.wait(0)

    def join(self, board, *ending, session=None):
        """The dealer's answer. `ending` is the last seat, seats and results of a long JOIN."""
        body = pack(frames.JOIN_FORMAT, board, 0, board << 2)
        body += bytes((frames.ALL_WANTS, *ending)) if ending else b""
        answers = self.send(frames.JOIN, body, session)[1]
        return next((m for m in answers if isinstance(m, SeatMessage) and m.token == board), None)

    def fill(self):
        for board in range(1, frames.BOARD_SEATS + 1):
            assert self.join(board).seat == board
            self.wait(10)

    def losses(self):
        return self.dealer.flags & (frames.SCORES_LOST | frames.SEATS_LOST)


def test_a_full_table_gives_away_the_seat_that_has_waited_longest_and_no_sooner():
    door = Door()
    door.fill()
    door.dealer.seats[1].add_points(frames.BLACKJACK, 7)
    door.dealer.seats[1].results = 7
    assert door.join(1).seat == 1
    door.wait(AWAY_MS - 1000)
    refusal = door.join(40)
    assert (refusal.seat, refusal.sign, refusal.want) == (0, frames.SIGN_FULL, 0)
    assert door.dealer.turned_away_at == door.now
    door.wait(3000)
    taken = door.join(40)
    assert (taken.seat, taken.balance, taken.results, taken.visit) == (2, 0, 0, 3)
    assert door.join(2).seat == 3


def test_a_seat_with_a_hand_in_play_is_not_given_away():
    door = Door()
    door.fill()
    for seat in door.dealer.seats:
        seat.play = HAND
    door.wait(AWAY_MS + 2000)
    assert door.join(40).sign == frames.SIGN_FULL
    door.dealer.seats[4].play = frames.NO_BLOCK
    going = []
    door.dealer.before_giving_away = lambda seat: going.append((seat.number, seat.player))
    assert door.join(40).seat == 5 and going == [(5, 5)]


def test_while_there_is_room_an_away_seat_is_left_alone():
    door = Door()
    door.join(1)
    door.wait(AWAY_MS + 2000)
    assert (door.join(2).seat, door.join(1).seat) == (2, 1)


def test_one_returning_board_keeps_every_seat_for_its_owner():
    door = Door()
    assert door.join(3, 3, 5, 0).seat == 3 and not door.losses()
    assert (door.join(9).seat, door.join(5, 5, 5, 0).seat, door.join(8, 3, 5, 0).seat) == (6, 5, 7)
    assert door.losses() == frames.SEATS_LOST  # a newcomer may be one of those awaited
    assert door.join(1, 1, 5, 4).seat == 1 and door.losses() & frames.SCORES_LOST


@pytest.mark.parametrize("seat", [33, 255])
def test_an_impossible_last_seat_adds_no_seat_beyond_the_last(seat):
    door = Door()
    assert door.join(1, seat, seat, 0).seat == 0 and len(door.dealer.seats) == frames.BOARD_SEATS


def test_kept_seats_wait_a_minute_and_go_before_those_that_have_an_owner():
    door = Door()
    door.join(1, 1, 32, 0)
    door.wait(AWAY_MS)
    assert door.join(40, 0, 32, 0).sign == frames.SIGN_FULL
    door.wait(2000)
    assert door.join(40, 0, 32, 0).seat == 2


@pytest.mark.parametrize("sign_of_return", ["early", "earlier boot"])
def test_newcomers_wait_while_boards_come_back_but_only_at_the_start(sign_of_return):
    door = Door(now=500 if sign_of_return == "early" else 2000)
    earlier = None if sign_of_return == "early" else b"\xde\xa1\0\0\7"
    door.join(9, 0, 0, 0, session=earlier)
    door.wait(NEWCOMER_WAIT_MS - 1)
    told = door.join(2)
    assert (told.seat, told.sign, door.dealer.turned_away_at) == (0, frames.SIGN_WAIT, -AWAY_MS)
    door.wait(1)
    assert door.join(2).seat == 1 and not door.losses()
    door.wait(RETURN_MS - door.now)
    door.join(9, 0, 0, 0, session=b"\xde\xa1\0\0\7")
    assert door.join(3).seat == 2


def test_another_dealers_players_make_nobody_wait():
    door = Door()
    door.join(9, session=b"\xbe\xef\0\0\1")
    assert door.join(2).seat == 1


def test_a_short_join_is_a_newcomers_and_waits_as_long_as_any():
    door = Door(now=500)
    door.join(1, 1, 32, 0)
    assert door.join(2).seat == 0
    door.wait(AWAY_MS)
    assert door.join(2).sign == frames.SIGN_FULL
    door.wait(20)
    assert door.join(2).seat == 2


def test_a_board_is_never_sent_a_want_that_it_has_not_said_it_knows():
    door = Door()
    door.join(1)
    (seat,) = door.dealer.seats
    seat.ask(frames.WANT_PICK, frames.SIGN_PICK, 4)
    assert [door.join(1).want, door.join(1, 1, 1, 0).want] == [0, frames.WANT_PICK]
    move = pack(frames.MOVE_FORMAT, 1, seat.prompt, 1)
    assert [door.send(frames.PICK, move)[0], door.send(frames.TWIST, move)[0]] == [None, None]
    assert door.send(frames.PICK, move + b"\3")[0] is seat
    assert door.join(1).want == 0


def test_only_a_seat_that_has_missed_a_keep_alive_has_its_repeats_held_back():
    door = Door()
    door.join(1)

    def repeats(ms):
        return sum(isinstance(message, SeatMessage) for message in door.wait(ms))

    assert repeats(PROBE_MS) == 10
    assert repeats(SILENT_MS - PROBE_MS - 1) == 0
    assert repeats(6000) == 5


def test_a_standing_is_told_to_its_own_board_and_takes_no_serial():
    door = Door()
    door.dealer.standing_of = lambda seat: (seat.number + 2, -70_000)
    serial = door.join(7).header.serial
    assert door.send(frames.ASK_STANDING, pack(frames.MOVE_FORMAT, 8, 0, 1)) == (None, [])
    taken, (told,) = door.send(frames.ASK_STANDING, pack(frames.MOVE_FORMAT, 7, 0, 1))
    assert (taken, told) == (None, StandingMessage(told.header, 7, 3, -70_000))
    assert (told.header.serial, door.wait(600)[0].header.serial) == (serial, serial + 1)


def test_a_removed_seat_is_absent_at_once_and_the_first_to_be_given_away():
    door = Door()
    door.fill()
    door.dealer.remove(door.dealer.seats[9])
    (told,) = door.wait(0)
    assert (told.seat, told.token, told.visit) == (10, 0, 2)
    assert door.join(40).seat == 10


def test_the_count_of_results_wraps_from_255_to_2():
    seat, counts = Seat(1), []
    for _ in range(258):
        seat.finish(frames.NO_BLOCK)
        counts.append(seat.results)
    assert counts == [*range(1, 256), 2, 3, 4]


@pytest.mark.parametrize(
    ("age", "seated"), [(-1, 0), (0, 1), (JOIN_WINDOW - 1, 1), (JOIN_WINDOW, 0)]
)
def test_a_join_must_repeat_one_of_the_dealers_latest_serials(age, seated):
    door = Door()
    door.wait(150_000)
    door.sent[-1] = door.sent[-1][:8] + (len(door.sent) - age).to_bytes(4)
    door.join(1)
    assert (len(door.dealer.seats), door.dealer.dropped) == (seated, [0, 0, 1 - seated])


def test_a_pause_closes_every_prompt_and_hides_its_number():
    door = Door()
    door.join(1)
    door.dealer.seats[0].ask(frames.WANT_CHOICE, frames.SIGN_TOTAL, 15)
    told = []
    for paused in (True, False):
        door.dealer.set_paused(paused)
        seat = door.wait(0)[-1]
        told.append((seat.want, seat.sign, seat.value))
    assert told == [(0, frames.SIGN_PAUSED, 0), (frames.WANT_CHOICE, frames.SIGN_TOTAL, 15)]


@pytest.mark.parametrize(
    ("dealer", "flags", "uptime", "yields"),
    [(b"\xbe\xef", 1, 5, True), (b"\xbe\xef", 1, 4, False), (b"\xbe\xef", 2, 9, False),
     (b"\xde\xa1", 1, 9, False)],
)  # fmt: skip
def test_a_dealer_yields_to_another_that_is_no_younger_until_that_is_silent(
    dealer, flags, uptime, yields
):
    door = Door(now=5500)
    body = pack(frames.LINK_FORMAT, flags, uptime, 0) + LOBBY
    door.send(frames.TABLE_FRAME, body, session=dealer + b"\0\0\7")
    door.wait(YIELD_MS - 1)
    assert door.dealer.flags == (frames.YIELDING if yields else frames.ADMITTING)
    door.wait(600)
    assert door.dealer.flags == frames.ADMITTING
