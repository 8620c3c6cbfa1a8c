"""Blackjack, as the list of games has it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.signs import BLACKJACK_ICON
from dealer_node.game import Game, GameEntry
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from protocol.blocks import rules_body
from protocol.frames import BLACKJACK
from protocol.results import BLACKJACK_NAME

if TYPE_CHECKING:
    from dealer_node.table import Table

DEFAULT_RULES = rules_body(DEFAULT_BETS, DEFAULT_STICK_TOTAL)


def load_blackjack(table: Table) -> Game:
    from dealer_node.games.blackjack.scene import BlackjackGame

    return BlackjackGame(table)


def load_solo_blackjack(table: Table) -> Game:
    from dealer_node.games.blackjack.solo import SoloBlackjack

    return SoloBlackjack(table)


BLACKJACK_GAME = GameEntry(
    BLACKJACK,
    BLACKJACK_NAME,
    "BLACKJACK",
    BLACKJACK_ICON,
    load_blackjack,
    score_format="%+d",
    rules=DEFAULT_RULES,
    load_solo=load_solo_blackjack,
)
