"""The list of games that the host knows. Shared code reaches a game only through it."""

from bittable.games.blackjack import Blackjack
from bittable.games.bulls import Bulls
from bittable.games.game import HostedGame
from bittable.games.generic import Generic
from gateway.games import view_of

GAMES: tuple[HostedGame, ...] = (Blackjack(), Bulls(), Generic())

GAME_OF_BLOCK = {block: game for game in GAMES for block in game.view.blocks}
GAME_OF_WANT = {want: game for game in GAMES for want in game.wants}
_GAME_OF_VIEW = {game.view: game for game in GAMES}


def hosted_game(name: str | None) -> HostedGame:
    """Any name that has no entry of its own is a generic game's."""
    return _GAME_OF_VIEW[view_of(name)]
