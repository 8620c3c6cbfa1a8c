"""The list of games that a listener knows. Shared code reaches a game only through it."""

from gateway.games.blackjack import BlackjackView
from gateway.games.bulls import BullsView
from gateway.games.game import GameView
from gateway.games.generic import GenericView
from protocol.messages import TableMessage

GAMES: tuple[GameView, ...] = (BlackjackView(), BullsView())
"""Those with blocks of their own. Any other is generic, and gives its name on the air."""
GENERIC: GameView = GenericView()

NAMES = {game.number: game.name for game in GAMES}
VIEW_OF_BLOCK = {block: game for game in (*GAMES, GENERIC) for block in game.blocks}
_BY_NAME: dict[str | None, GameView] = {game.name: game for game in GAMES}


def name_in(table: TableMessage) -> str:
    """Empty for a game that this release does not know."""
    return table.name or NAMES.get(table.game, "")


def view_of(name: str | None) -> GameView:
    return _BY_NAME.get(name, GENERIC)
