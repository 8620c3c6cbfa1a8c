"""A slip in a new game is named on the host."""

import pytest

from dealer_node.choosing import choose_game
from dealer_node.game import GameEntry
from dealer_node.game_checks import check_games
from dealer_node.games import GAMES
from dealer_node.generic_game import GenericGame
from protocol import frames
from tests.table.scenario import Scenario


@pytest.mark.parametrize(
    ("number", "name", "title", "why"),
    [
        (2, "dice", "DICE", "'bulls', number 2, already has"),
        (9, "bulls", "DICE", "'bulls', number 2, already has"),
        (16, "dice", "DICE", "from 3 to 15"),
        (9, "Dice", "DICE", "lower-case"),
        (9, "rollthedice", "DICE", "up to 7 more"),
        (9, "dice", "ROLL A DICE", "1 to 10 ASCII"),
        (9, "dice", "DÉ", "1 to 10 ASCII"),
    ],
)
def test_an_entry_that_cannot_work_is_refused(number, name, title, why):
    check_games([*GAMES, GameEntry(9, "dice", "ROLL A DIE", 0, None)])
    with pytest.raises(ValueError, match=why):
        check_games([*GAMES, GameEntry(number, name, title, 0, None)])


@pytest.mark.parametrize(
    ("options", "verdict", "why"),
    [
        *((options, (1, 1), "new_round must return 2 to 9") for options in (1, 12, None)),
        *((2, verdict, "judge must return") for verdict in (None, (1, 0.5), (1, 50_000), (5, 1))),
    ],
)
def test_a_scene_that_returns_nonsense_is_named(options, verdict, why):
    class Dice(GenericGame):
        def new_round(self):
            return options

        def judge(self, pick):
            return verdict

    table = Scenario(1)
    table.room.run(500)
    dealer = table.dealer.node.table
    choose_game(dealer, GameEntry(9, "dice", "DICE", 0, Dice))
    with pytest.raises(ValueError, match=f"dice: {why}"):
        Dice(dealer).move(dealer.link.seats[0], bytes(frames.MOVE_SIZE) + b"\1")
