"""A Bulls and Cows solver: it plays the guess whose answer is expected to tell it most."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import permutations
from math import log2

from games.bulls import CODE_DIGITS, CODE_LENGTH

History = Sequence[tuple[bytes, int, int]]  # guess, bulls, cows

SECRETS = [bytes(digits) for digits in permutations(CODE_DIGITS, CODE_LENGTH)]
BEST_AVERAGE_TURNS = 4.9319  # of perfect play, which takes an exhaustive search

_BULL = CODE_LENGTH + 1  # an answer is packed as _BULL * bulls + cows
_WIN = _BULL * CODE_LENGTH


def possible_secrets(history: History) -> list[bytes]:
    """The secrets that would have given every answer in `history`."""
    numbers: Sequence[int] = range(len(SECRETS))
    for guess, bulls, cows in history:
        answers, wanted = _answers(guess), _BULL * bulls + cows
        numbers = [number for number in numbers if answers[number] == wanted]
    return [SECRETS[number] for number in numbers]


def best_guess(history: History) -> bytes:
    """The next guess. Some secret must fit `history`."""
    if not history:
        return SECRETS[0]  # by symmetry, all first guesses are as good
    # Renaming the digits so that the first guess is 1234 lets all games share one search.
    first = history[0][0]
    digits = first + bytes(digit for digit in CODE_DIGITS if digit not in first)
    rename, restore = bytes.maketrans(digits, CODE_DIGITS), bytes.maketrans(CODE_DIGITS, digits)
    renamed = tuple((guess.translate(rename), bulls, cows) for guess, bulls, cows in history)
    return _search(renamed).translate(restore)


@lru_cache(maxsize=8192)
def _search(history: History) -> bytes:
    secrets = possible_secrets(history)
    table = b"".join(map(_answers, secrets))  # a row for each secret, a column for each guess
    columns = [table[guess :: len(SECRETS)] for guess in range(len(SECRETS))]
    # Guesses that split the secrets alike are weighed once, as the first of them.
    return SECRETS[columns.index(min(dict.fromkeys(columns), key=_doubt_left))]


def _doubt_left(answers: bytes) -> float:
    """Bits still unknown after a guess, summed over the secrets; a chance to win is a bonus."""
    sizes = sorted(Counter(answers).values())
    # Rounded, so that ties break alike whatever the last bit of a platform's logarithm.
    return round(sum(size * log2(size) for size in sizes) - 2 * (_WIN in answers), 6)


def _answers(code: bytes) -> bytes:
    """The packed answer between `code` and each secret, whichever of the two is the guess."""
    return sum(map(_digit_answers, range(CODE_LENGTH), code)).to_bytes(len(SECRETS))


@cache
def _digit_answers(place: int, digit: int) -> int:
    """One digit's share of `_answers`, as a long integer so that one addition does all secrets."""
    return int.from_bytes(_BULL if code[place] == digit else digit in code for code in SECRETS)
