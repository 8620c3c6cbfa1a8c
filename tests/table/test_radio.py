"""What goes wrong on the air."""

import pytest

from bittable.simulator.bots import Bot
from bittable.simulator.headless import dealer_with, play_rounds, table_of
from bittable.simulator.room import Room
from boardkit import signs
from protocol import frames
from protocol.dealer_link import DROPPED_FOREIGN
from tests.leds import number
from tests.onlooker import Onlooker
from tests.table.scenario import Scenario


def test_a_class_that_powers_on_and_presses_together_is_seated_and_counted_once(stack):
    stack("")
    table = Scenario(0, duplication=0.2)
    table.players = [table.room.add_player() for _ in range(32)]
    table.start("blackjack")
    assert sorted(table.seat(player).seat for player in table.players) == list(range(1, 33))
    table.room.run(2000)
    for player in table.players:
        player.tap("A")
    table.room.run(2000)
    assert any(packet.collided for packet in table.room.ether.log)
    assert {len(table.seat(player).play.cards) for player in table.players} == {3}


def test_a_twist_lost_to_a_sending_dealer_and_then_its_answer_lost_take_one_card(stack):
    stack("")
    table = Scenario(1).start("blackjack")
    (player,) = table.players
    to_lose = [frames.TWIST, frames.SEAT_FRAME]

    def lose_in_turn(packet, receiver):
        return bool(to_lose) and packet.data[frames.KIND_AT] == to_lose[0] and to_lose.pop(0)

    table.room.ether.blocks = lose_in_turn
    table.press(player, "A")
    twists = [packet for packet in table.room.ether.log if packet.data[2] == frames.TWIST]
    assert not to_lose and len(twists) >= 3
    table.expect(player, number(9))
    assert len(table.seat(player).play.cards) == 3


def test_a_player_whose_queue_overflows_in_a_burst_of_results_still_learns_its_own():
    table = Scenario(32).start("blackjack")
    last = table.players[-1]
    for player in table.players:
        player.tap("B")
    table.wait_for_phase(frames.PHASE_DEALER)
    take = last.radio.receive_bytes
    last.radio.receive_bytes = lambda: None  # as if it were busy drawing
    table.wait_for_phase(frames.PHASE_RESULTS)
    last.radio.receive_bytes = take
    assert last.radio.overflowed
    won = table.seat(last).result.player_won
    table.expect(last, signs.WON_ICON if won else signs.LOST_ICON)


def test_junk_mid_round_is_counted_and_changes_nothing():
    table = Scenario(1).start("blackjack")
    (player,) = table.players
    table.room.run(3000)
    before = table.seat(player).prompt, table.seat(player).play, player.leds()
    real = player.node.link.state
    random = table.room.random("junk")
    makecode = b"\x01\x00\x01\x00" + bytes(8) + b"\x2a\0\0\0"
    junk = [b"", makecode, *(real[:size] for size in range(1, frames.SEAT_SIZE))]
    junk += [random.randbytes(random.randrange(65)) for _ in range(300)]
    for frame in junk:
        table.room.inject(frame)
        table.room.run(10)
    assert (table.seat(player).prompt, table.seat(player).play, player.leds()) == before
    assert table_of(table.dealer).link.dropped[DROPPED_FOREIGN] > 280
    assert player.node.link.dropped > 280


def test_a_later_dealer_on_the_same_number_says_so_and_takes_no_players():
    table = Scenario(2)
    first, table.dealer = table.dealer, table.room.add_dealer()
    table.room.run(1000)
    table.expect_text("Table 1 is in use!")
    table.expect(table.dealer, signs.TABLE_ICON, signs.REFUSED_ICON)
    table.join()
    table.players[0].reset()
    first.reset()
    table.room.run(20_000)
    assert len(table_of(first).present_seats()) == 3 and not table_of(table.dealer).link.seats


def test_a_player_at_the_wrong_table_hears_no_dealer():
    table = Scenario(0)
    player = table.room.add_player(table=2)
    table.expect(player, signs.TABLE_ICON, number(2), signs.NO_DEALER_ICON)
    table.room.run(3000)
    assert not table.air.seats


def test_a_dealer_of_another_version_is_shown_as_such():
    table = Scenario(0)
    table.dealer.power_off()
    player = table.room.add_player()
    table.room.run(2000)
    table.room.inject(bytes((frames.MAGIC, 2)) + bytes(30))
    table.expect(player, signs.WRONG_VERSION_ICON, signs.NO_DEALER_ICON)


@pytest.mark.parametrize("mishap", ["reset", "out of range"])
def test_a_player_gets_its_seat_and_hand_back(stack, mishap):
    stack("2H 10C 3H 7C")
    table = Scenario(2).start("blackjack")
    player = table.players[1]
    if mishap == "reset":
        player.reset()
        table.expect(player, signs.SEAT_ICON, number(2))
    else:
        table.cut_off(player)
        table.room.run(15_000)
        table.expect(player, signs.NO_DEALER_ICON)
        table.reconnect()
    table.expect(player, number(17))
    table.press(player, "A")
    assert len(table.seat(player).play.cards) == 3


def test_a_full_table_turns_a_newcomer_away_until_a_seat_has_been_away_longest():
    table = Scenario(32)
    newcomer = table.room.add_player()
    table.expect(newcomer, signs.ICONS[frames.SIGN_FULL])
    table.expect_text("The table is full")
    newcomer.power_off()
    for leaver in (table.players[20], table.players[4]):
        leaver.power_off()
        table.room.run(13_000)
    table.room.run(49_000)
    assert len(table.air.present()) == 30
    newcomer.power_on()
    table.expect(newcomer, signs.SEAT_ICON, number(21))


def test_a_newcomer_is_told_that_the_table_is_full_in_a_pause_too():
    table = Scenario(32).start("blackjack")
    table.press(table.dealer, "button_b")
    table.expect(table.room.add_player(), signs.ICONS[frames.SIGN_FULL])


def test_a_late_listener_has_the_whole_table_within_two_seconds():
    table = Scenario(32).start("blackjack")
    late = Onlooker(table.room)
    table.room.run(2000)
    assert late.table and len(late.present()) == 32


def test_the_same_seed_gives_the_same_air_and_another_does_not():
    def air(seed):
        room = Room(seed, loss=0.2, duplication=0.1)
        dealer = room.add_dealer(oled=False, program=dealer_with())
        bots = [Bot(room, room.add_player()) for _ in range(3)]
        play_rounds(room, dealer, "blackjack", len(bots), rounds=2)
        return [(packet.start, packet.data) for packet in room.ether.log]

    assert air(1) == air(1) != air(2)


def test_a_player_that_is_asked_for_what_it_does_not_know_sends_nothing_and_says_so():
    table = Scenario(1)
    (player,) = table.players
    dealer = table.dealer.node.table
    seat = dealer.link.seats[0]
    table.room.run(4000)
    dealer.link.knows = lambda seat, want: True  # as a later dealer that does not ask might
    dealer.ask(seat, 7, frames.SIGN_YOUR_GUESS, 0)
    table.expect(player, signs.WRONG_VERSION_ICON)
    table.press(player, *"1234DAB")
    sent = [packet.data for packet in table.room.ether.log if packet.sender == player.name]
    assert {frame[frames.KIND_AT] for frame in sent} == {frames.JOIN}
