"""The first scene: reads the SD card, a little at each step. It is dropped afterwards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.settings import CARD
from dealer_node.choosing import choose_game, games_named
from dealer_node.scene import TO_LOBBY, TO_WIRING_CHECK, Scene
from protocol.blocks import house_ending
from protocol.frames import NO_BLOCK

if CARD:
    from dealer_node.storage.startup import start_card
if TYPE_CHECKING:
    from boardkit.hardware import Board
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table


class Starting(Scene):
    def __init__(self, table: Table, board: Board) -> None:
        super().__init__(table)
        choose_game(table, games_named(table.game_names)[0])
        self._reading = start_card(board, table) if CARD else ()
        self._next = TO_WIRING_CHECK if board.button_b.is_pressed() else TO_LOBBY

    def step(self) -> None:
        for _ in self._reading:
            return
        table = self.table
        table.link.rules = NO_BLOCK
        for game in games_named(table.game_names):
            if game.rules:
                table.link.rules = (table.rules or game.rules) + house_ending(table.house)
        self.leaving = self._next

    def draw(self, canvas: Canvas, page: int) -> None:
        if page in (2, 3):
            canvas.large("bittable", page - 2)
        elif page == 5:
            canvas.centred("Table %d" % self.table.number)
