"""The micro:bit V1 as a player and as the bridge."""

from bittable.build.settings import BuildSettings
from boardkit import signs
from games.cards import card_name
from gateway.bridge.lines import FrameLine, LineReader
from gateway.view.table import TableView
from protocol import frames
from tests.emulator.mixed_table import MixedTable
from tests.emulator.tables import FirmwareRoom
from tests.leds import number, wait_for_picture


def test_a_mixed_table_plays_both_games_at_20_percent_loss():
    table = MixedTable(seed=1)
    room = table.room
    table.start(frames.BULLS)
    races = table.finish_round()
    assert [race.state for race in races] == [frames.STATE_SOLVED] * 2
    wait_for_picture(room, table.v1, number(races[0].turns))

    table.start(frames.BLACKJACK)
    hands = table.finish_round()
    assert all(hand.state != frames.STATE_TIMED_OUT for hand in hands)
    wait_for_picture(room, table.v1, signs.WON_ICON if hands[0].player_won else signs.LOST_ICON)
    room.run(1200)  # for the result to be repeated, if the bridge lost it

    view = TableView(1)
    lines = [line for line in LineReader().feed(table.bridge.read()) if isinstance(line, FrameLine)]
    events = [
        event for line in lines for event in view.receive_frame(line.frame, line.bridge_us // 1000)
    ]
    seat = room.air.seat_of(table.v1).seat
    race, hand = (e for e in events if e["type"] == "result" and e["seat"] == seat)
    assert (
        hand["player"] == list(map(card_name, hands[0].player))
        and race["secret"] == races[0].secret
    )
    assert min(table.v1.heap(), table.bridge.heap()) >= 1024


def test_a_v1_plays_at_a_locked_table_by_buttons_and_rejoins_after_a_reset():
    room, locked = FirmwareRoom(seed=2), BuildSettings(key=bytes(range(16)))
    dealer, player = room.add_dealer(oled=False, key=locked.key), room.flash("player", locked, 1)
    room.start_game(dealer, frames.BLACKJACK, players=1)
    room.run(1000)
    before = room.air.seat_of(player)
    player.reset()
    wait_for_picture(room, player, signs.SEAT_ICON)
    room.press(player, "button_a")
    room.run(500)
    after = room.air.seat_of(player)
    cards = after.result.player if after.result else after.play.cards
    assert after.seat == before.seat and cards[:-1] == before.play.cards
    assert player.heap() >= 1024


def test_a_v1_chooses_and_keeps_its_table_and_plays_alone():
    room = FirmwareRoom()
    player = room.flash("player", version=1)
    player.tap("button_a", 500)
    room.run(1200)
    room.press(player, "button_a", "button_a", "button_b")
    player.reset()
    wait_for_picture(room, player, number(3))
    wait_for_picture(room, player, signs.NO_DEALER_ICON)
    room.press(player, "D")
    wait_for_picture(room, player, signs.ALONE_ICON)
    room.hold_both(player, 1000)
    wait_for_picture(room, player, signs.LOST_ICON)
