"""Choosing the table on the board: A steps, B saves."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.buttons import BUTTON_A, BUTTON_B, Buttons
from boardkit.leds import Leds
from boardkit.saved_table import LAST_TABLE, TABLE_FILE
from boardkit.signs import TABLE_ICON, number_pictures

if TYPE_CHECKING:
    from boardkit.hardware import Board, Node, OpenFile

UNTIL_LET_GO_MS = 60_000  # a node that starts with B still down runs its wiring check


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
        self._chosen_at = 0

    def step(self, now: int) -> object:
        if self.node:
            return self.node.step(now - self._chosen_at)
        button = self._buttons.gesture(now, UNTIL_LET_GO_MS)
        if button == BUTTON_A:
            self._table = self._table % LAST_TABLE + 1
        self._leds.cycle(number_pictures(self._table), now)
        if button == BUTTON_B:
            try:
                with self._open_file(TABLE_FILE, "wb") as file:
                    file.write(bytes((self._table,)))
            except OSError:
                pass  # no room: the choice holds until the next start
            self._chosen_at = now
            self.node = self._make_node(self._table)
        return False
