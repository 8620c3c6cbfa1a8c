from collections import Counter
from itertools import permutations, product, repeat

import pytest

from games.bulls import bulls_and_cows, is_valid_guess, new_secret

CODES = [bytes(digits) for digits in permutations(b"123456789", 4)]
SPLIT = {
    **{(0, 0): 120, (0, 1): 720, (0, 2): 840, (0, 3): 220, (0, 4): 9},
    **{(1, 0): 240, (1, 1): 480, (1, 2): 180, (1, 3): 8},
    **{(2, 0): 120, (2, 1): 60, (2, 2): 6, (3, 0): 20, (4, 0): 1},
}


@pytest.mark.slow
def test_every_guess_against_every_secret_scores_as_sets_of_bits_do():
    placed = [sum(1 << (9 * place + digit - 49) for place, digit in enumerate(c)) for c in CODES]
    held = [sum(1 << (digit - 49) for digit in code) for code in CODES]
    for guess, its_placed, its_held in zip(CODES, placed, held, strict=True):
        expected = [
            (bulls := (places & its_placed).bit_count(), (digits & its_held).bit_count() - bulls)
            for places, digits in zip(placed, held, strict=True)
        ]
        assert list(map(bulls_and_cows, CODES, repeat(guess))) == expected, guess


@pytest.mark.parametrize("guess", [b"1234", b"9517"])
def test_a_guess_splits_the_secrets_as_the_reference_says(guess):
    assert Counter(bulls_and_cows(secret, guess) for secret in CODES) == SPLIT


def test_the_valid_guesses_are_exactly_the_secrets():
    typed = (bytes(keys) for size in range(6) for keys in product(b"0123456789", repeat=size))
    assert list(filter(is_valid_guess, typed)) == CODES


@pytest.mark.parametrize("guess", [b"123A", b"123 ", b"\x01\x02\x03\x04", b"123\xff"])
def test_a_guess_with_anything_but_digits_is_refused(guess):
    assert not is_valid_guess(guess)


def test_every_secret_is_equally_likely():
    secrets = [
        new_secret(dict(zip((9, 8, 7, 6), numbers, strict=True)).__getitem__)
        for numbers in product(range(9), range(8), range(7), range(6))
    ]
    assert sorted(secrets) == CODES
