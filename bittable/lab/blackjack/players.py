"""The built-in Blackjack strategies."""

from collections.abc import Callable
from typing import NamedTuple

from bittable.lab.blackjack.house import House
from bittable.strategy.odds import odds_against
from games.blackjack import total


class BuiltIn(NamedTuple):
    description: str
    twists: Callable[[bytes], bool]


def built_in(stick_at: int | None, house: House) -> BuiltIn:
    """Stick at a total, or with None, play best."""
    if stick_at is None:
        return BuiltIn("best play", odds_against(house.stick_total, house.rules).should_twist)
    return BuiltIn(f"stick at {stick_at}", lambda hand: total(hand) < stick_at)
