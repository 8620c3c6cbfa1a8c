"""The podium, clearing the standings, and a player's own points and place."""

import pytest

from bittable.simulator.headless import finish_round
from boardkit import signs
from protocol import frames
from tests.leds import number, spelled
from tests.table.scenario import Scenario


@pytest.fixture
def table(stack):
    """Seats 1 to 5 have -10, +100, +50, +100 and -50 points, and the second hand is in play."""
    stack("2H AH KH AD QH  3C 9C 10C 9D 4C  10S 8S")
    table = Scenario(5).start("blackjack")
    for player in table.players:
        player.tap("B")
    table.next_hand()
    return table


def balances(table):
    return [seat.balance for seat in table.air.present()]


def test_ties_share_a_place_and_the_leds_name_every_winner(table):
    table.hold_both(table.dealer)
    assert [(seat.sign, seat.value) for seat in table.air.present()] == [
        (frames.SIGN_WAIT, 4), (frames.SIGN_WON, 1), (frames.SIGN_WON, 3), (frames.SIGN_WON, 1),
        (frames.SIGN_WAIT, 5),
    ]  # fmt: skip
    seat_sign = signs.SEAT_ICON
    assert table.dealer.node.scene.led_pictures() == [
        signs.WON_ICON, seat_sign, number(2), seat_sign, number(4),
    ]  # fmt: skip
    table.expect(table.dealer, signs.WON_ICON, seat_sign, number(2), seat_sign, number(4))
    table.expect_text("STANDINGS", timeout_ms=9000)
    assert [row[:2] for row in table.dealer.node.scene._standings] == [
        (1, 2), (1, 4), (3, 3), (4, 1), (5, 5),
    ]  # fmt: skip


def test_the_leds_name_every_winner_of_a_race(secret_1234):
    table = Scenario(3).start("bulls")
    for player, keys in zip(table.players, ("1234D", "1235D1234D", "1234D"), strict=True):
        table.press(player, *keys)
    seat_sign = signs.SEAT_ICON
    assert table.dealer.node.scene.led_pictures() == [
        signs.WON_ICON, seat_sign, number(1), seat_sign, number(3),
    ]  # fmt: skip


def test_the_podium_stays_until_it_is_dismissed(table):
    table.hold_both(table.dealer)
    table.room.run(600_000)
    assert table.air.phase == frames.PHASE_PODIUM
    table.expect_text("1st", "STANDINGS", "1st", timeout_ms=9000)


@pytest.mark.parametrize("answer", ["button_b", "both", "none"])
def test_holding_both_again_and_again_only_asks(table, answer):
    for _ in range(3):  # the podium, the lobby, the question
        table.hold_both(table.dealer)
    table.expect_text("A:clear", "B:keep")
    table.expect(table.dealer, signs.POINTS_ICON, number(0), signs.YOUR_GUESS_ICON)
    if answer == "both":
        table.hold_both(table.dealer)
    elif answer == "none":
        table.room.run(10_000)
    else:
        table.press(table.dealer, answer)
    table.press(table.dealer, "button_a")
    assert balances(table) == [-10, 100, 50, 100, -50]
    assert (table.air.phase, table.air.table.game) == (frames.PHASE_LOBBY, frames.BULLS)


def test_clearing_is_announced(table):
    for _ in range(3):
        table.hold_both(table.dealer)
    table.press(table.dealer, "button_a")
    table.expect(table.dealer, signs.TICK_ICON)
    table.expect_text("Standings cleared")
    assert balances(table) == [0] * 5


def test_a_tap_of_both_of_the_dealers_buttons_does_nothing(table):
    for button in ("button_a", "button_b"):
        table.dealer.tap(button, 300)
    table.room.run(3000)
    assert (table.air.phase, table.air.table.flags) == (frames.PHASE_PLAYING, frames.ADMITTING)


def test_a_tap_counts_even_while_the_dealer_is_too_busy_to_look():
    table = Scenario(1)
    for taps, game in ((1, frames.BULLS), (2, frames.BLACKJACK), (1, frames.BULLS)):
        for _ in range(taps):  # with no step of the dealer's between
            table.dealer.hold("button_a")
            table.dealer.release("button_a")
        table.room.run(500)
        assert table.air.table.game == game


def pictures_after_tapping_both(table, player, count):
    for button in ("button_a", "button_b"):
        player.tap(button, 100)
    table.expect(player, signs.POINTS_ICON)
    shown = []
    for _ in range(count):
        table.room.run(600 if shown else 900)
        shown.append(player.leds())
    return shown


def test_two_buttons_show_points_and_place_and_make_no_move(table):
    table.room.ether.loss = 0.3
    digit = signs.DIGIT_PICTURES.__getitem__
    expected = {
        1: [digit(1), digit(0) << 5, digit(0) << 10, signs.PLACE_ICON, number(1)],
        4: [signs.MINUS_ICON, digit(5), digit(0) << 10, signs.PLACE_ICON, number(5)],
    }
    for index, pictures in expected.items():
        shown = pictures_after_tapping_both(table, table.players[index], len(pictures))
        assert shown == [*map(spelled, pictures)]
    assert all(seat.want and len(seat.play.cards) == 2 for seat in table.air.present())


def test_a_dealer_that_does_not_answer_is_shown_as_unheard(table):
    table.dealer.node.table.link.standing_of = None
    table.players[2].tap("#")
    table.expect(table.players[2], signs.NO_DEALER_ICON)


def test_the_podium_comes_by_itself_after_so_many_rounds_of_each_game():
    table = Scenario(1)
    table.dealer.node.table.rounds_to_play = 2
    for game, last_round in (("blackjack", 2), ("bulls", 4)):
        table.start(game)
        for _ in range(2):
            table.wait_for_phase(frames.PHASE_PLAYING)
            table.press(table.players[0], "B")
            table.press(table.dealer, "button_a")
            table.wait_for_phase(frames.PHASE_RESULTS)
        table.room.run(120_000)
        assert (table.air.phase, table.air.table.round) == (frames.PHASE_PODIUM, last_round)
        table.press(table.dealer, "button_b")


def test_a_table_that_waits_between_rounds_goes_on_when_it_is_told():
    table = Scenario(1).start("blackjack")
    dealer = table.dealer.node.table
    dealer.waits_between_rounds = True
    table.press(table.players[0], "B")
    finish_round(table.room, table.dealer)
    table.room.run(30_000)
    assert table.air.phase == frames.PHASE_RESULTS
    dealer.start_next_round()
    table.room.run(500)
    assert (table.air.phase, table.air.table.round) == (frames.PHASE_PLAYING, 2)
