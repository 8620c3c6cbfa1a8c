"""A board that is switched off holds nobody up, and one that is hard to hear is not left out."""

import pytest

from bittable.simulator.headless import start_game
from bittable.simulator.room import Room
from boardkit import signs
from protocol import frames
from tests.leds import number
from tests.table.scenario import Scenario


def race_with_one_to_go(players=3):
    table = Scenario(players).start("bulls")
    *others, last = table.players
    last.power_off()
    for player in others:
        table.press(player, *"1234D")
    return table, last


def test_the_round_ends_within_20_seconds_and_the_next_starts_without_the_board(secret_1234):
    table, last = race_with_one_to_go()
    table.expect_text("To go:3")
    table.expect(table.dealer, signs.BULLS_ICON, signs.SEAT_ICON, number(3))
    began = table.room.ms
    table.wait_for_phase(frames.PHASE_RESULTS)
    assert table.room.ms - began < 15_000
    assert table.air.results[1, 3].state == frames.STATE_TIMED_OUT
    table.wait_for_phase(frames.PHASE_PLAYING)
    assert [bool(seat.play) for seat in table.air.present()] == [True, True, False]


@pytest.mark.parametrize("thinking_ms", range(0, 12_000, 3000))
def test_wherever_it_is_between_keep_alives_nobody_waits_20_seconds(thinking_ms):
    table = Scenario(2)
    table.dealer.node.table.turn_ms = 200_000
    table.start("blackjack").press(table.players[0], "B")
    table.room.run(thinking_ms)
    table.players[1].power_off()
    table.room.run_until(lambda: table.air.phase != frames.PHASE_PLAYING, 20_000)


def test_a_board_that_returns_while_others_still_play_has_its_hand(secret_1234):
    table = Scenario(2).start("bulls")
    gone, other = table.players
    table.press(gone, *"1235D")
    gone.power_off()
    table.room.run(100_000)
    table.press(other, *"1234D")
    table.room.run(8000)
    gone.power_on()
    table.room.run(3000)
    table.press(gone, *"1234D")
    assert (table.air.results[1, 1].state, table.air.results[1, 1].turns) == (
        frames.STATE_SOLVED,
        2,
    )


def test_a_lone_player_holds_nobody_up_and_so_is_waited_for():
    table = Scenario(1).start("bulls")
    table.players[0].power_off()
    table.room.run(100_000)
    assert (table.air.phase, table.air.table.round) == (frames.PHASE_PLAYING, 1)


@pytest.mark.slow
@pytest.mark.parametrize("loss", [0.5, 0.7])
def test_heavy_loss_does_not_look_like_leaving(loss):
    room = Room(7)
    dealer = room.add_dealer(oled=False)
    for _ in range(16):
        room.add_player()
    start_game(room, dealer, "bulls", 16)
    room.ether.loss = loss
    for _ in range(560):
        room.run(500)
        assert len(dealer.node.table.heard_seats()) == 16


def test_the_leds_name_the_last_few_seats_in_blackjack():
    table = Scenario(5).start("blackjack")
    table.expect(table.dealer, signs.WAIT_ICON, number(5))
    for index in (0, 2, 3):
        table.press(table.players[index], "B")
    table.expect(table.dealer, signs.SEAT_ICON, number(2), signs.SEAT_ICON, number(5))


def test_nobody_waits_for_a_seat_that_has_been_removed():
    table = Scenario(2).start("blackjack")
    table.players[1].power_off()
    dealer = table.dealer.node.table
    dealer.link.remove(dealer.link.seats[1])
    table.press(table.players[0], "B")
    table.room.run_until(lambda: table.air.phase == frames.PHASE_DEALER, 1000)
    assert [seat.seat for seat in table.air.present()] == [1]


def test_the_lobby_stops_counting_a_board_that_is_off_until_it_is_back():
    table = Scenario(3)
    table.expect_text("Players:3")
    table.players[2].power_off()
    table.room.run(20_000)
    assert len(table.air.present()) == 2
    table.expect_text("Players:2")
    table.players[2].power_on()
    table.room.run(3000)
    assert [seat.seat for seat in table.air.present()] == [1, 2, 3]
