"""One-board Bulls and Cows: stands in for the dealer for one round."""

from collections.abc import Callable

from boardkit.settings import DIGITS
from games.bulls import CODE_LENGTH, bulls_and_cows, new_secret
from protocol.frames import (
    GUESS,
    SIGN_ANSWER,
    SIGN_LOST,
    SIGN_WON,
    WANT_GUESS,
    WANT_NOTHING,
    WANT_SHORT_GUESS,
)

SOLO_WANT = WANT_GUESS if DIGITS == CODE_LENGTH else WANT_SHORT_GUESS


class SoloBulls:
    def __init__(self, randrange: Callable[[int], int]) -> None:
        self._secret = new_secret(randrange, DIGITS)
        self._turns = 0

    def answer(self, kind: int, guess: bytes) -> tuple[int, int, int]:
        """The want, sign and value that a dealer would send."""
        if kind != GUESS:
            return WANT_NOTHING, SIGN_LOST, int(self._secret)
        self._turns += 1
        bulls, cows = bulls_and_cows(self._secret, guess)
        if bulls == DIGITS:
            return WANT_NOTHING, SIGN_WON, self._turns
        return SOLO_WANT, SIGN_ANSWER, 10 * bulls + cows
