"""One-board Blackjack, played on the dealer's own buttons from a borrowed seat 1."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.buttons import BOTH_BUTTONS, BUTTON_A, DOUBLE_TAP_MS
from boardkit.signs import SEAT_ICON, WAIT_ICON
from dealer_node.games.blackjack.scene import BlackjackGame
from dealer_node.scene import ARRIVALS_MS, TO_LOBBY
from protocol.frames import PHASE_PLAYING, SOLO
from protocol.seat import NOBODY

if TYPE_CHECKING:
    from dealer_node.table import Table


class SoloBlackjack(BlackjackGame):
    def __init__(self, table: Table) -> None:
        link = table.link
        link.set_flag(SOLO, True)
        seat = self._seat = link.seats[0] if link.seats else link.add_seat()
        self._owner = (seat.player, seat.scores, seat.hands, seat.results)
        seat.give_to(NOBODY)
        seat.visit += 1
        self._prompt = self._ready_at = 0
        self._quitting = False
        self._seats_at_start = len(link.seats), seat.heard_at
        super().__init__(table)
        self.step()

    def step(self) -> None:
        table = self.table
        if self._quitting:
            if not table.link.is_sending(self._seat):
                self._give_seat_back()
            return
        if (len(table.link.seats), self._seat.heard_at) != self._seats_at_start:
            self.press(BOTH_BUTTONS, 0)  # the class has come back after a restart
            return
        table.rounds_played = 0  # it has no podium
        if table.phase != PHASE_PLAYING:
            super().step()
        if table.phase == PHASE_PLAYING:
            table.deadline = table.clock  # nobody else is waiting, so there is no timer
        if self._seat.prompt != self._prompt:
            self._prompt = self._seat.prompt
            self._ready_at = table.now + DOUBLE_TAP_MS

    def press(self, button: int, down_at: int) -> None:
        seat = self._seat
        if button == BOTH_BUTTONS:
            # Leaving wipes the seat, so first let it be sent: it may hold a result not yet told.
            self._quitting = True
            self.table.link.publish(seat)
        elif seat.want() and down_at >= self._ready_at:
            self.choose(seat, button == BUTTON_A)

    def led_pictures(self) -> list[int]:
        pictures = super().led_pictures()
        waiting = self.table.now < self.table.link.turned_away_at + ARRIVALS_MS
        return pictures + [SEAT_ICON, WAIT_ICON] if waiting else pictures

    def _give_seat_back(self) -> None:
        seat = self._seat
        self.abandon()
        seat.give_to(NOBODY)
        seat.player, seat.scores, seat.hands, seat.results = self._owner
        seat.visit += 1
        self.table.link.set_flag(SOLO, False)
        self.leaving = TO_LOBBY
