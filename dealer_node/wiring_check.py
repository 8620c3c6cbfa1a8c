"""Reports the OLED and the SD card, on the LEDs too, until a button is pressed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.settings import CARD
from boardkit.signs import CARD_ICON, REFUSED_ICON, SCREEN_ICON, TICK_ICON
from dealer_node.scene import TO_LOBBY, Scene

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.display.oled import Oled
    from dealer_node.table import Table


class WiringCheck(Scene):
    def __init__(self, table: Table, oled: Oled) -> None:
        super().__init__(table)
        self._oled = oled

    def press(self, button: int, down_at: int) -> None:
        self.leaving = TO_LOBBY

    def draw(self, canvas: Canvas, page: int) -> None:
        rows = ("Wiring check", "", "OLED at 0x%X" % self._oled.address, self.table.card_status)
        canvas.centred("A: go on" if page == 7 else rows[page] if page < 4 else "")
        # Edges on the first and last column show up an SH1106 built as an SSD1306.
        canvas.blit(0, b"\xff")
        canvas.blit(127, b"\xff")

    def led_pictures(self) -> list[int]:
        screen = TICK_ICON if self._oled.address else REFUSED_ICON
        card = [CARD_ICON, TICK_ICON if self.table.card else REFUSED_ICON] if CARD else []
        return [SCREEN_ICON, screen] + card
