import pytest

from bittable.simulator.room import Room
from boardkit import signs
from protocol import frames
from tests.leds import number, wait_for_picture
from tests.table.scenario import Scenario

pytestmark = pytest.mark.usefixtures("secret_1234")


def answer(bulls, cows):
    return signs.peg_picture(bulls, cows)


def test_fewest_turns_wins_and_equal_turns_share_a_place():
    table = Scenario(4).start("bulls")
    first, second, slow, quitter = table.players
    table.expect(slow, signs.YOUR_GUESS_ICON)
    table.press(slow, *"1325D")
    table.expect(slow, answer(1, 2))
    table.expect_text("1) 1325 {||}")
    for player in (first, second, slow):
        table.press(player, *"1234D")
    table.expect(slow, signs.WON_ICON, number(2))
    table.hold_both(quitter)
    table.expect(quitter, signs.LOST_ICON, *signs.number_pictures(1234))
    table.expect_text("1. Seat 1", "1. Seat 2", "3. Seat 3", "2 turns", "gave up")
    assert [table.seat(player).wins for player in table.players] == [1, 1, 0, 0]
    assert table.air.table.ended_reason == frames.ENDED_FINISHED


@pytest.mark.parametrize("keys", ["12D", "11", "0", "56789", "A"])
def test_a_bad_guess_is_refused_visibly_and_costs_no_turn(keys):
    table = Scenario(1).start("bulls")
    (player,) = table.players
    table.press(player, *keys)
    wait_for_picture(table.room, player, signs.REFUSED_ICON, 0)
    table.press(player, *"CCCC1234D")
    assert table.seat(player).result.turns == 1


def test_the_dealer_refuses_a_bad_guess_from_another_program():
    table = Scenario(1).start("bulls")
    (player,) = table.players
    player.node.link.submit(frames.GUESS, b"1123")
    table.expect(player, signs.REFUSED_ICON)
    assert table.seat(player).play.turns == 0


def test_the_two_buttons_step_accept_and_delete():
    table = Scenario(1).start("bulls")
    (player,) = table.players
    table.press(player, "button_a", "button_a", "button_a")
    table.expect(player, signs.DIGIT_PICTURES[3] | signs.DIM)
    table.press(player, "button_b")
    table.expect(player, signs.DIGIT_PICTURES[3] | 1 << 20)
    player.tap("button_a", 800)
    table.room.run(1000)
    table.expect(player, signs.YOUR_GUESS_ICON)
    table.press(player, *["button_a", "button_b"] * 4)  # the first unused digit each time
    assert table.seat(player).result.state == frames.STATE_SOLVED


@pytest.mark.parametrize("key", ["*", "logo"])
def test_the_seat_and_the_last_answer_can_be_shown_again(key):
    table = Scenario(1).start("bulls")
    (player,) = table.players
    table.press(player, *"5678D1", key)
    table.expect(player, signs.TABLE_ICON, number(1), signs.SEAT_ICON, number(1), answer(0, 0))
    table.expect(player, signs.DIGIT_PICTURES[1] | 1 << 20)


def test_the_round_ends_three_minutes_after_half_have_finished():
    table = Scenario(2).start("bulls")
    table.press(table.players[0], *"1234D")
    table.room.run(170_000)
    table.press(table.players[1], *"5678D")
    table.wait_for_phase(frames.PHASE_RESULTS, 9000)
    result = table.seat(table.players[1]).result
    assert (result.state, result.secret, result.turns) == (frames.STATE_TIMED_OUT, "1234", 1)


def test_the_round_ends_five_minutes_after_the_last_guess():
    table = Scenario(1).start("bulls")
    table.room.run(100_000)
    table.press(table.players[0], *"5678D")
    table.room.run(298_000)
    assert table.air.phase == frames.PHASE_PLAYING
    table.wait_for_phase(frames.PHASE_RESULTS, 3000)
    assert table.air.table.ended_reason == frames.ENDED_TIMEOUT


def test_a_race_that_nobody_won_puts_nobody_on_the_podium():
    table = Scenario(2).start("bulls")
    table.press(table.dealer, "button_a")
    table.hold_both(table.dealer)
    table.expect_text("No scores yet")
    assert {table.seat(player).sign for player in table.players} == {frames.SIGN_WAIT}


def test_the_board_pages_through_a_full_class():
    table = Scenario(32).start("bulls")
    table.expect_text("Seat 32", "Seat 7", "Seat 14", "Seat 21", "Seat 28", timeout_ms=16_000)


@pytest.mark.parametrize("start", ["D", "button_b"])
def test_with_no_dealer_a_player_plays_one_round_alone_and_then_joins(start):
    table = Scenario(0)
    table.dealer.power_off()
    player = table.room.add_player()
    table.expect(player, signs.NO_DEALER_ICON)
    table.press(player, start)
    table.dealer.power_on()
    table.press(player, *"4321D")
    table.expect(player, answer(0, 4))
    table.press(player, *"1234D")
    table.expect(player, signs.WON_ICON, number(2))
    assert not table.air.seats
    table.room.run_until(lambda: table.seat(player), 12_000)


def test_alone_giving_up_shows_the_secret():
    room = Room()
    player = room.add_player()
    room.run(1000)
    player.tap("D")
    room.run(200)
    for button in ("button_a", "button_b"):
        player.tap(button, 1200)
    for picture in (signs.LOST_ICON, *signs.number_pictures(1234)):
        wait_for_picture(room, player, picture)
