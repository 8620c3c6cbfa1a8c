"""A player's own cards, as pictures."""

from boardkit.artwork import led_pictures
from boardkit.signs import ACE_ICON, number_pictures
from games.blackjack import is_soft
from games.cards import ACE, FACES, JACK
from protocol.frames import BLACKJACK, BLOCK_HEAD_SIZE, SEAT_SIZE

_PICTURE_CARDS = led_pictures("""
    ##### .##.. #..#.
    ...#. #..#. #.#..
    ...#. #..#. ##...
    #..#. .###. #.#..
    .##.. ....# #..#.
""")
(PLUS_ICON,) = led_pictures("""
    .....
    ..#..
    .###.
    ..#..
    .....
""")


def play_block(frame: bytes) -> bytes:
    """Of a SEAT frame. Empty if it has none."""
    at = SEAT_SIZE + 1 + frame[SEAT_SIZE] if len(frame) > SEAT_SIZE else SEAT_SIZE
    return frame[at : at + 1 + frame[at]] if len(frame) > at + 1 and frame[at] else b""


def hand_in(frame: bytes) -> bytes:
    """Empty unless the seat is in a hand of Blackjack."""
    block = play_block(frame)
    return block[BLOCK_HEAD_SIZE:] if block and block[1] >> 4 == BLACKJACK else b""


def total_pictures(total: int, hand: bytes) -> list[int]:
    """A soft total takes turns with an A."""
    pictures = number_pictures(total)
    return pictures * (2 // len(pictures)) + [ACE_ICON] if is_soft(hand) else pictures


def card_pictures(hand: bytes) -> list[int]:
    """With a plus between them, so that a pair is seen as two."""
    pictures: list[int] = []
    for card in hand:
        face = card % FACES
        if face >= JACK:
            pictures.append(_PICTURE_CARDS[face - JACK])
        else:
            pictures += [ACE_ICON] if face == ACE else number_pictures(face + 1)
        pictures.append(PLUS_ICON)
    return pictures[:-1]
