"""Blackjack, as the list of games has it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.signs import BLACKJACK_ICON
from dealer_node.game import Game, GameEntry
from protocol.frames import BLACKJACK
from protocol.results import BLACKJACK_NAME

if TYPE_CHECKING:
    from dealer_node.table import Table
    from protocol.seat import Seat


def load_blackjack(table: Table) -> Game:
    from dealer_node.games.blackjack.scene import BlackjackGame

    return BlackjackGame(table)


def balance_of(seat: Seat) -> int | None:
    return seat.balance if seat.won or seat.lost else None


BLACKJACK_GAME = GameEntry(
    BLACKJACK, BLACKJACK_NAME, "BLACKJACK", BLACKJACK_ICON, load_blackjack, balance_of, "%+d"
)
