"""What the LEDs mean, in words: for the page's legend, and for screen readers."""

from collections.abc import Collection, Iterator

from bittable.games import GAMES, hosted_game
from boardkit import signs
from boardkit.leds import BRIGHT_LEVEL, DIM_LEVEL
from dealer_node.games import GAMES as DEALERS_GAMES
from gateway.view.commentary import game_title
from protocol.frames import SIGN_FULL, SIGN_SITTING_OUT


def spell(picture: int) -> str:
    """As `VirtualBoard.leds` would give it."""
    level = DIM_LEVEL if picture & signs.DIM else BRIGHT_LEVEL
    return ":".join(
        "".join(str(level * (picture >> 5 * x + y & 1)) for x in range(5)) for y in range(5)
    )


_LEGEND = {
    signs.YOUR_GUESS_ICON: "Your guess",
    signs.WAIT_ICON: "Wait",
    signs.WON_ICON: "You won",
    signs.LOST_ICON: "You lost",
    signs.REFUSED_ICON: "Not allowed",
    signs.PRESS_A_ICON: "Button A chooses",
    signs.PRESS_B_ICON: "Button B sends",
    signs.SENDING_ICON: "Sending",
    signs.NO_DEALER_ICON: "No dealer heard",
    signs.ICONS[SIGN_SITTING_OUT]: "Sitting out",
    signs.ALONE_ICON: "Playing alone",
    signs.POINTS_ICON: "Points next",
    signs.PLACE_ICON: "Place next",
    signs.PAUSED_ICON: "Paused",
    signs.TABLE_ICON: "Table number next",
    signs.SEAT_ICON: "Seat number next",
}
_ICONS = {game.name: game.icon for game in DEALERS_GAMES}


def _legend(games: Collection[str]) -> dict[int, str]:
    offered = [hosted_game(name) for name in _ICONS if name in games]
    unused = {sign for game in GAMES if game not in offered for sign in game.own_signs}
    return (
        {picture: text for game in offered for picture, text in game.legend.items()}
        | {picture: text for picture, text in _LEGEND.items() if picture not in unused}
        | {icon: game_title(name) for name, icon in _ICONS.items() if name in games}
    )


def legend(games: Collection[str]) -> list[dict[str, str]]:
    return [{"leds": spell(picture), "meaning": text} for picture, text in _legend(games).items()]


def _numbers() -> Iterator[tuple[int, str]]:
    """A number that takes two pictures is read a digit at a time."""
    for number in range(100):
        pictures = signs.number_pictures(number)
        yield from zip(pictures, str(number) if pictures[1:] else [str(number)], strict=True)


_MEANINGS = {
    spell(picture): meaning
    for picture, meaning in (
        (0, "dark"),
        (signs.ICONS[SIGN_FULL], "The table is full"),
        *_legend(_ICONS).items(),
        *((picture | dim, text) for picture, text in _numbers() for dim in (0, signs.DIM)),
        *(item for game in GAMES for item in game.meanings.items()),
    )
}


def meaning(leds: str) -> str:
    return _MEANINGS.get(leds, "a pattern")
