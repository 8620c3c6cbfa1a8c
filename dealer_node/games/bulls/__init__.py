"""Bulls and Cows, as the list of games has it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.signs import BULLS_ICON
from dealer_node.game import Game, GameEntry
from protocol.frames import BULLS
from protocol.results import BULLS_NAME

if TYPE_CHECKING:
    from dealer_node.table import Table


def load_bulls(table: Table) -> Game:
    from dealer_node.games.bulls.scene import BullsGame

    return BullsGame(table)


BULLS_GAME = GameEntry(BULLS, BULLS_NAME, "BULLS&COWS", BULLS_ICON, load_bulls, None, "%d won")
