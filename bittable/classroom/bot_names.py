"""The name of a strategy's seat, which says when the strategy is not the one that plays."""

from bittable.games import GAMES, hosted_game
from bittable.sheets.class_list.entries import MAX_NAME
from bittable.strategy.skills import Strategy

FUNCTION_OF_GAME = {game.view.name: game.function for game in GAMES if game.function}
# A mark comes first, because a page cuts off the end of a long name.
_STOPPED = "(stopped) "
_HELPED = "(helped) "
_LONGEST = MAX_NAME - len(_STOPPED) - 3  # with room for a number, if two are still alike


def bot_name(strategy: Strategy) -> str:
    """Files' names often differ only at the end, so a long one loses its middle."""
    name, half = strategy.name, _LONGEST // 2
    return name if len(name) <= _LONGEST else f"{name[:half]}…{name[-half:]}"


def prefix_of(strategy: Strategy, game: str | None) -> str:
    function = hosted_game(game).function
    if function and function not in strategy.functions:
        return _HELPED
    return _STOPPED if strategy.mistake else ""
