"""Buttons A and B as gestures: a tap, a hold, or both held together."""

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
        self._gesture = HELD  # what was down at power-on is not a press
        self._released_at = SETTLE_MS

    def gesture(self, now: int, hold_ms: int) -> int:
        """One button counts when let go or after `hold_ms`, as the other may yet join it."""
        down = self._board.button_a.is_pressed() + 2 * self._board.button_b.is_pressed()
        gesture = self._gesture
        if down:
            self._released_at = now + SETTLE_MS
            if down & ~gesture:
                self._gesture |= down
                self.down_at = now
            elif down == gesture and now - self.down_at >= (
                self._both_ms if down == BOTH_BUTTONS else hold_ms
            ):
                self._gesture = down | HELD
                return down | HELD
        elif now >= self._released_at:
            self._gesture = 0
            if gesture < BOTH_BUTTONS:
                return gesture
        return 0
