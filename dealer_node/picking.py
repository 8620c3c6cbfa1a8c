"""A game on the generic blocks: in each round every player picks a number, and each is judged."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.settings import ON_BOARD
from boardkit.signs import TICK_ICON, WAIT_ICON, number_pictures, seat_pictures
from dealer_node.game import Game, last_deciders
from protocol.blocks import generic_play_block, generic_result_block
from protocol.frames import (
    ENDED_FINISHED,
    ENDED_TIMEOUT,
    MOST_SCORE,
    MOVE_SIZE,
    NO_BLOCK,
    OUTCOME_NONE,
    PHASE_DEALER,
    PHASE_PLAYING,
    PHASE_RESULTS,
    PRIVATE,
    SIGN_LOST,
    SIGN_PICK,
    SIGN_WAIT,
    SIGN_WON,
    STATE_ANSWERED,
    STATE_PLAYING,
    STATE_TIMED_OUT,
    WANT_NOTHING,
    WANT_PICK,
)

if not ON_BOARD:
    from dealer_node.game_checks import check_options, check_verdict
if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from protocol.seat import Seat

PICK_RESULTS_MS = 4000
_SIGN_OF_OUTCOME = bytes((SIGN_WAIT, SIGN_WON, SIGN_LOST))


class PickingGame(Game):
    """A subclass gives `new_round`, and `judge` or `judge_seat`."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._privacy = table.block[-1] & PRIVATE
        self.options = self.players = self.answers = 0
        self.picks = bytearray(table.link.capacity + 1)  # by seat; 0 for none
        self.start_round(table.heard_seats())

    def new_round(self) -> int:
        """Set a round up, and return how many there are to pick from: 2 to 9."""
        raise NotImplementedError

    def judge(self, pick: int) -> tuple[int, int]:
        """A pick's outcome and points, once the round has closed."""
        raise NotImplementedError

    def judge_seat(self, seat: int, pick: int) -> tuple[int, int]:
        """For a game in which it matters who picked."""
        return self.judge(pick)

    def start_round(self, seats: list[Seat]) -> None:
        table = self.table
        seats = [seat for seat in seats if table.link.knows(seat, WANT_PICK)]
        self.players = len(seats)
        self.answers = 0
        self.picks = bytearray(len(self.picks))
        if seats:
            self.options = self.new_round()
            if not ON_BOARD:
                check_options(table.game_name, self.options)
            table.begin_round(table.turn_ms)
        else:
            self.wait_for_players()
        for seat in table.link.seats:
            if seat in seats:
                self._ask(seat)
            elif seat.sign() != SIGN_WAIT:
                table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)

    def admit_latecomer(self, seat: Seat) -> None:
        is_new = seat.play == NO_BLOCK and not self.picks[seat.number]
        if is_new and self.table.link.knows(seat, WANT_PICK):
            self.players += 1
            self._ask(seat)

    def _ask(self, seat: Seat) -> None:
        """For a pick, or to wait if it has made one."""
        table = self.table
        score = seat.scores.get(table.game, 0)
        if self.picks[seat.number]:
            seat.play = generic_play_block(table.game, STATE_ANSWERED, table.round, score)
            table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)
        else:
            seat.play = generic_play_block(table.game, STATE_PLAYING, table.round, score)
            table.ask(seat, WANT_PICK, SIGN_PICK, self.options)

    def move(self, seat: Seat, frame: bytes) -> None:
        if 0 < frame[MOVE_SIZE] <= self.options:
            self.picks[seat.number] = frame[MOVE_SIZE]
            self.answers += 1
        self._ask(seat)
        if self.answers == self.players:
            self.close(ENDED_FINISHED)

    def time_out(self) -> None:
        self.close(ENDED_TIMEOUT)

    def close(self, reason: int) -> None:
        """A game that cannot judge yet calls `stop_picking` instead, and `settle` later."""
        self.settle(reason, PICK_RESULTS_MS)

    def stop_picking(self) -> None:
        table = self.table
        table.enter(PHASE_DEALER, 0)
        for seat in table.link.seats:
            if not self.picks[seat.number] and seat.play != NO_BLOCK:
                score = seat.scores.get(table.game, 0)
                seat.play = generic_play_block(table.game, STATE_TIMED_OUT, table.round, score)
                table.ask(seat, WANT_NOTHING, SIGN_WAIT, 0)

    def show_tally(self, options: int, right: int, counts: bytes) -> None:
        """In TABLE, for listeners. There are no counts until the picking has stopped."""
        body = bytes(self.table.game_name, "ascii") + bytes((0, self._privacy, options, right))
        self.table.block = bytes((len(body) + len(counts),)) + body + counts

    def settle(self, reason: int, results_ms: int) -> None:
        table = self.table
        for seat in table.link.seats:
            if seat.play != NO_BLOCK:
                self._settle(seat, self.picks[seat.number])
        table.end_round(reason)
        table.enter(PHASE_RESULTS, results_ms)

    def _settle(self, seat: Seat, pick: int) -> None:
        table = self.table
        verdict = self.judge_seat(seat.number, pick) if pick else (OUTCOME_NONE, 0)
        if not ON_BOARD:
            check_verdict(table.game_name, verdict)
        outcome, points = verdict
        before = seat.scores.get(table.game, 0)
        score = max(-MOST_SCORE, min(before + points, MOST_SCORE))
        seat.add_points(table.game, score - before)
        state = STATE_ANSWERED if pick else STATE_TIMED_OUT
        told = outcome | self._privacy
        seat.finish(
            generic_result_block(
                table.game, table.game_name, state, table.round, pick, told, points, score
            )
        )
        table.ask(seat, WANT_NOTHING, _SIGN_OF_OUTCOME[outcome], 0)

    def draw(self, canvas: Canvas, page: int) -> None:
        table = self.table
        if page in (1, 2):
            canvas.large(table.game_name.upper(), page - 1)
        elif page == 4 and not self.players:
            canvas.centred("Waiting for players")
        elif page == 4:
            canvas.centred("%d of %d picked" % (self.answers, self.players))
        elif page == 5 and table.phase == PHASE_PLAYING:
            awaited = "".join([" %d" % seat for seat in last_deciders(table, self.players)])
            canvas.centred(awaited and "Waiting for" + awaited)
        elif page == 7 and self.players:
            doing = "Pick 1 to %d" % self.options if table.phase == PHASE_PLAYING else "Next in"
            canvas.ends(doing, "%ds" % table.seconds_left())

    def led_pictures(self) -> list[int]:
        if self.table.phase == PHASE_RESULTS:
            return [TICK_ICON]
        awaited = seat_pictures(last_deciders(self.table, self.players))
        return [WAIT_ICON] + (awaited or number_pictures(self.players - self.answers))
