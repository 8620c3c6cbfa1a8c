"""A guess or a pick being entered, by keypad or by the two buttons."""

from boardkit.buttons import BUTTON_A, BUTTON_B, HELD
from boardkit.signs import DIGIT_PICTURES, DIM
from games.bulls import CODE_LENGTH

KEY_0 = ord("0")
KEY_9 = ord("9")
KEY_DELETE = ord("C")
KEY_ENTER = ord("D")

ENTRY_REFUSED = 0
ENTRY_CHANGED = 1
ENTRY_COMPLETE = 2


class Entry:
    def __init__(self) -> None:
        self.length = CODE_LENGTH
        self.restart()

    def restart(self) -> None:
        self.digits = b""
        self.offer = 0  # the digit that A has stepped to, and that B would accept

    def take(self, key: int) -> int:
        offer, self.offer = self.offer, 0
        accepting = key & ~HELD == BUTTON_B
        if key == BUTTON_A:
            while not self._is_usable(offer) or not self.offer:
                offer = self.offer = offer + 1 if KEY_0 < offer < KEY_9 else KEY_0 + 1
        elif key in (KEY_DELETE, BUTTON_A | HELD):
            self.digits = self.digits[:-1]
        else:
            if accepting:
                key = offer
            taken = self._is_usable(key) and len(self.digits) < self.length
            if taken:
                self.digits += bytes((key,))
            if (accepting or key == KEY_ENTER) and len(self.digits) == self.length:
                return ENTRY_COMPLETE
            return ENTRY_CHANGED if taken else ENTRY_REFUSED
        return ENTRY_CHANGED

    def take_pick(self, key: int, most: int) -> int:
        """One digit from 1 to `most`, which needs no entering."""
        if key & ~HELD == BUTTON_A:
            self.offer = self.offer + 1 if KEY_0 < self.offer < KEY_0 + most else KEY_0 + 1
            return ENTRY_CHANGED
        if key & ~HELD == BUTTON_B:
            key = self.offer
        if not KEY_0 < key <= KEY_0 + most:
            return ENTRY_REFUSED
        self.digits = bytes((key - KEY_0,))
        return ENTRY_COMPLETE

    def _is_usable(self, key: int) -> bool:
        return KEY_0 < key <= KEY_9 and bytes((key,)) not in self.digits

    def picture(self) -> int:
        """The latest digit, dim until accepted, and a dot at the right for each accepted."""
        dots = (1 << len(self.digits)) - 1 << 20
        if self.offer:
            return DIGIT_PICTURES[self.offer - KEY_0] | dots | DIM
        return dots and DIGIT_PICTURES[self.digits[-1] - KEY_0] | dots
