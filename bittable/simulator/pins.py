"""The edge connector's pins, as the nRF52833 numbers them: 32 * port + bit.

A set of pins, or of their levels, is a bit mask of those numbers.
"""

PINS = {
    "P0": 2, "P1": 3, "P2": 4, "P3": 31, "P4": 28, "P5": 14, "P6": 37, "P7": 11, "P8": 10,
    "P9": 9, "P10": 30, "P11": 23, "P12": 12, "P13": 17, "P14": 1, "P15": 13, "P16": 34,
    "P19": 26, "P20": 32, "A": 14, "B": 23, "LOGO": 36,
}  # fmt: skip


def mask(*pins: int) -> int:
    return sum(1 << pin for pin in set(pins))
