"""Hands out the boards: the host goes down the class list, and each child presses a button."""

from collections import deque
from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

from bittable.classroom.register import MOST_LISTED, digest
from bittable.classroom.roster import Roster
from bittable.classroom.school_class import SchoolClass
from bittable.sheets.class_list.entries import Entry
from bittable.sheets.grid_csv import as_csv
from gateway.words import Json


class _Step(NamedTuple):
    """All that is needed to take one back."""

    turn: int
    answered: dict[str, int]
    holders: dict[str, int | None]


class RollCall:
    def __init__(self, school_class: SchoolClass, roster: Roster, table: int) -> None:
        self.is_open = False
        self._file, self._register = school_class.file, school_class.register
        self._roster, self._table = roster, table
        self._expected: dict[str | int, int] = {}  # by board or seat: the list's pupil for it
        self._site: str | None = None
        self._elsewhere: Sequence[Entry] = ()
        self._steps: deque[_Step] = deque(maxlen=2 * MOST_LISTED)
        self._answered: dict[str, int] = {}  # in this lesson, by board; the latest comes last
        self._turn = 0
        self._news = ""

    @property
    def called(self) -> int | None:
        """The pupil whose press is awaited."""
        pupils = self._register.listed() if self.is_open else []
        return pupils[self._turn].id if self._turn < len(pupils) else None

    @property
    def is_complete(self) -> bool:
        """Whether the whole list has been gone through."""
        return 0 < len(self._register.listed()) <= self._turn

    def load(
        self,
        entries: Sequence[Entry],
        elsewhere: Sequence[Entry] = (),
        keeps_ids: bool = False,
        only_if_new: bool = False,
    ) -> None:
        """Boards that the list has are handed out at once.

        `only_if_new` is for a command that names the same list each week, which must not undo
        what the teacher has done since.
        """
        entries = [entry for entry in entries if entry.table in (None, self._table)]
        whole = digest([astuple(entry) for entry in entries])
        with self._file.change():
            is_old = only_if_new and whole == self._file["list_given"]
            pupils = (
                self._register.find_list(entries)
                if is_old
                else self._take_list(entries, keeps_ids, only_if_new)
            )
            if only_if_new:
                self._file["list_given"] = whole
        self._expected = {
            place: pupil
            for entry, pupil in reversed(list(zip(entries, pupils, strict=True)))
            if pupil and (place := entry.board or entry.seat)
        }
        self._site = next((entry.site for entry in entries if entry.site), None)
        self._elsewhere, self._answered, self._turn, self._news = elsewhere, {}, 0, ""
        self._steps.clear()

    def _take_list(
        self, entries: Sequence[Entry], keeps_ids: bool, only_if_new: bool
    ) -> Sequence[int | None]:
        pupils = self._register.take_list(entries, keeps_ids)
        owners = digest([(entry.name, entry.board) for entry in entries if entry.board])
        if not only_if_new or owners != self._file["boards_listed"]:
            for entry, pupil in reversed(list(zip(entries, pupils, strict=True))):
                if entry.board:
                    self._register.give(entry.board, pupil)
        self._file["boards_listed"] = owners
        return pupils

    def expected_at(self, board: str, seat: int) -> int | None:
        """Whom the list gives for a board, or else for a seat, unless they have answered."""
        pupil = self._expected.get(board) or self._expected.get(seat)
        is_free = pupil not in self._answered.values() and board not in self._answered
        return pupil if is_free and pupil in self._register.pupils else None

    def call(self, turn: int) -> None:
        turn = min(max(turn, 0), len(self._register.listed()))
        if turn != self._turn:
            self._remember()
            self._turn, self._news = turn, ""

    def mark_absent(self) -> None:
        """Whoever has the called child's last board must not earn marks for them."""
        if pupil := self.called:
            board = self._register.board_of(pupil)
            self._remember(board)
            if board:
                self._register.give(board, None)
                self._answered.pop(board, None)
            self._call_next()

    def has_answered(self, board: str) -> bool:
        return board in self._answered

    def press(self, board: str) -> None:
        """A board answers once, so that neither a second press nor a repeat takes the next name."""
        pupil = self.called
        if not pupil or board not in self._roster.boards.values():
            return
        if not self.has_answered(board):
            self._remember(board, self._register.board_of(pupil))
            self.hand_over(board, pupil)
        elif board != next(reversed(self._answered)):
            self._news = f"That board has already answered, as {self._register.name_at(board)}."

    def hand_over(self, board: str, pupil: int) -> None:
        """At any time. It counts as that child's answer."""
        self._register.give(board, pupil)
        self._answered = {b: p for b, p in self._answered.items() if b != board and p != pupil}
        self._answered[board] = pupil
        listed = self._register.listed()
        if self._turn < len(listed) and listed[self._turn].id == pupil:
            self._call_next()

    def undo(self) -> None:
        if self._steps:
            self._turn, self._answered, holders = self._steps.pop()
            self._news = ""
            with self._file.change():
                for board, pupil in holders.items():
                    self._register.give(board, pupil if pupil in self._register.pupils else None)

    def _remember(self, *boards: str | None) -> None:
        holders = {board: self._register.holders.get(board) for board in boards if board}
        self._steps.append(_Step(self._turn, dict(self._answered), holders))

    def _call_next(self) -> None:
        listed, answered = self._register.listed(), self._answered.values()
        later = range(self._turn + 1, len(listed))
        self._turn = next((at for at in later if listed[at].id not in answered), len(listed))
        self._news = ""

    def describe(self) -> Json:
        register = self._register
        seats = {board: seat for seat, board in self._roster.boards.items()}
        return {
            "pupils": [
                {
                    "name": register.labels[pupil.id],
                    "seat": seats.get(register.board_of(pupil.id) or ""),
                    "answered": pupil.id in self._answered.values(),
                }
                for pupil in register.listed()
            ],
            "turn": self._turn,
            "news": self._news,
            "can_undo": bool(self._steps),
            "unanswered": [
                {"seat": seat, "board": board}
                for seat, board in sorted(self._roster.boards.items())
                if not self.has_answered(board)
            ],
        }

    def names_file(self) -> str:
        """A row for each child on the list, and the list's rows for other sites."""
        register = self._register
        entries = [
            Entry(register.labels[pupil.id], site=self._site, board=register.board_of(pupil.id))
            for pupil in register.listed()
        ]
        entries += self._elsewhere
        used = [at for at in ("site", "table", "seat") if any(getattr(e, at) for e in entries)]
        rows = ([e.name, _spelt(e.board or ""), *(getattr(e, at) for at in used)] for e in entries)
        return as_csv([["name", "board", *used], *rows])


def _spelt(board: str) -> str:
    """With dashes if a spreadsheet would take it for a number, and round it."""
    is_numeric = board.replace("e", "", 1).isdecimal()
    return "-".join(board[at : at + 4] for at in range(0, 16, 4)) if is_numeric else board
