"""Choosing the table on the board: A steps, B saves."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.buttons import BUTTON_A, BUTTON_B, Buttons
from boardkit.leds import BEAT_MS, Leds
from boardkit.saved_table import save_table
from boardkit.signs import REFUSED_ICON, TABLE_ICON, number_pictures
from protocol.frames import TABLES

if TYPE_CHECKING:
    from boardkit.hardware import Board, Node, OpenFile

UNTIL_LET_GO_MS = 60_000  # a node that starts with B still down runs its wiring check
NOT_SAVED = (REFUSED_ICON, 0) * 3


class TableChoice:
    """A node that becomes the real one once B is pressed."""

    def __init__(
        self, board: Board, open_file: OpenFile, make_node: Callable[[int], Node], table: int
    ) -> None:
        self.node: Node | None = None
        self._buttons = Buttons(board, 0)
        self._leds = Leds(board.display)
        self._leds.notify((TABLE_ICON,), 0)
        self._open_file = open_file
        self._make_node = make_node
        self._table = table
        self._start_at = 0  # set once the table has been chosen

    def step(self, now: int) -> object:
        if self.node:
            return self.node.step(now - self._start_at)
        button = 0 if self._start_at else self._buttons.gesture(now, UNTIL_LET_GO_MS)
        if button == BUTTON_A:
            self._table = self._table % TABLES + 1
        elif button == BUTTON_B:
            self._start_at = now
            if not save_table(self._open_file, self._table):  # the choice holds until a reset
                self._leds.notify(NOT_SAVED, now)
                self._start_at += len(NOT_SAVED) * BEAT_MS
        self._leds.cycle(number_pictures(self._table), now)
        if 0 < self._start_at <= now:
            self._start_at = now
            self.node = self._make_node(self._table)
        return False
