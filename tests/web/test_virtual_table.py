"""The virtual boards as clients work them, on the simulator's clock."""

import base64
import json

import pytest

from bittable.web.play import hints, signs
from bittable.web.play.clients import Client
from bittable.web.play.virtual_table import VirtualTable
from protocol.frames import SEATS, WANT_GUESS


@pytest.fixture
def table():
    table = VirtualTable(1, seed=1)
    table.open("bulls", bots=1)
    table.room.run(2000)
    return table


def order(client, do, **fields):
    client.obey(json.dumps({"do": do, **fields}))


def tap(client, board, *keys):
    for key in keys:
        for down in (True, False):
            order(client, "key", board=board, key=key, down=down)


def start(table):
    host = Client(table, None)
    tap(host, 0, "button_b")
    table.room.run_until(lambda: hints.seat_state(table.slots[1].board).want == WANT_GUESS)
    return host


def guesses(table):
    table.room.run(2000)
    return [each.guess for each in hints.seat_state(table.slots[1].board).play.guesses]


def test_presses_that_arrive_all_at_once_each_count(table):
    tap(start(table), 1, *"9C1234D", *"5678D")
    assert guesses(table) == ["1234", "5678"]


def test_a_page_that_closes_lets_go_of_its_keys(table):
    first = start(table)
    order(first, "key", board=1, key="1", down=True)
    first.let_go()
    tap(Client(table, None), 1, *"C1234D")
    assert guesses(table) == ["1234"]


def test_a_guest_works_one_board_and_nothing_else(table):
    guest = Client(table, table.slots[1])
    for board in (0, 1, 2):
        order(guest, "power", board=board, on=False)
        order(guest, "remove", board=board)
    order(guest, "add", role="bot")
    order(guest, "loss", percent=50)
    assert [slot.board.powered for slot in table.slots.values()] == [True, False, True]
    assert table.room.ether.loss == 0


def test_orders_that_make_no_sense_are_ignored(table):
    host = Client(table, None)
    for text in ("", "[" * 1000, "null", '{"board": []}', '{"do": "both", "board": 99}'):
        host.obey(text)
    order(host, "key", board=1, key="E", down=True)
    order(host, "loss", percent=101)
    order(host, "remove", board=0)
    table.room.run(100)
    assert (list(table.slots), table.room.ether.loss) == ([0, 1, 2], 0)


def test_no_more_boards_are_added_than_there_are_seats(table):
    for _ in range(2 * SEATS):
        table.add("bot")
    assert len(table.slots) == 1 + SEATS


def test_the_screen_is_the_oled_pixel_for_pixel(table):
    for _ in range(2):
        bits = "".join(f"{byte:08b}" for byte in base64.b64decode(table.screen()))
        oled = table.dealer.board.oled
        assert bits == "".join(str(int(oled.pixel(x, y))) for y in range(64) for x in range(128))
        assert "1" in bits
        tap(Client(table, None), 0, "button_b")
        table.room.run(1000)
    table.set_power(table.dealer, False)
    assert not any(base64.b64decode(table.screen()))


def test_the_legend_matches_a_real_board(table):
    start(table)
    table.room.run(3000)
    leds = table.slots[1].board.leds()
    assert {"leds": leds, "meaning": "Your guess"} in signs.LEGEND


def test_the_frame_list_shows_a_lost_move_and_its_retries(table):
    host = start(table)
    losses = iter([True, True])
    table.room.ether.blocks = lambda packet, receiver: (
        packet.data.endswith(b"1234")
        and receiver == table.dealer.board.name
        and next(losses, False)
    )
    tap(host, 1, *"1234D")
    table.room.run(1000)
    tries = [(f["sender"], f["attempt"], f["fate"]) for f in table.frames if f["kind"] == "GUESS"]
    assert tries == [("Seat 1", 1, "lost"), ("Seat 1", 2, "lost"), ("Seat 1", 3, "heard")]


def test_the_frame_list_hides_routine_frames_but_not_calls_to_a_dead_dealer(table):
    table.frames.clear()
    table.room.run(13_000)
    assert {frame["kind"] for frame in table.frames} == {"TABLE", "RULES", "SEAT", "JOIN"}
    assert sum(frame["routine"] for frame in table.frames) > 0.9 * len(table.frames)
    table.set_power(table.dealer, False)
    table.room.run(3000)
    last = table.frames[-1]
    assert (last["kind"], last["lost"], last["routine"]) == ("JOIN", True, False)
