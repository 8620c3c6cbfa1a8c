"""Which games a table offers, and the choice of one. It is in the heap only between games."""

from dealer_node.game import GameEntry
from dealer_node.games import GAMES
from dealer_node.table import Table


def games_named(names: tuple[str, ...]) -> list[GameEntry]:
    """In that order. With no names, all of them."""
    return [game for name in names for game in GAMES if game.name == name] or list(GAMES)


def choose_game(table: Table, game: GameEntry) -> None:
    table.game = game.number
    table.game_name = game.name
    table.score_of = game.score
    table.block = game.block
    table.link.announce()
