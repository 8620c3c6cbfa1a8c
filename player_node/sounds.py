"""Short tunes for the V2's speaker."""

from protocol.frames import SIGN_LOST, SIGN_PICK, SIGN_TOTAL, SIGN_WON, SIGN_YOUR_GUESS


def tune_for(sign: int) -> list[str]:
    if sign in (SIGN_TOTAL, SIGN_YOUR_GUESS, SIGN_PICK):
        return ["a5:1"]
    if sign == SIGN_WON:
        return ["c5:1", "e", "g", "c6:2"]
    return ["e4:1", "c:2"] if sign == SIGN_LOST else []
