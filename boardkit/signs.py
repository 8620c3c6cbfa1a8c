"""Pictures for the 5x5 LEDs.

A picture is a number: 25 bits of LEDs, and above them how many columns at the right are dim.
"""

from boardkit.artwork import led_pictures

DIM = 5 << 25
DIM_RIGHT = 2 << 25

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
    #.#.# #...# .###. ..#.. ##### .#... ..#.. #...# ..... ##### .###.
    .###. #...# .#.#. .###. ..#.. .#... .###. ##### ....# #...# ####.
    ..#.. #...# ##### #.#.# ..#.. .#### ##### .###. ...#. #...# ####.
    ..#.. .#.#. ##.## ..#.. ..#.. .#..# ..#.. .###. #.#.. ##### ####.
    ..#.. ..#.. ##### ..#.. ..#.. .#..# .###. ..#.. .#... ..#.. ####.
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

# Each digit twice: three LEDs wide to stand alone, and two wide so that a pair fits.
DIGIT_PICTURES = led_pictures("""
    ##### .#..# ##### ##### #.##. ##### ####. ##### ##### #####
    #.### ##..# ..#.# ..#.# #.##. #..#. #..#. ..#.# #.### #.###
    #.### .#..# ##### ##### ##### ##### ##### .#..# ###.. #####
    #.### .#..# #..#. ..#.# ..#.# ..#.# #.### .#..# #.### ..#.#
    ##### ###.# ##### ##### ..#.# ##### ##### .#..# ##### ###.#
""")
_WIDE_BITS = 15
_WIDE_MASK = (1 << _WIDE_BITS) - 1


def wide_digit(digit: int) -> int:
    """At the left edge."""
    return DIGIT_PICTURES[digit] & _WIDE_MASK


def digit_pair(number: int) -> int:
    return DIGIT_PICTURES[number // 10] >> _WIDE_BITS | DIGIT_PICTURES[number % 10] & ~_WIDE_MASK


def number_pictures(number: int) -> list[int]:
    """One picture up to 99; beyond that, one for each digit."""
    if 9 < number < 100:
        return [digit_pair(number)]
    return [wide_digit(int(digit)) << 5 for digit in str(number)]


def points_pictures(points: int) -> list[int]:
    """Beyond 99 each digit stands further right than the last, so that 100 is not read as 10."""
    size = abs(points)
    pictures = number_pictures(size)
    if size > 99:
        pictures = [picture >> 5 << 5 * (index % 3) for index, picture in enumerate(pictures)]
    return [MINUS_ICON] + pictures if points < 0 else pictures


def seat_pictures(seats: list[int]) -> list[int]:
    """A chair before each number."""
    pictures: list[int] = []
    for seat in seats:
        pictures += [SEAT_ICON] + number_pictures(seat)
    return pictures
