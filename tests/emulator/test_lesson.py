"""What goes wrong in a lesson, on the firmware."""

import pytest

from bittable.build.settings import BuildSettings
from boardkit import signs
from boardkit.buttons import SETTLE_MS
from protocol import frames
from tests.emulator.tables import FirmwareRoom
from tests.leds import number, wait_for_picture
from tests.oled import shows

LOADING_AFTER_MS = SETTLE_MS + 15  # from letting go of a button


def expect(room, board, *pictures):
    for picture in pictures:
        wait_for_picture(room, board, picture)


@pytest.mark.parametrize("version", [1, 2])
def test_a_player_joins_from_play_alone_sees_its_standing_and_keeps_its_seat(version, stack):
    stack("2H AH 3C 9C 10S 8S")
    room = FirmwareRoom(seed=5)
    player = room.flash("player", version=version)
    expect(room, player, signs.NO_DEALER_ICON)
    room.press(player, "button_b")
    expect(room, player, signs.ALONE_ICON)
    dealer, other = room.add_dealer(oled=False), room.add_player()
    room.run_until(lambda: room.air.seat_of(player), 10_000)
    dealer.node.table.rounds_to_play = 1
    room.start_game(dealer, frames.BLACKJACK, 2)
    expect(room, player, number(20))
    other.tap("B")
    room.press(player, "button_b")
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.press(dealer, "button_b")
    for button in ("button_a", "button_b"):
        player.tap(button, 150)
    expect(
        room, player, signs.POINTS_ICON, *signs.number_pictures(100), signs.PLACE_ICON, number(1)
    )
    other.power_off()
    room.restart(dealer)
    room.run_until(room.air.present)
    assert [seat.seat for seat in room.air.present()] == [2]


def test_a_dealer_counts_rounds_asks_before_clearing_and_gives_seats_back():
    room = FirmwareRoom(seed=6)
    dealer = room.flash("dealer", BuildSettings(rounds=1))
    players = [room.add_player() for _ in range(4)]
    room.start_game(dealer, frames.BLACKJACK, 4)
    room.run(2600)
    seats = [room.air.seat_of(player).seat for player in players]
    players[0].power_off()
    switched_off = room.ms
    for player in players[1:]:
        player.tap("B")
    expect(room, dealer, signs.SEAT_ICON, number(seats[0]))
    room.wait_for_phase(frames.PHASE_DEALER)
    assert room.ms - switched_off < 20_000
    room.wait_for_phase(frames.PHASE_PODIUM)
    assert room.air.table.round == 1

    # The second tap begins while the lobby is being loaded.
    dealer.tap("button_b", 80)
    room.run_until(lambda: dealer.pin("B"))
    room.run(LOADING_AFTER_MS)
    assert room.air.phase == frames.PHASE_PODIUM
    dealer.tap("button_a", 80)
    room.run_until(lambda: room.air.table.game == frames.BULLS, 2000)
    room.run(500)
    assert (room.air.phase, room.air.table.game) == (frames.PHASE_LOBBY, frames.BULLS)

    room.hold_both(dealer)
    assert shows(dealer.oled, "A:clear")
    expect(room, dealer, signs.YOUR_GUESS_ICON)
    room.press(dealer, "button_b")
    assert all(seat.results for seat in room.air.seats.values())

    room.restart(dealer)
    room.run_until(lambda: len(room.air.present()) == 3)
    assert [room.air.seat_of(player).seat for player in players[1:]] == seats[1:]
    room.run_until(lambda: shows(dealer.oled, "Reset: scores lost"))


def test_the_lobby_stops_counting_a_board_that_is_off():
    room = FirmwareRoom(seed=7)
    dealer, players = room.flash("dealer"), [room.add_player() for _ in range(2)]
    room.run_until(lambda: shows(dealer.oled, "Players:2"), 10_000)
    players[0].power_off()
    room.run_until(lambda: shows(dealer.oled, "Players:1"), 20_000)
    assert len(room.air.present()) == 1
