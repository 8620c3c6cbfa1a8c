"""A card is a number from 0 to 51: 13 * suit + face."""

PACK = 52
FACES = 13  # ace, two ... ten, jack, queen, king
ACE = 0
JACK = 10

_FACE_LETTERS = "A23456789TJQK"
_SUIT_LETTERS = "HCDS"


def card_name(card: int) -> str:
    """Face and suit, as in 'AH' or '10S'."""
    return _FACE_LETTERS[card % FACES].replace("T", "10") + _SUIT_LETTERS[card // FACES]
