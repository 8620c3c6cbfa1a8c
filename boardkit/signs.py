"""Pictures for the 5x5 LEDs.

A picture is a number: 25 bits of LEDs, and above them one that makes it dim.
"""

from collections.abc import Sequence

from boardkit.artwork import led_pictures

DIM = 1 << 25

# In the order of the protocol's signs: wait, your guess, won, lost, refused, full, paused and
# sitting out.
ICONS = led_pictures("""
    ..... .###. ..... ..... #...# ##### ..... #####
    ..... #...# .#.#. .#.#. .#.#. #.... .#.#. ...#.
    #.#.# ..##. ..... ..... ..#.. ####. .#.#. ..#..
    ..... ..... #...# .###. .#.#. #.... .#.#. .#...
    ..... ..#.. .###. #...# #...# #.... ..... #####
""")
WAIT_ICON = ICONS[0]
YOUR_GUESS_ICON = ICONS[1]
WON_ICON = ICONS[2]
LOST_ICON = ICONS[3]
REFUSED_ICON = ICONS[4]
PAUSED_ICON = ICONS[6]

_OWN_ICONS = led_pictures("""
    #.#.# #...# .###. ..#.. ##### .#### ..#.. #...# ..... ##### .###.
    .###. #...# .#.#. .###. ..#.. #.... .###. ##### ....# #...# ####.
    ..#.. #...# ##### #.#.# ..#.. .###. ##### .###. ...#. #...# ####.
    ..#.. .#.#. ##.## ..#.. ..#.. ....# ..#.. .###. #.#.. ##### ####.
    ..#.. ..#.. ##### ..#.. ..#.. ####. .###. ..#.. .#... ..#.. ####.
""")
NO_DEALER_ICON = _OWN_ICONS[0]
WRONG_VERSION_ICON = _OWN_ICONS[1]
LOCKED_ICON = _OWN_ICONS[2]
SENDING_ICON = _OWN_ICONS[3]
TABLE_ICON = _OWN_ICONS[4]
SEAT_ICON = _OWN_ICONS[5]
BLACKJACK_ICON = _OWN_ICONS[6]
BULLS_ICON = _OWN_ICONS[7]
TICK_ICON = _OWN_ICONS[8]
SCREEN_ICON = _OWN_ICONS[9]
CARD_ICON = _OWN_ICONS[10]

ALONE_ICON, POINTS_ICON, PLACE_ICON, MINUS_ICON = led_pictures("""
    ..#.. ..#.. ..... .....
    ##### .#.#. ..#.. .....
    ..#.. #...# ###.. .###.
    .#.#. .#.#. ##### .....
    #...# ..#.. ##### .....
""")

ACE_ICON, PUSH_ICON, PRESS_A_ICON, PRESS_B_ICON = led_pictures("""
    ..#.. ..... ..#.. ..#..
    .#.#. ##### .#... ...#.
    #...# ..... ##### #####
    ##### ##### .#... ...#.
    #...# ..... ..#.. ..#..
""")

# At the left edge.
DIGIT_PICTURES = led_pictures("""
    ### .#. ### ### #.# ### ### ### ### ###
    #.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
    #.# .#. ### ### ### ### ### .#. ### ###
    #.# .#. #.. ..# ..# ..# #.# .#. #.# ..#
    ### ### ### ### ..# ### ### .#. ### ###
""")
_COLUMN = 5  # bits
_NARROW_ONE = 0b11111

_BULL, _COW = led_pictures("""
    ## #.
    ## .#
""")
_PEGS_AT = bytes((0, 3 * _COLUMN, 3, 3 * _COLUMN + 3))  # the corners


def number_pictures(number: int) -> list[int]:
    """Two digits share a picture only if one is a 1, since any other needs three LEDs to be read.

    Otherwise they come in turn, each further right than the last, so that 22 is not read as 2.
    """
    if number < 10:
        return [DIGIT_PICTURES[number] << _COLUMN]
    if number < 20:
        return [_NARROW_ONE | DIGIT_PICTURES[number - 10] << 2 * _COLUMN]
    if number < 100 and number % 10 == 1:
        return [DIGIT_PICTURES[number // 10] | _NARROW_ONE << 4 * _COLUMN]
    step = 2 if number < 100 else 1
    return [
        DIGIT_PICTURES[int(digit)] << index * step % 3 * _COLUMN
        for index, digit in enumerate(str(number))
    ]


def peg_picture(bulls: int, cows: int) -> int:
    """A full peg for each bull, and a half one for each cow; or else 0."""
    picture = 0
    for at in _PEGS_AT[: bulls + cows]:
        picture |= (_BULL if bulls > 0 else _COW) << at
        bulls -= 1
    return picture or DIGIT_PICTURES[0] << _COLUMN


def seat_pictures(seats: Sequence[int]) -> list[int]:
    """An S before each number."""
    pictures: list[int] = []
    for seat in seats:
        pictures += [SEAT_ICON] + number_pictures(seat)
    return pictures
