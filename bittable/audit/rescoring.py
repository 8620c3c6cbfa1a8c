"""Tells the scores that a host has given from those that a dealer changed without a word.

The CORRECTED flag may be heard only after the seat's frame, so each case waits for the next TABLE.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gateway.view.boot import rounds_between
from gateway.view.seat import RESULT_COUNTS
from protocol import frames
from protocol.messages import SeatMessage, TableMessage

_BETWEEN_GAMES = (frames.PHASE_STARTING, frames.PHASE_LOBBY, frames.PHASE_PODIUM)


class Doubt(NamedTuple):
    before: SeatMessage
    now: SeatMessage
    since: int
    """How many TABLE frames had been heard at `before`."""
    may_be_cleared: bool
    """Whether the standings could have been cleared between the two, which needs no flag."""


class Rescoring:
    """Of one boot."""

    def __init__(self) -> None:
        self.doubts: list[Doubt] = []
        self._tables = 0
        self._flagged_at = self._between_games_at = -1  # the last such, by that count
        self._heard_at: dict[int, tuple[int, int]] = {}  # by seat: that count, and the breaks

    def keeps(self, before: SeatMessage | None, now: SeatMessage, breaks: int) -> bool:
        """Whether the step from one frame of a seat to its next is in doubt until a TABLE frame."""
        since, breaks_before = self._heard_at.get(now.seat, (0, breaks))
        self._heard_at[now.seat] = self._tables, breaks
        if not before:
            return False
        has_missed = breaks != breaks_before
        if now.result:
            in_doubt = has_missed and _may_have_begun_again(before, now, now.result.round)
        else:
            in_doubt = bool(before.result and now.token) and before.token == now.token
            in_doubt |= bool(before.result and now.results) and before.visit == now.visit
        if in_doubt:
            self.doubts.append(Doubt(before, now, since, has_missed or not now.results))
        return in_doubt

    def apply_table(
        self, before: TableMessage | None, table: TableMessage
    ) -> Iterator[tuple[Doubt, bool]]:
        """Each doubt so far, and whether the host may have given that seat its scores."""
        self._tables += 1
        # The flag lasts for a whole round, so it was missed only if all of one was.
        is_missed = (
            not before or table.ended_round and rounds_between(before.round, table.ended_round) > 0
        )
        if is_missed or table.flags & (frames.CORRECTED | frames.SOLO):
            self._flagged_at = self._tables
        if table.phase in _BETWEEN_GAMES or before and before.game != table.game:
            self._between_games_at = self._tables
        doubts, self.doubts = self.doubts, []
        for doubt in doubts:
            was_cleared = doubt.may_be_cleared and self._between_games_at >= doubt.since
            needs_no_flag = was_cleared or not doubt.before.result
            yield doubt, needs_no_flag or self._flagged_at >= doubt.since


def _may_have_begun_again(before: SeatMessage, now: SeatMessage, number: int) -> bool:
    """A standing that the host gives counts as one result. A count of 1 begins from nothing."""
    block = before.play or before.result
    if before.result and before.result.round == number or now.results == 1 and not before.results:
        return False
    rounds = rounds_between(block.round, number) + bool(before.play) if block else RESULT_COUNTS
    return now.results <= rounds + 1
