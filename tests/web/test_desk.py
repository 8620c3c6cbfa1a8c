"""The virtual boards as visitors work them, on the simulator's clock."""

import base64
import json

import pytest

from bittable.web import advice, signs
from bittable.web.desk import Desk
from bittable.web.visitors import Visitor
from protocol.frames import SEATS, WANT_GUESS


@pytest.fixture
def desk():
    desk = Desk(1, seed=1)
    desk.open("bulls", bots=1)
    desk.room.run(2000)
    return desk


def order(visitor, do, **fields):
    visitor.obey(json.dumps({"do": do, **fields}))


def tap(visitor, board, *keys):
    for key in keys:
        for down in (True, False):
            order(visitor, "key", board=board, key=key, down=down)


def start(desk):
    host = Visitor(desk, None)
    tap(host, 0, "button_b")
    desk.room.run_until(lambda: advice.seat_state(desk.stations[1].board).want == WANT_GUESS)
    return host


def guesses(desk):
    desk.room.run(2000)
    return [each.guess for each in advice.seat_state(desk.stations[1].board).play.guesses]


def test_presses_that_arrive_all_at_once_each_count(desk):
    tap(start(desk), 1, *"9C1234D", *"5678D")
    assert guesses(desk) == ["1234", "5678"]


def test_a_page_that_closes_lets_go_of_its_keys(desk):
    first = start(desk)
    order(first, "key", board=1, key="1", down=True)
    first.let_go()
    tap(Visitor(desk, None), 1, *"C1234D")
    assert guesses(desk) == ["1234"]


def test_a_guest_works_one_board_and_nothing_else(desk):
    guest = Visitor(desk, desk.stations[1])
    for board in (0, 1, 2):
        order(guest, "power", board=board, on=False)
        order(guest, "remove", board=board)
    order(guest, "add", role="bot")
    order(guest, "loss", percent=50)
    assert [station.board.powered for station in desk.stations.values()] == [True, False, True]
    assert desk.room.ether.loss == 0


def test_orders_that_make_no_sense_are_ignored(desk):
    host = Visitor(desk, None)
    for text in ("", "[" * 1000, "null", '{"board": []}', '{"do": "both", "board": 99}'):
        host.obey(text)
    order(host, "key", board=1, key="E", down=True)
    order(host, "loss", percent=101)
    order(host, "remove", board=0)
    desk.room.run(100)
    assert (list(desk.stations), desk.room.ether.loss) == ([0, 1, 2], 0)


def test_no_more_boards_are_added_than_there_are_seats(desk):
    for _ in range(2 * SEATS):
        desk.add("bot")
    assert len(desk.stations) == 1 + SEATS


def test_the_screen_is_the_oled_pixel_for_pixel(desk):
    for _ in range(2):
        bits = "".join(f"{byte:08b}" for byte in base64.b64decode(desk.screen()))
        oled = desk.dealer.board.oled
        assert bits == "".join(str(int(oled.pixel(x, y))) for y in range(64) for x in range(128))
        assert "1" in bits
        tap(Visitor(desk, None), 0, "button_b")
        desk.room.run(1000)
    desk.set_power(desk.dealer, False)
    assert not any(base64.b64decode(desk.screen()))


def test_the_legend_matches_a_real_board(desk):
    start(desk)
    desk.room.run(3000)
    leds = desk.stations[1].board.leds()
    assert {"leds": leds, "meaning": "Your guess"} in signs.LEGEND


def test_the_air_shows_a_lost_move_and_its_retries(desk):
    host = start(desk)
    losses = iter([True, True])
    desk.room.ether.blocks = lambda packet, receiver: (
        packet.data.endswith(b"1234") and receiver == desk.dealer.board.name and next(losses, False)
    )
    tap(host, 1, *"1234D")
    desk.room.run(1000)
    tries = [(f["sender"], f["attempt"], f["fate"]) for f in desk.frames if f["kind"] == "GUESS"]
    assert tries == [("Seat 1", 1, "lost"), ("Seat 1", 2, "lost"), ("Seat 1", 3, "heard")]


def test_the_air_hides_routine_frames_but_not_calls_to_a_dead_dealer(desk):
    desk.frames.clear()
    desk.room.run(13_000)
    assert {frame["kind"] for frame in desk.frames} == {"TABLE", "RULES", "SEAT", "JOIN"}
    assert sum(frame["routine"] for frame in desk.frames) > 0.9 * len(desk.frames)
    desk.set_power(desk.dealer, False)
    desk.room.run(3000)
    last = desk.frames[-1]
    assert (last["kind"], last["lost"], last["routine"]) == ("JOIN", True, False)
