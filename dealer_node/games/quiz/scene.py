"""The teacher asks, every child picks an answer, and the teacher marks the right one, or none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.buttons import BOTH_BUTTONS, BUTTON_A
from boardkit.signs import TICK_ICON, YOUR_GUESS_ICON, number_pictures
from dealer_node.games.quiz.screens import bars_picture, draw_first_question, draw_tally
from dealer_node.picking import PickingGame
from protocol.frames import (
    OUTCOME_LOST,
    OUTCOME_NONE,
    OUTCOME_WON,
    PAUSED,
    PHASE_DEALER,
    PHASE_PLAYING,
    PHASE_RESULTS,
    PHASE_WAITING,
)

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from protocol.seat import Seat

FEWEST_ANSWERS = 2
MOST_ANSWERS = 4
ANSWER_SHOWN_MS = 8000
NEW_STEP_MS = 700  # a press this soon was meant for the step before, or is a double tap
CHOICE_SHOWN_MS = 1500


class QuizGame(PickingGame):
    def __init__(self, table: Table) -> None:
        self.waits_for_teacher = True
        self.next_options = MOST_ANSWERS  # 0 once there are no more questions
        self.right = 0  # 0 for a vote
        self.also_right: tuple[int, ...] = ()
        self._tally = b""
        self._reason = self._chosen_until = 0
        self._step_at = table.now
        super().__init__(table)

    def ask(self) -> None:
        self.table.start_next_round()
        self.table.deadline = self.table.clock

    def ask_aloud(self, options: int) -> None:
        self.next_options = options
        self.ask()

    def queue_question(self, options: int) -> None:
        """The next is asked without waiting for the teacher. With 0, there are no more."""
        self.waits_for_teacher = False
        self.next_options = options

    def start_round(self, seats: list[Seat]) -> None:
        table = self.table
        if self.waits_for_teacher and not table.told_to_go_on:
            if table.phase not in (PHASE_WAITING, PHASE_RESULTS):
                table.enter(PHASE_WAITING, 0)
        elif self.next_options:
            table.told_to_go_on = False
            table.block = self._block
            self._step_at = table.now
            super().start_round(seats)
        else:
            self.show_podium()

    def new_round(self) -> int:
        self.right = 0
        self.show_tally(self.next_options, 0, b"")
        return self.next_options

    def close(self, reason: int) -> None:
        self._reason, self._step_at = reason, self.table.now
        picks = list(self.picks)
        self._tally = bytes([picks.count(answer + 1) for answer in range(self.options)])
        self.show_tally(self.options, 0, self._tally)
        self.stop_picking()

    def mark(self, right: int) -> None:
        table = self.table
        self.right, self._step_at, self._chosen_until = right, table.now, 0
        self.show_tally(self.options, right, self._tally + bytes(self.also_right))
        waits = self.waits_for_teacher and not 0 < table.rounds_to_play <= table.rounds_played + 1
        self.settle(self._reason, 0 if waits else ANSWER_SHOWN_MS)

    def mark_several(self, right: tuple[int, ...]) -> None:
        """Any one of them scores. With none, it was a vote."""
        self.also_right = right[1:]
        self.mark(right[0] if right else 0)
        self.also_right = ()

    def judge(self, pick: int) -> tuple[int, int]:
        if not self.right:
            return OUTCOME_NONE, 0
        is_right = pick == self.right or pick in self.also_right
        return (OUTCOME_WON, 1) if is_right else (OUTCOME_LOST, 0)

    def press(self, button: int, down_at: int) -> None:
        table = self.table
        if button != BOTH_BUTTONS and down_at < self._step_at + NEW_STEP_MS:
            return
        if button == BOTH_BUTTONS or table.link.flags & PAUSED or table.phase == PHASE_PLAYING:
            super().press(button, down_at)
        elif button == BUTTON_A:
            self._step_choice()
        elif table.phase == PHASE_DEALER:
            self.mark(self.right)
        else:
            self.ask()

    def _step_choice(self) -> None:
        if self.table.phase == PHASE_DEALER:
            self.right = (self.right + 1) % (self.options + 1)
        elif self.waits_for_teacher:
            is_most = self.next_options == MOST_ANSWERS
            self.next_options = FEWEST_ANSWERS if is_most else self.next_options + 1
        self._chosen_until = self.table.now + CHOICE_SHOWN_MS
        self.table.link.changed = True

    def draw(self, canvas: Canvas, page: int) -> None:
        phase = self.table.phase
        if phase == PHASE_PLAYING:
            super().draw(canvas, page)
        elif page == 7 and phase == PHASE_DEALER:
            canvas.ends("A:change", "B:mark")
        elif page == 7:
            choice = "A:%d answers" % self.next_options if self.waits_for_teacher else ""
            canvas.ends(choice, "B:ask")
        elif phase == PHASE_WAITING:
            draw_first_question(canvas, page, self.table)
        else:
            draw_tally(canvas, page, self._tally, self.right, phase == PHASE_RESULTS)

    def led_pictures(self) -> list[int]:
        phase = self.table.phase
        if phase == PHASE_PLAYING:
            return super().led_pictures()
        choice = number_pictures(self.right if phase == PHASE_DEALER else self.next_options)
        if self.table.now < self._chosen_until:
            return choice
        if phase == PHASE_WAITING:
            return [YOUR_GUESS_ICON] + choice
        bars = [bars_picture(self._tally)] * 3
        if phase == PHASE_DEALER:
            return bars + [YOUR_GUESS_ICON] + choice
        return bars + [TICK_ICON] + number_pictures(self.right) if self.right else bars
