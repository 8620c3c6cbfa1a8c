"""The dealer's buttons, which must not miss a tap while the dealer is busy loading a scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.buttons import BOTH_BUTTONS, HELD, Buttons

if TYPE_CHECKING:
    from boardkit.hardware import Board

BOTH_HOLD_MS = 2000
LONE_HOLD_MS = 500
MOST_UNSEEN_TAPS = 3


class DealerButtons:
    """The firmware counts presses in the background. Any that polling did not see was a tap."""

    def __init__(self, board: Board) -> None:
        self.down_at = 0
        self._polled = Buttons(board, BOTH_HOLD_MS)
        self._switches = (board.button_a, board.button_b)
        self._unseen = [0, 0]
        self._polled_at = 0
        for switch in self._switches:
            switch.get_presses()  # those of choosing the table

    def press(self, now: int) -> int:
        """BUTTON_A or BUTTON_B; BOTH_BUTTONS once they have been held; or 0."""
        polled, unseen = self._polled, self._unseen
        before = polled.down
        gesture = polled.gesture(now, LONE_HOLD_MS)
        self.down_at = polled.down_at
        for index in (0, 1):
            seen = (polled.down & ~before) >> index & 1
            switch = self._switches[index]
            presses = unseen[index] + switch.get_presses()
            if presses or seen:
                unseen[index] = min(max(presses - seen, 0), MOST_UNSEEN_TAPS)
                # One that has gone down since it was polled will be seen next time.
                if unseen[index] and not (gesture or polled.down or switch.is_pressed()):
                    unseen[index] -= 1
                    gesture = 1 << index
                    self.down_at = self._polled_at
        self._polled_at = now
        return 0 if gesture == BOTH_BUTTONS else gesture & ~HELD
