"""The podium, and the standings of every seat by turns, until a button is pressed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.signs import WAIT_ICON, WON_ICON, seat_pictures
from dealer_node.games import game_numbered
from dealer_node.scene import TO_LOBBY, Scene
from protocol.frames import PHASE_PODIUM, SIGN_WAIT, SIGN_WON, WANT_NOTHING

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table

PODIUM_MS = 5000
STANDINGS_PAGE_MS = 3000
STANDINGS_ROWS = 7
STEP_WIDTH = 40
STEP_MIDDLES = (64, 22, 106)  # first, second, third


class Podium(Scene):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._score_format = game_numbered(table.game).score_format
        self._standings: list[tuple[int, int, int]] = []  # place, seat, score
        for seat in table.link.seats:
            place, score = table.standing_of(seat)
            if place:
                self._standings.append((place, seat.number, score))
            honoured = 0 < place <= len(STEP_MIDDLES)
            table.ask(seat, WANT_NOTHING, SIGN_WON if honoured else SIGN_WAIT, place)
        self._standings.sort()
        pages = (len(self._standings) + STANDINGS_ROWS - 1) // STANDINGS_ROWS
        self._began = table.clock
        self._turn_ms = PODIUM_MS + pages * STANDINGS_PAGE_MS
        table.enter(PHASE_PODIUM, 0)

    def press(self, button: int, down_at: int) -> None:
        self.leaving = TO_LOBBY

    def draw(self, canvas: Canvas, page: int) -> None:
        listed_ms = (self.table.clock - self._began) % self._turn_ms - PODIUM_MS
        if listed_ms < 0:
            self._draw_podium(canvas, page)
        elif page == 0:
            canvas.centred("STANDINGS")
            canvas.underline()
        else:
            row = listed_ms // STANDINGS_PAGE_MS * STANDINGS_ROWS + page - 1
            for place, number, score in self._standings[row : row + 1]:
                canvas.ends("%2d. Seat %d" % (place, number), self._score_format % score)

    def _draw_podium(self, canvas: Canvas, page: int) -> None:
        if not self._standings and page == 3:
            canvas.centred("No scores yet")
        for middle, (place, number, score) in zip(STEP_MIDDLES, self._standings):
            row = page - place + 1  # a lower place stands a page lower
            if row == 0:
                canvas.centred("Seat", middle)
            elif 0 < row < 3:
                canvas.large(str(number), row - 1, middle)
            elif row > 2:
                inside = b"\x10" if row == 3 else b"\0"
                edge = b"\xf0" if row == 3 else b"\xff"
                canvas.blit(middle - STEP_WIDTH // 2, edge + inside * (STEP_WIDTH - 2) + edge)
                if row == 4:
                    canvas.centred(("1st", "2nd", "3rd")[place - 1], middle)
                elif row == 5:
                    canvas.centred((self._score_format % score)[:7], middle)

    def led_pictures(self) -> list[int]:
        winners = [number for place, number, _ in self._standings if place == 1]
        return [WON_ICON] + seat_pictures(winners) if winners else [WAIT_ICON]
