"""What the LEDs mean, in words: for the page's legend, and for screen readers."""

from boardkit import signs
from boardkit.leds import BRIGHT_LEVEL, DIM_LEVEL
from dealer_node.games import GAMES
from gateway.view.commentary import game_title
from protocol.frames import SIGN_FULL, SIGN_SITTING_OUT
from protocol.results import BLACKJACK_NAME, BULLS_NAME


def spell(picture: int) -> str:
    """As `VirtualBoard.leds` would give it."""
    levels = [BRIGHT_LEVEL if x + (picture >> 25) < 5 else DIM_LEVEL for x in range(5)]
    return ":".join(
        "".join(str(levels[x] * (picture >> 5 * x + y & 1)) for x in range(5)) for y in range(5)
    )


_LEGEND = {
    signs.digit_pair(17): "Your total: 17",
    signs.digit_pair(12) | signs.DIM_RIGHT: "1 bull, 2 cows",
    signs.YOUR_GUESS_ICON: "Your guess",
    signs.WAIT_ICON: "Wait",
    signs.WON_ICON: "You won",
    signs.LOST_ICON: "You lost",
    signs.REFUSED_ICON: "Not allowed",
    signs.SENDING_ICON: "Sending",
    signs.NO_DEALER_ICON: "No dealer heard",
    signs.ICONS[SIGN_SITTING_OUT]: "Sitting out",
    signs.ALONE_ICON: "Playing alone",
    signs.POINTS_ICON: "Points next",
    signs.PLACE_ICON: "Place next",
    signs.PAUSED_ICON: "Paused",
    signs.TABLE_ICON: "Table number next",
    signs.SEAT_ICON: "Seat number next",
} | {game.icon: game_title(game.name) for game in GAMES}
_ONLY_IN = {
    signs.digit_pair(17): BLACKJACK_NAME,
    signs.ICONS[SIGN_SITTING_OUT]: BLACKJACK_NAME,
    signs.digit_pair(12) | signs.DIM_RIGHT: BULLS_NAME,
} | {game.icon: game.name for game in GAMES}


def legend(games: list[str]) -> list[dict[str, str]]:
    return [
        {"leds": spell(picture), "meaning": meaning}
        for picture, meaning in _LEGEND.items()
        if _ONLY_IN.get(picture) in (None, *games)
    ]


_MEANINGS = {
    spell(picture): meaning
    for picture, meaning in (
        (0, "dark"),
        (signs.ICONS[SIGN_FULL], "The table is full"),
        *_LEGEND.items(),
        *(
            (signs.number_pictures(n)[0] | dim, str(n))
            for n in range(100)
            for dim in (0, signs.DIM)
        ),
        *(
            (signs.digit_pair(10 * bulls + cows) | signs.DIM_RIGHT, f"bulls {bulls}, cows {cows}")
            for bulls in range(5)
            for cows in range(5 - bulls)
        ),
    )
}


def meaning(leds: str) -> str:
    return _MEANINGS.get(leds, "a pattern")
