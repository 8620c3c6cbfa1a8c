"""Runs Bulls and Cows at the table: a race in which each player has a secret of their own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dealer_node.game import Game
from dealer_node.games.bulls.race import MOST_TURNS, Race
from dealer_node.games.bulls.screens import bulls_leds, draw_bulls
from games.bulls import CODE_LENGTH, bulls_and_cows, is_valid_guess
from protocol.blocks import bulls_result_block, guess_entry, guesses_block
from protocol.frames import (
    ENDED_FINISHED,
    ENDED_TIMEOUT,
    GUESS,
    GUESS_SIZE,
    KIND_AT,
    MOVE_SIZE,
    NO_BLOCK,
    PHASE_PLAYING,
    PHASE_RESULTS,
    SIGN_ANSWER,
    SIGN_LOST,
    SIGN_REFUSED,
    SIGN_WAIT,
    SIGN_WON,
    SIGN_YOUR_GUESS,
    STATE_GAVE_UP,
    STATE_SOLVED,
    STATE_TIMED_OUT,
    WANT_GUESS,
    WANT_NOTHING,
    WANT_SHORT_GUESS,
)

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from protocol.seat import Seat

IDLE_MS = 300_000  # since the last guess
SECOND_HALF_MS = 180_000  # since half of the players finished
RACE_RESULTS_MS = 10_000  # five pages, for a full table
KEPT_GUESSES = 3
_GUESS_END = MOVE_SIZE + CODE_LENGTH


class BullsGame(Game):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._want, self._block = WANT_GUESS, NO_BLOCK
        if table.digits != CODE_LENGTH:
            self._want, self._block = WANT_SHORT_GUESS, bytes((1, table.digits))
        table.block = self._block  # it outlasts the game, whose last frames are still of a round
        self.start_round(table.heard_seats())

    def start_round(self, seats: list[Seat]) -> None:
        table = self.table
        seats = [seat for seat in seats if table.link.knows(seat, self._want)]
        self.race = Race([seat.number for seat in seats], table.digits, table.randrange)
        self._last_call = 0
        if seats:
            table.begin_round(IDLE_MS)
        else:
            self.wait_for_players()
        for seat in table.link.seats:
            if seat in seats:
                self._ask_for_guess(seat, SIGN_YOUR_GUESS, 0)
            elif seat.sign() != SIGN_WAIT:
                table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)

    def time_out(self) -> None:
        for number in self.race.players:
            if not self.race.endings[number]:
                self._finish(self.table.link.seats[number - 1], STATE_TIMED_OUT)
        self._end_race(ENDED_TIMEOUT)

    def move(self, seat: Seat, frame: bytes) -> None:
        table, number = self.table, seat.number
        guess = frame[_GUESS_END - table.digits : _GUESS_END]
        if frame[KIND_AT] != GUESS:
            self._finish(seat, STATE_GAVE_UP)
        elif not is_valid_guess(guess, table.digits):
            self._ask_for_guess(seat, SIGN_REFUSED, 0)
        else:
            bulls, cows = bulls_and_cows(self.race.secret(number), guess)
            answer = 10 * bulls + cows
            earlier = self.race.guesses[number][-(KEPT_GUESSES - 1) * GUESS_SIZE :]
            self.race.guesses[number] = earlier + guess_entry(guess, answer)
            self.race.turns[number] += 1
            table.deadline = self._last_call or table.clock + IDLE_MS
            if bulls == table.digits:
                self._finish(seat, STATE_SOLVED)
            elif self.race.turns[number] == MOST_TURNS:
                self._finish(seat, STATE_TIMED_OUT)
            else:
                self._ask_for_guess(seat, SIGN_ANSWER, answer)
        if not self.race.racing:
            self._end_race(ENDED_FINISHED)
        elif not self._last_call and 2 * self.race.racing <= len(self.race.players):
            self._last_call = table.clock + SECOND_HALF_MS
            table.deadline = min(table.deadline, self._last_call)

    def _ask_for_guess(self, seat: Seat, sign: int, value: int) -> None:
        number = seat.number
        turns, guesses = self.race.turns[number], self.race.guesses[number]
        seat.play = guesses_block(self.table.round, turns, guesses, len(seat.result))
        self.table.ask(seat, self._want, sign, value)

    def _finish(self, seat: Seat, state: int) -> None:
        number = seat.number
        secret, turns = self.race.secret(number), self.race.turns[number]
        self.race.endings[number] = state
        self.race.racing -= 1
        seat.finish(
            bulls_result_block(state, self.table.round, secret, turns, self.race.guesses[number])
        )
        if state == STATE_SOLVED:
            self.table.ask(seat, WANT_NOTHING, SIGN_WON, turns)
        else:
            self.table.ask(seat, WANT_NOTHING, SIGN_LOST, int(secret))

    def _credit_winners(self) -> None:
        self.race.put_in_order()
        for number in self.race.winners():
            seat = self.table.link.seats[number - 1]
            if seat.results:  # or else the seat has since changed hands
                seat.add_points(self.table.game, 1)
            self.table.link.publish(seat)

    def _end_race(self, reason: int) -> None:
        self._credit_winners()
        self.table.end_round(reason)
        self.table.enter(PHASE_RESULTS, RACE_RESULTS_MS)

    def abandon(self) -> None:
        if self.table.phase == PHASE_PLAYING:
            self._credit_winners()  # what was solved stays solved
        super().abandon()

    def draw(self, canvas: Canvas, page: int) -> None:
        draw_bulls(canvas, page, self.table, self.race)

    def led_pictures(self) -> list[int]:
        return bulls_leds(self.table, self.race)
