"""A card whose every setting and picture differs from the built-in one."""

from random import Random

from bittable.kit.card.files import PICTURE_NAMES, empty_log, empty_standings

BETS = (999, 2, 3, 4, 5, 6, 7, 80, 90, 100, 110, 120, 0)
STICK_TOTAL = 15
CONFIG = b"999002003004005006007080090100110120000015"


def pixels(number):
    return bytes(Random(number).choices(b"01", k=484))


def pages(number, digits=None):
    """A picture as the screen takes it, worked out a pixel at a time."""
    digits = digits or pixels(number)
    columns = [sum((digits[22 * y + x] & 1) << y for y in range(22)) for x in range(22)]
    columns = [bits | 1 << 23 if number < 13 else bits << 2 | 1 for bits in columns]
    return bytes(bits >> shift & 255 for shift in (0, 8, 16) for bits in columns)


PICTURES = b"".join(pages(number) for number in range(17))


def original_files(folder="im01/"):
    """As for the original project: no log, and pictures whose first character is skipped."""
    files = {
        name: b"0" + b",".join(bytes([p]) for p in pixels(n))
        for n, name in enumerate(PICTURE_NAMES)
    }
    return {folder + name: data for name, data in (files | {"config.txt": CONFIG}).items()}


def sample_files(log_sectors=64):
    written = {"im01/hands.csv": empty_log(log_sectors), "im01/scores.dat": empty_standings()}
    return original_files() | written
