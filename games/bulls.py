"""Bulls and Cows. A secret or a guess is four ASCII digits, as `bytes`."""

from collections.abc import Callable

CODE_LENGTH = 4
CODE_DIGITS = b"123456789"


def new_secret(randrange: Callable[[int], int]) -> bytes:
    unused = list(CODE_DIGITS)
    return bytes([unused.pop(randrange(len(unused))) for _ in range(CODE_LENGTH)])


def is_valid_guess(guess: bytes) -> bool:
    unused = list(CODE_DIGITS)
    for digit in guess:
        if digit not in unused:
            return False
        unused.remove(digit)
    return len(guess) == CODE_LENGTH


def bulls_and_cows(secret: bytes, guess: bytes) -> tuple[int, int]:
    bulls = cows = 0
    digits = list(secret)
    for place in range(CODE_LENGTH):
        if guess[place] == digits[place]:
            bulls += 1
        elif guess[place] in digits:
            cows += 1
    return bulls, cows
