from boardkit import signs
from player_node.hand import PLUS_ICON
from protocol import frames
from tests.leds import number, spelled
from tests.oled import cards_shown, glyphs
from tests.table.scenario import Scenario, cards


def test_three_players_decide_at_once_and_each_is_paid_by_its_first_card(stack):
    stack("AH 5C KD  KS 10C 9D  QC  10H 9H")
    table = Scenario(3).start("blackjack")
    blackjack, bust, tied = table.players
    table.expect(bust, number(15))
    table.expect_text("To go:1 2 3")
    table.press(bust, "A")
    rows = (" 1 " + glyphs("AH KS"), "21 100", " 2 " + glyphs("5C 10C QC"), "BUST  10", "19  50")
    table.expect_text(*rows, "To go:1 3", timeout_ms=0)
    table.expect(bust, signs.LOST_ICON, *signs.number_pictures(25))
    table.press(tied, "button_b")
    table.expect(tied, signs.WAIT_ICON)
    assert table.air.table.shoe.dealer == ()
    table.press(blackjack, "B")
    table.wait_for_phase(frames.PHASE_RESULTS)
    assert [table.seat(player).balance for player in table.players] == [100, -10, -50]
    assert table.seat(tied).result.dealer == cards("10H 9H")
    assert table.air.table.ended_reason == frames.ENDED_FINISHED
    rows = ("1 BJ!  21 +100  +100", "2 bust 25  -10   -10", "3 tie  19  -50   -50")
    table.expect_text("Dealer 19", "Points Score", *rows, timeout_ms=0)
    table.expect(blackjack, signs.WON_ICON, number(21))


def test_six_hands_are_in_view_at_once_and_a_soft_one_has_both_totals(stack):
    stack("AH 2C 3C 4C 5C 6C  AS 9D 9H 9S 9C 8D")
    table = Scenario(6).start("blackjack")
    hands = ("AH AS", "2C 9D", "3C 9H", "4C 9S", "5C 9C", "6C 8D")
    rows = [f" {seat} {glyphs(hand)}" for seat, hand in enumerate(hands, 1)]
    table.expect_text(*rows, "2/12 100", "11  10", timeout_ms=0)


def test_a_larger_table_turns_to_the_page_of_whoever_has_moved(stack):
    stack("10H " * 28 + "KD")
    table = Scenario(14).start("blackjack")
    table.press(table.players[12], "A")
    table.expect_text("13 " + glyphs("10H 10H KD"), "BUST", timeout_ms=0)
    table.expect_text(" 1 " + glyphs("10H 10H"), " 7 " + glyphs("10H 10H"))


def test_a_board_tells_a_soft_total_from_a_hard_one_and_shows_its_cards(stack):
    stack("AH 10C  6S 7D")
    table = Scenario(2).start("blackjack")
    soft, hard = table.players
    shown = {player: set() for player in table.players}
    for _ in range(8):
        table.room.run(300)
        for player in table.players:
            shown[player].add(player.leds())
    assert shown[hard] == {spelled(number(17))}
    assert shown[soft] == {spelled(number(17)), spelled(signs.ACE_ICON)}
    for button in ("button_a", "button_b"):
        hard.tap(button, 100)
    table.expect(hard, number(10), PLUS_ICON, number(7), signs.POINTS_ICON)
    assert len(table.seat(hard).play.cards) == 2


def test_five_cards_stick_by_themselves(stack):
    stack("2H 2C 2D 2S 3H")
    table = Scenario(1).start("blackjack")
    table.press(table.players[0], "A", "A", "A")
    assert table.seat(table.players[0]).play.state == frames.STATE_FIVE_CARDS
    assert len(cards_shown(table.dealer.oled)) == 5


def test_the_dealers_cards_come_a_second_apart(stack):
    stack("10H 10C 5D 5S 9H")
    table = Scenario(1).start("blackjack")
    table.press(table.players[0], "B")
    for count in (1, 2, 3):
        table.room.run(1050)
        assert cards_shown(table.dealer.oled) == list(cards("5D 5S 9H")[:count])


def test_at_the_timer_all_stick_and_who_pressed_nothing_sits_out_until_they_do(stack):
    stack("")
    table = Scenario(2).start("blackjack")
    slow, absent = table.players
    table.press(slow, "A")
    table.room.run(28_000)
    assert table.air.phase == frames.PHASE_PLAYING
    table.next_hand()
    assert table.air.table.ended_reason == frames.ENDED_TIMEOUT
    assert table.seat(slow).play and not table.seat(absent).play
    table.expect(absent, signs.ICONS[frames.SIGN_SITTING_OUT])
    table.press(absent, "A")
    table.press(slow, "B")
    table.next_hand()
    assert len(table.seat(absent).play.cards) == 2


def test_with_everyone_sitting_out_the_table_waits():
    table = Scenario(1).start("blackjack")
    table.press(table.dealer, "button_a")
    table.wait_for_phase(frames.PHASE_WAITING)
    table.room.run(20_000)
    assert table.air.table.round == 1
    table.press(table.players[0], "button_b")
    table.wait_for_phase(frames.PHASE_PLAYING, 3000)


def test_a_late_arrival_joins_the_next_hand():
    table = Scenario(1).start("blackjack")
    late = table.join()
    assert table.seat(late).want == frames.WANT_NOTHING
    table.press(table.players[0], "B")
    table.next_hand()
    assert table.seat(late).play.round == 2


def test_a_pause_stops_the_timer_and_the_moves(stack):
    stack("")
    table = Scenario(1).start("blackjack")
    (player,) = table.players
    table.press(table.dealer, "button_b")
    table.expect(player, signs.PAUSED_ICON)
    table.expect_text("PAUSED")
    table.press(player, "A")
    table.room.run(45_000)
    table.press(table.dealer, "button_b")
    assert len(table.seat(player).play.cards) == 2 and table.air.table.seconds_left >= 28
    table.press(player, "A")
    assert len(table.seat(player).play.cards) == 3


def test_the_podium_voids_the_hand_and_the_lobby_can_clear_the_standings(stack):
    stack("AH 5C KS 10C 10H 9H")
    table = Scenario(2).start("blackjack")
    for player in table.players:
        table.press(player, "B")
    table.next_hand()
    table.hold_both(table.dealer)
    assert (table.air.table.ended_round, table.air.table.ended_reason) == (2, frames.ENDED_VOID)
    table.expect_text("1st", "+100", "2nd", "1. Seat 1", "2. Seat 2")
    table.press(table.dealer, "button_b")
    table.hold_both(table.dealer)
    assert [seat.balance for seat in table.air.present()] == [100, -10]
    table.press(table.dealer, "button_a")
    assert [(seat.balance, seat.result) for seat in table.air.present()] == [(0, None)] * 2


def test_a_full_class_gets_four_packs_and_every_result_on_the_screen(stack):
    stack("")  # all lose, so no seat's number is drawn inverted
    table = Scenario(32).start("blackjack")
    assert table.air.table.shoe.packs == 4
    table.expect_text("To go:1 2 3 4 +28")
    for player in table.players:
        player.tap("B")
    table.wait_for_phase(frames.PHASE_RESULTS)
    table.expect_text("18", "32", timeout_ms=3000)
    assert len(table.air.results) == 32


def test_alone_the_dealer_deals_to_its_own_buttons_and_arrivals_wait(stack):
    stack("KH 5C 4D 10S 8S")
    table = Scenario(0).start("blackjack")
    table.expect_text("Total:15", "Bet:50", "A:twist B:stick")
    table.expect(table.dealer, number(15))
    arrival = table.room.add_player()
    table.expect_text("Players wait")
    table.expect(arrival, signs.WAIT_ICON)
    table.expect(table.dealer, signs.SEAT_ICON, signs.WAIT_ICON, number(15))
    table.room.run(40_000)  # there is no timer
    table.press(table.dealer, "button_a", "button_b")
    table.wait_for_phase(frames.PHASE_RESULTS)
    table.expect_text("You 19, dealer 18", "Points:+50", "Won:1/1", "Next hand in")
    assert table.air.results[1, 1].player == cards("KH 5C 4D")
    table.hold_both(table.dealer)
    table.room.run_until(lambda: table.seat(arrival))
    assert (table.seat(arrival).seat, table.seat(arrival).balance) == (1, 0)


def test_one_board_play_gives_an_absent_player_its_seat_and_balance_back(stack):
    stack("AH KS 10H 9H")
    table = Scenario(1).start("blackjack")
    (player,) = table.players
    table.press(player, "B")
    table.wait_for_phase(frames.PHASE_RESULTS)
    table.hold_both(table.dealer)
    player.power_off()
    table.room.run(65_000)
    table.press(table.dealer, "button_b", "button_b", "button_b")
    table.wait_for_phase(frames.PHASE_RESULTS)
    table.hold_both(table.dealer)
    player.power_on()
    table.room.run(2000)
    assert (table.seat(player).seat, table.seat(player).balance) == (1, 100)
