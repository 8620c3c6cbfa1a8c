"""Reads a card picture: 22 rows of 22 digits, where 1 is lit."""

from games.cards import FACES
from games.config import FILLER, unexpected

PICTURE_SIDE = 22
PICTURE_SIZE = 3 * PICTURE_SIDE  # three OLED pages
PICTURE_STEMS = tuple(["face%d" % n for n in range(FACES)] + ["suit%d" % n for n in range(4)])

_PIXELS = PICTURE_SIDE * PICTURE_SIDE
_LOW_BITS = b"\1" * PICTURE_SIZE  # all that tells '1' from '0'
_BORDER = b"1" * PICTURE_SIDE
_GAP = b"0" * PICTURE_SIDE


def picture_digits(data: bytes) -> bytes:
    """The 484 digits, or a ValueError short enough for the screen."""
    data = data.replace(b"\0", b"").replace(b"\r", b"\n")
    # A board takes 50 ms to look at every byte, so each kind of filler goes all at once.
    while True:
        strays = data.strip(b"01\n")
        if not strays:
            break
        if strays[0] in FILLER:
            data = data.replace(strays[:1], b"")
        elif data.count(strays[:1]) == 1 and data.startswith(strays[:1]):
            data = data[1:]  # a first character of any kind; see below
        else:
            raise unexpected(strays[0])
    lines = data.split(b"\n") if data.count(b"\n") < 5 * PICTURE_SIDE else []  # for the heap
    widths = [len(line) for line in lines if line]
    digits = data.replace(b"\n", b"")
    lead = len(digits) - _PIXELS  # the original program skips its files' first character
    if lead not in (0, 1):
        raise ValueError("%d pixels, not 484" % len(digits))
    if PICTURE_SIDE <= len(widths) <= PICTURE_SIDE + lead:
        for width in widths[1:]:
            if width != PICTURE_SIDE:
                raise ValueError("a row of %d, not 22" % width)
    return digits[lead:]


def picture_top(number: int) -> int:
    """A suit lies under the card's top border and a gap; a face lies over its bottom border."""
    return 0 if number < FACES else 2


def picture_pages(digits: bytes, number: int) -> bytes:
    """Picture `number` as the screen takes it, with its share of the card's border."""
    # One long integer holds all three pages, so that three whole rows are placed at once.
    rows = _BORDER + _GAP + digits if picture_top(number) else digits + _GAP + _BORDER
    low_bits = int.from_bytes(_LOW_BITS, "little")
    pages = 0
    for bit in range(8):
        at = bit * PICTURE_SIDE
        row_of_each_page = b""
        while at < len(rows):
            row_of_each_page += rows[at : at + PICTURE_SIDE]
            at += 8 * PICTURE_SIDE
        pages |= (int.from_bytes(row_of_each_page, "little") & low_bits) << bit
    return pages.to_bytes(PICTURE_SIZE, "little")
