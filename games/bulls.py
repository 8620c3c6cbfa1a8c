"""Bulls and Cows. A secret or a guess is four ASCII digits, as `bytes`."""

from collections.abc import Callable

CODE_LENGTH = 4
CODE_DIGITS = b"123456789"
_DIGITS = frozenset(CODE_DIGITS)


def new_secret(randrange: Callable[[int], int]) -> bytes:
    unused = list(CODE_DIGITS)
    return bytes([unused.pop(randrange(len(unused))) for _ in range(CODE_LENGTH)])


def is_valid_guess(guess: bytes) -> bool:
    return len(guess) == CODE_LENGTH == len(_DIGITS.intersection(guess))


def bulls_and_cows(secret: bytes, guess: bytes) -> tuple[int, int]:
    bulls = shared = 0
    for place in range(CODE_LENGTH):
        bulls += guess[place] == secret[place]
        shared += guess[place] in secret
    return bulls, shared - bulls
