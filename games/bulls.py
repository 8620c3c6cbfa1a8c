"""Bulls and Cows. A secret or a guess is ASCII digits, as `bytes`."""

from collections.abc import Callable

CODE_LENGTH = 4
SHORT_CODE_LENGTH = 3  # for small children
CODE_DIGITS = b"123456789"
_DIGITS = frozenset(CODE_DIGITS)


def new_secret(randrange: Callable[[int], int], length: int = CODE_LENGTH) -> bytes:
    unused = list(CODE_DIGITS)
    return bytes([unused.pop(randrange(len(unused))) for _ in range(length)])


def is_valid_guess(guess: bytes, length: int = CODE_LENGTH) -> bool:
    return len(guess) == length == len(_DIGITS.intersection(guess))


def bulls_and_cows(secret: bytes, guess: bytes) -> tuple[int, int]:
    bulls = shared = 0
    for place in range(len(secret)):  # `zip` would have a board allocate at each turn
        digit = guess[place]
        bulls += digit == secret[place]
        shared += digit in secret
    return bulls, shared - bulls
