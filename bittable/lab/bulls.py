"""Bulls and Cows players, tried against every secret."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from operator import itemgetter, sub
from random import Random

from bittable.lab.tournament import Tournament, Trials, tally_of
from bittable.strategy.files import StrategyFile
from bittable.strategy.program import Program
from bittable.strategy.skills import GIVE_UP_AFTER, Skill, next_guess
from bittable.strategy.solver import SECRETS
from games.bulls import bulls_and_cows
from gateway.words import Json

_UNSOLVED = GIVE_UP_AFTER + 1  # turns


def some_secrets(count: int, seed: int) -> list[bytes]:
    return sorted(Random(f"secrets {seed}").sample(SECRETS, count))


def turns_taken(skill: Skill, secret: bytes, random: Random) -> int:
    history: list[tuple[bytes, int, int]] = []
    # Every first guess is as good. Keeping to one makes the solver's spread exact, not a sample.
    guess = SECRETS[0]
    while guess != secret:
        history.append((guess, *bulls_and_cows(secret, guess)))
        guess = next_guess(skill, history, random)
    return len(history) + 1


def spread_of_turns(skill: Skill, secrets: Iterable[bytes], seed: int) -> Json:
    random = Random(seed)
    spread = Counter(turns_taken(skill, secret, random) for secret in secrets)
    return {"skill": skill.value} | _figures(spread)


def bulls_tournament(tournament: Tournament, secrets: list[bytes]) -> Json:
    turns = tournament.run(Trials("guess", partial(_turns, secrets), len(secrets), "--secrets"))
    figures = {}
    for file, taken in turns.items():
        spread = Counter(taken)
        extra = {"interval": tally_of(spread).interval, "unsolved": spread[_UNSOLVED]}
        figures[file] = _figures(spread) | extra

    def differences(one: StrategyFile, other: StrategyFile) -> dict[int, int]:
        return Counter(map(sub, turns[other], turns[one]))

    return {"skill": None} | tournament.result(figures, itemgetter("average"), differences)


def _turns(secrets: list[bytes], program: Program) -> Iterator[int]:
    for secret in secrets:
        history: list[tuple[bytes, int, int]] = []
        while len(history) < GIVE_UP_AFTER and (guess := program.guess(history)) != secret:
            history.append((guess, *bulls_and_cows(secret, guess)))
        yield len(history) + 1


def _figures(spread: Counter[int]) -> Json:
    return {
        "secrets": spread.total(),
        "average": sum(spread.elements()) / spread.total(),
        "most": max(spread),
        "turns": {turns: spread[turns] for turns in range(1, max(spread) + 1)},
    }
