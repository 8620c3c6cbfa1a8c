"""Buttons A and B as gestures: a tap or a hold, of either or of both together."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boardkit.hardware import Board

BUTTON_A = 1
BUTTON_B = 2
BOTH_BUTTONS = BUTTON_A | BUTTON_B
HELD = 4  # added to a gesture that is reported while still down

SETTLE_MS = 25  # contacts bounce for up to 20 ms
DOUBLE_TAP_MS = 300  # a new Blackjack prompt takes no press this soon


class Buttons:
    def __init__(self, board: Board, both_ms: int) -> None:
        self.down_at = 0
        self._board = board
        self._both_ms = both_ms
        self.down = HELD  # in the gesture so far. What was down at power-on is not a press.
        self._released_at = 0

    def gesture(self, now: int, hold_ms: int) -> int:
        """One button counts when let go or after `hold_ms`, as the other may yet join it."""
        down = self._board.button_a.is_pressed() + 2 * self._board.button_b.is_pressed()
        gesture = self.down
        if down:
            self._released_at = 0
            if down & ~gesture:
                self.down |= down
                self.down_at = now
            elif down == gesture and now - self.down_at >= (
                self._both_ms if down == BOTH_BUTTONS else hold_ms
            ):
                self.down = down | HELD
                return down | HELD
        elif not self._released_at:  # timed from here, however long ago the last look was
            self._released_at = now + SETTLE_MS
        elif now >= self._released_at:
            self.down = 0
            if gesture < HELD:
                return gesture
        return 0
