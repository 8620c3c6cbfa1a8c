"""Names a log's players from a class: by whose each result is, or who held the board then."""

from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from operator import itemgetter

from bittable.classroom.marks import LESSON_BREAK_MS, SAME_ROUND_MS
from bittable.classroom.names import Names
from bittable.classroom.school_class import SchoolClass
from bittable.sheets.class_list.entries import Entry
from gateway.log.record import ms_of
from gateway.view.played_rounds import MOST_OPEN_ROUNDS


class ClassNames(Names):
    """A board is nobody's for good, so it names nobody but through `during`."""

    def __init__(self, school_class: SchoolClass) -> None:
        self._file, self._labels = school_class.file, school_class.register.labels
        super().__init__(Entry(label) for label in self._labels.values())
        self._holdings = defaultdict[str | None, list[tuple[int, int]]](list)
        for board, since, pupil in self._file.each(
            "SELECT board, since, pupil FROM holdings ORDER BY since, id"
        ):
            self._holdings[board].append((since, pupil))
        self._rounds = self._file.rows("SELECT time, session, round FROM rounds ORDER BY time")
        self._results = lru_cache(MOST_OPEN_ROUNDS)(self._read_results)
        self._moved = {
            (session, number, int(pupil))
            for session, number, pupil in self._file.each(
                "SELECT session, rounds.round, before FROM corrections"
                " JOIN rounds ON rounds.id = corrections.round WHERE kind = 'moved'"
            )
        }

    def during(self, session: int | None, number: int | None, time: str) -> Names:
        return _Moment(self, session, number, ms_of(time))

    def name_at(
        self, session: int | None, number: int | None, ms: int, seat: int, board: str | None
    ) -> str | None:
        for time, its_board, pupil in self._results(session, number).get(seat, ()):
            is_same_board = not (board and its_board) or board == its_board
            if is_same_board and abs(ms - time) < SAME_ROUND_MS:
                return self._labels.get(pupil)
        holdings = self._holdings.get(board, [])
        at = bisect_right(holdings, ms, key=itemgetter(0))
        since, holder = holdings[at - 1] if at else (0, 0)
        if not self._is_in_their_lesson(session, number, ms, since):
            return None
        # A result that was moved, and is gone, was a deleted child's.
        return None if (session, number, holder) in self._moved else self._labels.get(holder)

    def _is_in_their_lesson(
        self, session: int | None, number: int | None, ms: int, since: int
    ) -> bool:
        """If not, another class may have the boards, which this one was handed at `since`.

        A dealer board can stay on from one class to the next, so its session proves nothing.
        """
        at = bisect_right(self._rounds, ms, key=itemgetter(0))
        if not at and not since:  # a saved table does not say when, and may lack its first rounds
            return True
        last_time, last_session, last_number = self._rounds[at - 1] if at else (0, None, 0)
        near = [
            its_number
            for time, its_session, its_number in self._rounds[max(at - 1, 0) : at + 1]
            if its_session == session and abs(ms - time) < LESSON_BREAK_MS
        ]
        if number:  # a round that the class lacks was called off, or was another class's
            return number in near
        # A lobby is theirs if they had just taken the boards, or if their round was the next dealt.
        is_roll_call = last_time < since and ms < since + LESSON_BREAK_MS
        return is_roll_call or (last_number + 1 if last_session == session else 1) in near

    def _read_results(
        self, session: int | None, number: int | None
    ) -> dict[int, list[tuple[int, str | None, int]]]:
        by_seat = defaultdict(list)
        for seat, time, board, pupil in self._file.each(
            "SELECT seat, rounds.time, board, pupil FROM rounds JOIN results"
            " ON results.round = id WHERE session = ? AND rounds.round = ?",
            *(session, number),
        ):
            by_seat[seat].append((time, board, pupil))
        return by_seat


class _Moment(Names):
    def __init__(self, names: ClassNames, session: int | None, number: int | None, ms: int) -> None:
        super().__init__()
        self._names, self._when = names, (session, number, ms)

    def of(self, table: int, seat: int, board: str | None = None) -> str | None:
        return self.owner(board, seat)

    def owner(self, board: str | None, seat: int = 0) -> str | None:
        return self._names.name_at(*self._when, seat, board)
