"""A Bulls and Cows player, tried against every secret."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Any

from bittable.strategy.skills import Skill, next_guess
from bittable.strategy.solver import SECRETS
from games.bulls import bulls_and_cows


def turns_taken(skill: Skill, secret: bytes, random: Random) -> int:
    history: list[tuple[bytes, int, int]] = []
    # Every first guess is as good. Keeping to one makes the solver's spread exact, not a sample.
    guess = SECRETS[0]
    while guess != secret:
        history.append((guess, *bulls_and_cows(secret, guess)))
        guess = next_guess(skill, history, random)
    return len(history) + 1


def spread_of_turns(skill: Skill, secrets: Iterable[bytes], seed: int) -> dict[str, Any]:
    random = Random(seed)
    spread = Counter(turns_taken(skill, secret, random) for secret in secrets)
    return {
        "skill": skill.value,
        "secrets": spread.total(),
        "average": sum(spread.elements()) / spread.total(),
        "most": max(spread),
        "turns": {turns: spread[turns] for turns in range(1, max(spread) + 1)},
    }
