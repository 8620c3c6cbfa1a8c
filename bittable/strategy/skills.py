"""How well a bot plays: by a built-in skill, or by a strategy."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import permutations
from random import Random
from typing import TYPE_CHECKING, Protocol

from bittable.strategy.odds import odds_against
from bittable.strategy.solver import SECRETS, History, best_guess, possible_secrets
from games.blackjack import total
from games.bulls import CODE_DIGITS, SHORT_CODE_LENGTH, bulls_and_cows

if TYPE_CHECKING:
    from concurrent.futures import Future


class Skill(StrEnum):
    beginner = "beginner"
    average = "average"
    best = "best"


class Strategy(Protocol):
    """Somebody's own `twist` and `guess`. After a mistake, every answer is None."""

    name: str
    functions: set[str]
    mistake: str

    def twists(
        self, bets: Sequence[int], stick_total: int, hand: bytes
    ) -> "Future[bool | None]": ...

    def guess(self, history: History) -> "Future[bytes | None]": ...


GIVE_UP_AFTER = 20  # guesses at one secret, by a strategy from a file

_STICKS_AT = {Skill.beginner: 19, Skill.average: 16}
_BEGINNER_MEMORY = 3  # answers


def should_twist(skill: Skill, hand: bytes, stick_total: int, house: int = 0) -> bool:
    if skill == Skill.best:
        return odds_against(stick_total, house).should_twist(hand)
    return total(hand) < _STICKS_AT[skill]


def next_guess(skill: Skill, history: History, random: Random) -> bytes:
    """A valid guess, even when no secret fits `history`."""
    fitting = possible_secrets(_remembered(skill, history))
    if skill == Skill.best and history and fitting:
        return best_guess(history)
    tried = {guess for guess, _, _ in history}
    return random.choice([secret for secret in fitting if secret not in tried] or SECRETS)


def next_short_guess(skill: Skill, history: History, random: Random) -> bytes:
    """Of three digits: any that fits the answers which it remembers."""
    secrets = [bytes(digits) for digits in permutations(CODE_DIGITS, SHORT_CODE_LENGTH)]
    fitting = secrets
    for guess, *answer in _remembered(skill, history):
        fitting = [secret for secret in fitting if [*bulls_and_cows(secret, guess)] == answer]
    return random.choice(fitting or secrets)


def _remembered(skill: Skill, history: History) -> History:
    return history[-_BEGINNER_MEMORY:] if skill == Skill.beginner else history
