"""Which edge pins a keypad or a card's select line may use, and why not the others."""

import re
from collections.abc import Mapping, Sequence

_ALWAYS_BUSY = {
    **dict.fromkeys((3, 4, 6, 7, 10), "drives the LED display"),
    5: "is button A",
    11: "is button B",
    12: "is reserved for accessibility",
    **dict.fromkeys((17, 18), "is a 3 V supply"),
    **dict.fromkeys((19, 20), "is the I2C bus"),
}
BUSY_ON_PLAYER = _ALWAYS_BUSY | {9: "drives the LED display on a micro:bit V1"}
BUSY_ON_DEALER = _ALWAYS_BUSY | dict.fromkeys((13, 14, 15), "is the card's SPI bus")
_PINS = range(21)


def parse_pins(text: str) -> tuple[str, ...]:
    """From "0,1,2", "P0 P1 P2" or the like to the firmware's names."""
    words = text.replace(",", " ").split()
    found = [re.fullmatch(r"(?:p|pin)?([0-9]{1,2})", word, re.IGNORECASE) for word in words]
    if not words or not all(found):
        raise ValueError(f"{text!r} is not a list of pins such as P0,P1,P2")
    return tuple(f"pin{int(pin[1])}" for pin in found if pin)


def label(pin: str) -> str:
    """As printed on a breakout board."""
    return pin.replace("pin", "P")


def check_pins(use: str, pins: Sequence[str], busy: Mapping[int, str]) -> None:
    free = ", ".join(f"P{number}" for number in _PINS if number not in busy)
    for pin in pins:
        number = int(pin.removeprefix("pin"))
        if number in busy or number not in _PINS:
            why = busy.get(number, "does not exist")
            raise ValueError(f"{use} cannot use {label(pin)}, which {why}; choose from {free}")
        if pins.count(pin) > 1:
            raise ValueError(f"{use} uses {label(pin)} twice")
