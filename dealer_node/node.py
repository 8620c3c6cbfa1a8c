"""The dealer's loop: the radio first, then the buttons, the scene, the card and the screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.leds import Leds
from boardkit.settings import DIGITS, HOUSE
from boardkit.signs import PAUSED_ICON, TABLE_ICON, number_pictures
from dealer_node.buttons import DealerButtons
from dealer_node.display.canvas import Canvas
from dealer_node.display.oled import PAGES, Oled
from dealer_node.games import game_numbered
from dealer_node.scene import ARRIVALS_MS, TO_LOBBY, TO_PODIUM, TO_SOLO, TO_WIRING_CHECK, Scene
from dealer_node.table import Table
from protocol.frames import BOARD_SEATS, PAUSED, SCORES_LOST, SOLO, YIELDING
from protocol.tuning import tune

if TYPE_CHECKING:
    from boardkit.hardware import Board
    from protocol.tuning import Radio

QUEUE = 16  # of the largest frames, which is room for 32 locked guesses
FRAMES_PER_STEP = 12
CHORES_EVERY_MS = 5  # the buttons, the scene, the card and the screen, at a quiet table
# Each move is taken to keep the table busy for a while, and the screen waits for a crowd of them.
BUSY_MS = 12
CROWD_MS = 2 * BUSY_MS
LONGEST_BUSY_MS = 10 * BUSY_MS
FIRST_PAGE = 2  # of a redraw: a new card matters more than the words above it
REDRAW_STEPS = 2 * PAGES  # to draw a page and to send it each take 3 ms, which a move may wait
BANNER_MS = 2000


class DealerNode:
    def __init__(
        self,
        board: Board,
        radio: Radio,
        table: int,
        unique_id: bytes,
        randrange: Callable[[int], int],
        capacity: int = BOARD_SEATS,
        house: int = HOUSE,
        digits: int = DIGITS,
    ) -> None:
        from dealer_node.starting import Starting

        tune(radio, table, QUEUE * capacity // BOARD_SEATS)
        self.table = Table(table, unique_id, randrange, capacity)
        self.table.house, self.table.digits = house, digits
        self._radio = radio
        self._buttons = DealerButtons(board)
        self._leds = Leds(board.display)
        self._leds.notify([TABLE_ICON] + number_pictures(table), 0)
        self._oled = Oled(board.i2c)
        self._canvas = Canvas()
        self._page = self._redraw_steps = self._chores_at = self._busy_until = 0
        self._second = -1
        self._led_pictures = [0]
        self.scene: Scene = Starting(self.table, board)

    def step(self, now: int) -> object:
        self.table.advance(now)
        exchanges = self._serve_radio(now)
        if self.table.link.crowd.waiting:
            return True  # all else can wait until they have been answered
        if exchanges or now >= self._chores_at:
            self._do_chores(now)
        return exchanges or now >= self._chores_at

    def _do_chores(self, now: int) -> None:
        table = self.table
        button = self._buttons.press(now)
        if button:
            self.scene.press(button, self._buttons.down_at)
        if self.scene.leaving:
            self._change_scene()
        elif not table.link.flags & PAUSED:
            self.scene.step()
        if table.card:
            table.card.step(now)
        if self._busy_until > now + CROWD_MS:
            self._chores_at = now + CHORES_EVERY_MS
            return
        self._show(now)
        unfinished = self._redraw_steps or not table.link.rules  # the rules wait for the card
        self._chores_at = now if unfinished else now + CHORES_EVERY_MS

    def _serve_radio(self, now: int) -> int:
        """Answer each new move at once. Anything else waits until all that came has been read.

        Then only one frame is sent, so that a burst is spread out. Returns how many came and went.
        """
        count = 0
        while count < FRAMES_PER_STEP and self._take_frame(now):
            count += 1
        return count + self._send(now)

    def _take_frame(self, now: int) -> bool:
        heard = self._radio.receive_bytes()
        if heard is None:
            return False
        seat = self.table.link.receive(heard, now)
        if seat:
            self.table.moved_at = self.table.clock
            self.scene.move(seat, heard)
            if not self.table.link.crowd.waiting:
                self._send(now)
            self._busy_until = min(max(self._busy_until, now) + BUSY_MS, now + LONGEST_BUSY_MS)
        return True

    def _send(self, now: int) -> bool:
        frame = self.table.link.next_frame(now)
        if frame:
            self._radio.send_bytes(frame)
        return bool(frame)

    def _change_scene(self) -> None:
        """Each import here is loaded afresh on a board, so the old scene must go first."""
        table, destination = self.table, self.scene.leaving
        self.scene = Scene(table)
        table.link.changed = True
        if destination == TO_LOBBY:
            from dealer_node.lobby import Lobby

            self.scene = Lobby(table)
        elif destination == TO_PODIUM:
            from dealer_node.podium import Podium

            self.scene = Podium(table)
        elif destination != TO_WIRING_CHECK:
            game = game_numbered(table.game)
            self.scene = (destination == TO_SOLO and game.load_solo or game.load)(table)
        else:
            from dealer_node.wiring_check import WiringCheck

            self.scene = WiringCheck(table, self._oled)

    def _show(self, now: int) -> None:
        table, oled = self.table, self._oled
        # While a timer runs, the picture turns over with its seconds.
        paused = table.link.flags & PAUSED
        second = (now if paused or table.is_due() else table.clock - table.deadline) // 1000
        if table.link.changed or second != self._second:
            if table.link.changed:
                table.link.changed = False
                self._page = FIRST_PAGE
            if second != self._second:
                self._second = second
                oled.check()
            self._redraw_steps = REDRAW_STEPS if oled.address else 0
            self._led_pictures = [PAUSED_ICON] if paused else self.scene.led_pictures()
        if self._redraw_steps:
            self._redraw_steps -= 1
            if self._redraw_steps % 2:
                self._draw_page(now)
            else:
                oled.present(self._page)
                self._page = (self._page + 1) % PAGES
        self._leds.cycle(self._led_pictures, now)

    def _draw_page(self, now: int) -> None:
        self._canvas.begin(self._oled.spare())
        banner = "" if self._page else self._banner(now)
        if banner:
            self._canvas.centred(banner)
            self._canvas.underline()
        else:
            self.scene.draw(self._canvas, self._page)

    def _banner(self, now: int) -> str:
        """News that takes the top row: a pause for as long as it lasts, the rest by turns."""
        table = self.table
        flags = table.link.flags
        if flags & PAUSED:
            return "PAUSED  B:go on"
        if now // BANNER_MS % 2:
            return ""
        if flags & YIELDING:
            return "Table %d is in use!" % table.number
        if now < table.link.turned_away_at + ARRIVALS_MS:
            return "Players wait:hold A+B" if flags & SOLO else "The table is full"
        if flags & SCORES_LOST:
            return "Reset: scores lost"
        return table.card.notice if table.card else ""
