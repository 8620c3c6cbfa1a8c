from random import Random
from statistics import mean

import pytest

from bittable.cli.options import SkillName
from bittable.lab.bulls import turns_taken
from bittable.lab.terminal import bulls_text
from bittable.strategy.odds import odds_against
from bittable.strategy.skills import Skill, next_guess, should_twist
from bittable.strategy.solver import SECRETS, possible_secrets
from games.bulls import bulls_and_cows, is_valid_guess


@pytest.mark.slow
def test_the_solver_averages_at_most_5_05_turns_and_never_needs_more_than_7(lab):
    result = lab("bulls", "--json").json
    assert sum(result["turns"].values()) == result["secrets"] == 3024
    assert 4.9319 <= result["average"] <= 5.05
    assert result["most"] <= 7
    assert f"Average: {result['average']:.4f} turns" in "".join(bulls_text(result))


def test_the_best_bot_is_as_good_from_any_first_guess():
    random = Random(1)
    for secret in random.sample(SECRETS, 30):
        history = []
        while (guess := next_guess(Skill.best, history, random)) != secret:
            history.append((guess, *bulls_and_cows(secret, guess)))
            assert len(history) < 7


def test_the_possible_secrets_are_those_that_fit_every_answer():
    history = [(b"9517", 1, 1), (b"1234", 0, 2)]
    assert possible_secrets(history) == [
        secret
        for secret in SECRETS
        if all(bulls_and_cows(secret, guess) == (bulls, cows) for guess, bulls, cows in history)
    ]


def test_more_skill_takes_fewer_turns():
    random = Random(1)
    beginner, average, best = (
        mean(turns_taken(skill, secret, random) for secret in SECRETS[::7]) for skill in Skill
    )
    assert beginner > average > best


def test_more_skill_wins_more_at_blackjack():
    beginner, average, best = (
        mean(odds_against(17).first_card_values(lambda hand, s=skill: should_twist(s, hand, 17)))
        for skill in Skill
    )
    assert beginner < average < best


@pytest.mark.parametrize("skill", Skill)
def test_a_bot_still_guesses_when_no_secret_fits(skill):
    assert is_valid_guess(next_guess(skill, [(b"1234", 0, 0), (b"1234", 0, 4)], Random(1)))


def test_the_command_offers_every_skill():
    assert list(SkillName) == list(Skill)
