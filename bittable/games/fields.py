"""Checks the fields of a payload, which anyone on the broker may have sent."""

from collections.abc import Collection
from typing import Any

MOST_16_BIT = 1 << 16  # no round, timer or bet is more


class Junk(ValueError):
    """Not what docs/mqtt.md describes."""


def number_in(value: Any, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise Junk
    return value


def optional_number(value: Any, low: int, high: int) -> int | None:
    return None if value is None else number_in(value, low, high)


def list_of(value: Any, longest: int) -> list[Any]:
    if type(value) is not list or len(value) > longest:
        raise Junk
    return value


def word_in(value: Any, known: Collection[str]) -> str | None:
    return value if type(value) is str and value in known else None
