"""A game of your own: one of picks, with a prompt, labels and a reveal for everyone to see."""

from __future__ import annotations

from struct import pack
from typing import TYPE_CHECKING

from boardkit.settings import ON_BOARD
from boardkit.signs import WON_ICON, seat_pictures
from dealer_node.display.canvas import COLUMNS
from dealer_node.display.oled import WIDTH
from dealer_node.picking import PickingGame
from protocol.frames import CAPTION_FORMAT, NO_BLOCK, PHASE_PLAYING, PHASE_RESULTS, SIGN_WON

if not ON_BOARD:
    from dealer_node.game_checks import check_captions
if TYPE_CHECKING:
    from collections.abc import Sequence

    from dealer_node.display.canvas import Canvas
    from protocol.seat import Seat

CAPTIONS_EVERY_MS = 1000
LABEL_ROWS = 5


class GenericGame(PickingGame):
    """`new_round` may set the three captions. The reveal is kept back until the results."""

    prompt = ""
    labels: Sequence[str] = ()
    reveal = ""
    winners: Sequence[int] = ()  # of the last round, unless the game is private
    _captions_at = 0

    def start_round(self, seats: list[Seat]) -> None:
        super().start_round(seats)
        self._captions_at = 0

    def settle(self, reason: int, results_ms: int) -> None:
        played = [seat for seat in self.table.link.seats if seat.play != NO_BLOCK]
        super().settle(reason, results_ms)
        if not self._privacy:
            self.winners = [seat.number for seat in played if seat.sign() == SIGN_WON]
        self._captions_at = 0

    def step(self) -> None:
        super().step()
        table = self.table
        if self.players and table.now >= self._captions_at:
            self._captions_at = table.now + CAPTIONS_EVERY_MS
            if not ON_BOARD:
                check_captions(table.game_name, self.options, self.prompt, self.labels, self.reveal)
            reveal = self.reveal if table.phase == PHASE_RESULTS else ""
            table.link.captions = [
                pack(CAPTION_FORMAT, table.round, which) + bytes(text, "ascii")
                for which, text in enumerate((self.prompt, "\n".join(self.labels), reveal))
                if text
            ]

    def draw(self, canvas: Canvas, page: int) -> None:
        table = self.table
        is_over = table.phase == PHASE_RESULTS
        if not (is_over or table.phase == PHASE_PLAYING and (self.prompt or self.labels)):
            super().draw(canvas, page)
        elif page == 0:
            canvas.ends(table.game_name.upper(), "%ds" % table.seconds_left())
            canvas.underline()
        elif page == 1:
            canvas.centred(self.prompt)
        elif is_over:
            self._draw_results(canvas, page)
        elif page == 7:
            canvas.centred("%d of %d picked" % (self.answers, self.players))
        else:
            for index in range(page - 2, self.options, LABEL_ROWS):
                label = self.labels[index] if self.labels else ""
                canvas.text("%d %s" % (index + 1, label), 1 + index // LABEL_ROWS * WIDTH // 2)

    def _draw_results(self, canvas: Canvas, page: int) -> None:
        if page in (3, 4) and len(self.reveal) <= COLUMNS // 2:
            canvas.large(self.reveal, page - 3)
        elif page == 3:
            canvas.centred(self.reveal)
        elif page == 6 and not self._privacy:
            canvas.centred("Winners:" if self.winners else "Nobody won")
        elif page == 7:
            seats = " ".join(["%d" % seat for seat in self.winners])
            canvas.centred(seats if len(seats) <= COLUMNS else "%d seats" % len(self.winners))

    def led_pictures(self) -> list[int]:
        if self.table.phase == PHASE_RESULTS and self.winners:
            return [WON_ICON] + seat_pictures(self.winners)
        return super().led_pictures()
