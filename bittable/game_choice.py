"""Which games a table offers."""

from collections.abc import Iterable

from dealer_node.choosing import games_named
from dealer_node.games import GAMES


def check_games(names: Iterable[str]) -> tuple[str, ...]:
    """Each once, in the order given. Raises ValueError for a name that is no game's."""
    chosen, known = tuple(dict.fromkeys(names)), [game.name for game in GAMES]
    for name in chosen:
        if name not in known:
            raise ValueError(f"there is no game called {name!r}: choose from {', '.join(known)}")
    return chosen


def parse_games(text: str | None) -> tuple[str, ...]:
    """As `--games` has them. None gives no names, which stands for every game."""
    if text is None:
        return ()
    if not (names := text.lower().replace(",", " ").split()):
        raise ValueError("name at least one game")
    return check_games(names)


def offered(names: tuple[str, ...]) -> list[str]:
    return [game.name for game in games_named(names)]
