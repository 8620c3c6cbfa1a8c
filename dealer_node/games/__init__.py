"""The list of games, in the lobby's order. Each is a folder beside this file."""

from boardkit.settings import ON_BOARD
from dealer_node.game import GameEntry
from dealer_node.games.blackjack import BLACKJACK_GAME
from dealer_node.games.bulls import BULLS_GAME
from dealer_node.games.quiz import QUIZ_GAME

GAMES = (
    BLACKJACK_GAME,
    BULLS_GAME,
    QUIZ_GAME,
)

if not ON_BOARD:
    from dealer_node.game_checks import check_games

    check_games(GAMES)


def game_numbered(number: int) -> GameEntry:
    for game in GAMES:
        if game.number == number:
            return game
    raise ValueError("no such game")
