"""Keys and buttons as children and cheap contacts really work them."""

from itertools import combinations

import pytest

from bittable.simulator.room import Room
from boardkit import signs
from protocol import frames
from tests.table.scenario import Scenario


def bounce(room, board, key, settles_down):
    random = room.random("bounce")
    for _ in range(20):
        (board.hold if random.random() < 0.5 else board.release)(key)
        room.run(1)
    (board.hold if settles_down else board.release)(key)


@pytest.mark.parametrize("key", ["A", "button_a"])
@pytest.mark.parametrize("seed", range(5))
def test_a_key_that_bounces_and_is_held_is_one_press(stack, key, seed):
    stack("")
    table = Scenario(1, seed).start("blackjack")
    (player,) = table.players
    bounce(table.room, player, key, True)
    table.room.run(3000)
    bounce(table.room, player, key, False)
    table.room.run(1000)
    assert len(table.seat(player).play.cards) == 3


@pytest.fixture
def key_check(monkeypatch):
    """A player started with B held, and every key that it has shown."""
    room = Room()
    player = room.add_player()
    player.tap("button_b", 800)
    room.run(1000)
    shown = []
    monkeypatch.setattr(player.microbit.display, "show", shown.append)
    return room, player, shown


def test_the_wiring_check_shows_each_key(key_check):
    room, player, shown = key_check
    for key in "123A456B789C*0#D":
        player.tap(key)
        room.run(120)
    assert "".join(shown) == "123A456B789C*0#D"


@pytest.mark.parametrize("gap_ms", [0, 50])
def test_no_three_keys_make_a_ghost_or_short_two_outputs(key_check, gap_ms):
    room, player, shown = key_check
    for keys in combinations("123A456B789C*0#D", 3):
        for change in (player.hold, player.release):
            for key in keys:
                change(key)
                room.run(gap_ms)
            room.run(40)
        assert set(shown) <= set(keys) and len(shown) == len(set(shown))
        assert gap_ms == 0 or shown == list(keys[:2])
        shown.clear()
    assert not player.keypad.shorted


def test_a_and_b_80_ms_apart_are_one_chord_on_the_player(secret_1234):
    table = Scenario(2).start("bulls")
    player = table.players[0]
    table.press(player, *"567", "button_a")  # a lone B would now enter a guess
    player.tap("button_b", 1500)
    table.room.run(80)
    player.tap("button_a", 1500)
    table.room.run(2000)
    result = table.seat(player).result
    assert (result.state, result.turns) == (frames.STATE_GAVE_UP, 0)


def test_a_and_b_80_ms_apart_neither_twist_nor_stick_nor_pause(stack):
    stack("")
    table = Scenario(1).start("blackjack")
    for board in (table.players[0], table.dealer):
        assert table.seat(table.players[0]).play.cards == (1, 2)
        assert table.seat(table.players[0]).want == frames.WANT_CHOICE
        board.tap("button_a", 2600)
        table.room.run(80)
        board.tap("button_b", 2600)
        table.room.run(3000)
    assert table.air.phase == frames.PHASE_PODIUM
    assert table.air.table.ended_reason == frames.ENDED_VOID


@pytest.mark.parametrize("twist", ["A", "button_a"])
def test_a_double_tap_takes_one_card_and_taps_while_waiting_take_none(stack, twist):
    stack("")
    table = Scenario(1).start("blackjack")
    (player,) = table.players
    for _ in range(2):
        player.tap(twist)
        table.room.run(200)
    table.room.run(1000)
    assert len(table.seat(player).play.cards) == 3
    table.press(player, "B")
    while table.air.table.round == 1:
        player.tap(twist)
        table.room.run(120)
    table.room.run(1000)
    assert len(table.seat(player).play.cards) == 2


def test_a_button_that_went_down_before_the_prompt_does_not_answer_it(stack):
    stack("")
    table = Scenario(1)
    (player,) = table.players
    table.dealer.tap("button_b")
    player.tap("button_a", 3000)
    table.room.run(4000)
    assert len(table.seat(player).play.cards) == 2


def test_a_move_shows_as_on_its_way_and_is_refused_if_the_prompt_goes(stack):
    stack("")
    table = Scenario(2).start("blackjack")
    player = table.players[0]
    table.room.ether.blocks = lambda packet, receiver: packet.sender == player.name
    table.press(player, "A")
    table.expect(player, signs.SENDING_ICON)
    table.dealer.tap("button_a")
    table.expect(player, signs.REFUSED_ICON)
    table.reconnect()
    table.room.run(500)
    assert len(table.seat(player).play.cards) == 2
