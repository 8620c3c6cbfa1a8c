"""Reads the bets and pictures that `bittable card` is asked for."""

from collections.abc import Sequence
from pathlib import Path

from bittable.kit.card.files import PICTURE_NAMES
from games.cards import FACES, card_name
from games.config import MOST_BET

_FACES = {card_name(face)[:-1].lower(): face for face in range(FACES)}
_FACES |= {"ace": 0, "jack": 10, "queen": 11, "king": 12}
_SUITS = ("hearts", "clubs", "diamonds", "spades")
_PICTURES = _FACES | {suit: FACES + number for number, suit in enumerate(_SUITS)}


def parse_bets(options: Sequence[str]) -> dict[int, int]:
    """By face, from options such as 'all=10' and 'A=100,K=50'. Later ones win."""
    bets: dict[int, int] = {}
    for item in (item for option in options for item in option.split(",")):
        name, _, points = (part.strip().lower() for part in item.partition("="))
        if name != "all" and name not in _FACES:
            raise ValueError(f"{item!r} must start with A, 2 to 10, J, Q, K or all, as in A=100")
        if not points.isdecimal() or int(points) > MOST_BET:
            raise ValueError(f"{item!r} must give a whole number from 0 to {MOST_BET}, as in A=100")
        bets |= dict.fromkeys(range(FACES) if name == "all" else [_FACES[name]], int(points))
    return bets


def parse_pictures(options: Sequence[str]) -> dict[str, Path]:
    """By file name on the card, from options such as 'king=crown.png'."""
    pictures = {}
    for option in options:
        name, _, path = option.partition("=")
        if name.lower() not in _PICTURES or not path:
            names = ", ".join(("A", "2 to 10", "J", "Q", "K", *_SUITS))
            raise ValueError(f"{option!r} must be like king=crown.png, for one of {names}")
        pictures[PICTURE_NAMES[_PICTURES[name.lower()]]] = Path(path).expanduser()
    return pictures
