"""Answers moves that come together in one frame, once they have stopped coming.

A SEAT frame for each would take the dealer as long as the moves themselves do, and would collide
with those still to come.
"""

from protocol.frames import ANSWER_SIZE, ANSWERS_AT, MAX_UNTAGGED, PROMPT_BITS, SIGN_TOTAL
from protocol.seat import VALUE_BITS, VALUE_MASK, Seat

GAP_MS = 6  # a crowd's moves come closer together than this
LONGEST_HOLD_MS = 110  # the slots of a full table are over by then
ANSWERS_IN_FRAME = (MAX_UNTAGGED - ANSWERS_AT) // ANSWER_SIZE


class Crowd:
    def __init__(self) -> None:
        self.gap_ms = GAP_MS
        self.waiting: list[int] = []  # seats whose answers are held, each at most once
        self._last_seat = self._moved_at = self._quiet_at = self._held_at = 0

    def note_move(self, number: int, is_new: object, now: int) -> None:
        """The first of a run is answered at once, since nothing tells that others will follow."""
        waiting = self.waiting
        if waiting or is_new and number != self._last_seat and not self.is_over(now):
            if not waiting:
                self._held_at = now
            if number not in waiting:
                waiting.append(number)
        if is_new:
            self._last_seat, self._moved_at, self._quiet_at = number, now, 0

    def is_over(self, now: int) -> bool:
        """The gap is timed from the step after the last move, because a step can be long.

        It is up to twice as long once a crowd is certain, since some of its moves get lost.
        """
        if not self._quiet_at and now != self._moved_at:
            self._quiet_at = now + self.gap_ms * (2 + min(len(self.waiting), 2)) // 2
        return 0 < self._quiet_at <= now

    def is_overdue(self, now: int) -> bool:
        return now >= self._held_at + LONGEST_HOLD_MS


def short_answer(seat: Seat, answered: int) -> tuple[int, ...]:
    """Its bytes; none if its player needs more: a result, a new card, or not the next prompt."""
    prompt, sign, value = seat.prompt, seat.shown >> VALUE_BITS, seat.shown & VALUE_MASK
    if prompt - answered & 255 == 1 and seat.play[0] and sign != SIGN_TOTAL and value < 256:
        return seat.number, answered, prompt >> PROMPT_BITS << 4 | sign, value
    return ()
