"""Names a class: the host goes down its list, and each child in turn presses a button."""

import csv
import io
from collections import Counter
from typing import NamedTuple

from bittable.class_list.entries import MAX_NAME, Entry
from bittable.web.play.roster import NAMES_KEPT, Roster
from gateway.errors import UserError
from gateway.view.summary import as_text
from gateway.words import Json


class _Answer(NamedTuple):
    turn: int
    board: str
    name_before: str


class RollCall:
    def __init__(self, roster: Roster) -> None:
        self.is_open = False
        self._roster = roster
        self._pupils: list[str] = []
        self._answers: list[_Answer] = []
        self._turn = 0
        self._news = ""

    @property
    def called(self) -> str | None:
        """The child whose press is awaited."""
        is_calling = self.is_open and self._turn < len(self._pupils)
        return self._pupils[self._turn] if is_calling else None

    def open(self) -> None:
        """It goes on where it left off. The first time, its list is that of the names file."""
        self.is_open = True
        self._pupils = self._pupils or _pupils(self._roster.listed.entries)

    def load(self, entries: list[Entry], note: str = "") -> None:
        """Boards that the list has are named at once."""
        if len(entries) > NAMES_KEPT:
            raise UserError(f"That list has over {NAMES_KEPT} names. Give one class at a time.")
        for entry in entries:
            if entry.board:
                self._roster.set_name(entry.board, entry.name)
        self._pupils, self._answers, self._turn, self._news = _pupils(entries), [], 0, note

    def call(self, turn: int) -> None:
        self._turn, self._news = min(max(turn, 0), len(self._pupils)), ""

    def has_answered(self, board: str) -> bool:
        return any(answer.board == board for answer in self._answers)

    def press(self, board: str) -> None:
        """A board answers once, so that neither a second press nor a repeat takes the next name."""
        name = self.called
        if not name or board not in self._roster.boards.values():
            return
        if self.has_answered(board):
            if board != self._answers[-1].board:
                self._news = f"That board has already answered, as {self._roster.owner(board)}."
            return
        self._answers.append(_Answer(self._turn, board, self._roster.names.get(board, "")))
        self._roster.set_name(board, name)
        answered = {answer.turn for answer in self._answers}
        later = range(self._turn + 1, len(self._pupils))
        self.call(next((turn for turn in later if turn not in answered), len(self._pupils)))

    def undo(self) -> None:
        if self._answers:
            turn, board, name_before = self._answers.pop()
            self._roster.set_name(board, name_before)
            self.call(turn)

    def describe(self) -> Json:
        seats = {board: seat for seat, board in self._roster.boards.items()}
        owned = self._roster.owners()
        return {
            "pupils": [
                {"name": name, "seats": [seats[b] for b in seats if owned.get(b) == name]}
                for name in self._pupils
            ],
            "turn": self._turn,
            "news": self._news,
            "can_undo": bool(self._answers),
            "can_save": bool(owned),
            "unanswered": [
                {"seat": seat, "board": board}
                for seat, board in sorted(self._roster.boards.items())
                if not self.has_answered(board)
            ],
        }

    def names_file(self) -> str:
        """A row for each board, and one for each child who has none yet."""
        owned, text = self._roster.owners(), io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["name", "board"])
        for name in dict.fromkeys([*self._pupils, *owned.values()]):
            boards = [_spelt(board) for board, owner in owned.items() if owner == name]
            writer.writerows([as_text(name), board] for board in boards or [""])
        return "\ufeff" + text.getvalue()  # without the mark, Excel does not read it as UTF-8


def _pupils(entries: list[Entry]) -> list[str]:
    """Rows of one name are one child only if they have boards. Namesakes are numbered."""
    pupils = []
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.name] += 1
        if seen[entry.name] == 1:
            pupils.append(entry.name)
        elif not entry.board:
            pupils.append(f"{entry.name[: MAX_NAME - 4]} {seen[entry.name]}")
    return pupils


def _spelt(board: str) -> str:
    """With dashes if a spreadsheet would take it for a number, and round it."""
    is_numeric = board.replace("e", "", 1).isdecimal()
    return "-".join(board[at : at + 4] for at in range(0, 16, 4)) if is_numeric else board
