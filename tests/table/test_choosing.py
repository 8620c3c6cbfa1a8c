"""Choosing the table on the board."""

import pytest

from boardkit import signs
from tests.leds import number
from tests.table.scenario import Scenario


def choose(table, board, steps):
    board.reset()
    board.tap("button_a", 1000)
    table.room.run(1200)
    table.press(board, *["button_a"] * steps, "button_b")


def test_a_chosen_table_is_used_and_remembered():
    table = Scenario(1)
    (player,) = table.players
    for board in (table.dealer, player):
        choose(table, board, 16 + 11)
        board.reset()
        table.expect(board, signs.TABLE_ICON, number(12))
    table.expect(player, signs.SEAT_ICON)
    assert table.air.table.table == 12


def test_with_the_filesystem_full_a_cross_says_so_and_play_goes_on_at_the_chosen_table():
    table = Scenario(1)
    (player,) = table.players
    for board in (table.dealer, player):
        board.files.full = True
        choose(table, board, 2)
        table.expect(board, signs.REFUSED_ICON, 0, signs.REFUSED_ICON)
    table.start("blackjack")
    assert table.air.table.table == 3 and table.seat(player).play


@pytest.mark.parametrize("saved", [b"", b"\0", b"\x11"])
def test_a_damaged_saved_table_gives_way_to_the_built_in_one(saved):
    table = Scenario(1)
    (player,) = table.players
    player.files.contents["table"] = saved
    player.reset()
    table.expect(player, signs.TABLE_ICON, number(1), signs.SEAT_ICON)
