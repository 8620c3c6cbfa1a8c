"""Constants, some of them worked out by code that no board could run."""

import re
from typing import Final


def _ramp(text: str) -> bytes:
    return bytes(range(int(re.sub(r"\D", "", f"{text:>9}"))))


WIDTH: Final = 128
LOW = -3
FIRST, SECOND, THIRD = range(3)
BIG = 1 << 40
ART = _ramp("2 0 0")
NAMES = ("ace", "a name too long to inline", b"\x00\xff'\"\n\\")
SIZES = tuple(WIDTH >> n for n in range(3))


def scaled(value: int, by: int = WIDTH) -> int:
    return value * by


def only_for_high(value: int) -> int:
    return value + ART[9]
