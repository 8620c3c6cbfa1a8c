"""Names a class: the host goes down its list, and each child in turn presses a button."""

import csv
import io
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from bittable.class_list.entries import MAX_NAME, Entry
from bittable.web.play.roster import NAMES_KEPT, Roster
from gateway.errors import UserError
from gateway.view.summary import as_text
from gateway.words import Json
from protocol.frames import SEATS


class _Answer(NamedTuple):
    turn: int
    board: str
    name_before: str


class RollCall:
    def __init__(self, roster: Roster) -> None:
        self.is_open = False
        self._roster = roster
        self._pupils: list[str] = []
        self._sites: dict[str, str | None] = {}  # by pupil
        self._elsewhere: Sequence[Entry] = ()
        self._earlier: dict[str, str] = {}  # by board: names from before this list
        self._steps: deque[_Answer | int] = deque(maxlen=2 * NAMES_KEPT)  # or a turn passed over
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
        if not self._pupils:
            self._take(self._roster.listed.entries, self._roster.listed.elsewhere)

    def load(self, entries: list[Entry], note: str = "", elsewhere: Sequence[Entry] = ()) -> None:
        """Boards that the list has are named at once."""
        if len(entries) > NAMES_KEPT:
            raise UserError(f"That list has over {NAMES_KEPT} names. Give one class at a time.")
        for entry in entries:
            if entry.board:
                self._roster.set_name(entry.board, entry.name)
        listed, owners = {entry.board for entry in entries}, self._roster.owners()
        self._earlier = {b: name for b, name in owners.items() if entries and b not in listed}
        self._take(entries, elsewhere)
        self._answers, self._turn, self._news = [], 0, note
        self._steps.clear()

    def _take(self, entries: list[Entry], elsewhere: Sequence[Entry]) -> None:
        self._sites, self._elsewhere = _pupils(entries), elsewhere
        self._pupils = list(self._sites)

    def _owners(self) -> dict[str, str]:
        """A board that was named before this list is someone else's, until it answers."""
        return {
            board: name
            for board, name in self._roster.owners().items()
            if self._earlier.get(board) != name or self.has_answered(board)
        }

    def call(self, turn: int) -> None:
        before = self._turn
        self._go_to(turn)
        if self._turn != before:
            self._steps.append(before)

    def _go_to(self, turn: int) -> None:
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
        self._steps.append(self._answers[-1])
        self._roster.set_name(board, name)
        answered = {answer.turn for answer in self._answers}
        later = range(self._turn + 1, len(self._pupils))
        self._go_to(next((turn for turn in later if turn not in answered), len(self._pupils)))

    def undo(self) -> None:
        if not self._steps:
            return
        step = self._steps.pop()
        if isinstance(step, _Answer):
            self._answers.pop()
            self._roster.set_name(step.board, step.name_before)
        self._go_to(step.turn if isinstance(step, _Answer) else step)

    def describe(self) -> Json:
        seats = {board: seat for seat, board in self._roster.boards.items()}
        owned = self._owners()
        return {
            "pupils": [
                {"name": name, "seats": [seats[b] for b in seats if owned.get(b) == name]}
                for name in self._pupils
            ],
            "turn": self._turn,
            "news": self._news,
            "can_undo": bool(self._steps),
            "can_save": bool(owned),
            "unanswered": [
                {"seat": seat, "board": board}
                for seat, board in sorted(self._roster.boards.items())
                if not self.has_answered(board)
            ],
        }

    def names_file(self) -> str:
        """A row for each board, one for each child who has none yet, and other sites' rows."""
        owned, text = self._owners(), io.StringIO()
        here = next((site for site in self._sites.values() if site), None)
        entries = [
            Entry(name, site=self._sites.get(name, here), board=board)
            for name in dict.fromkeys([*self._pupils, *owned.values()])
            for board in [b for b, owner in owned.items() if owner == name] or [""]
        ]
        rows = [_row(entry) for entry in (*entries, *self._elsewhere)]
        used = [column for column in ("site", "table", "seat") if any(r[column] for r in rows)]
        writer = csv.DictWriter(text, ["name", "board", *used], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
        return "\ufeff" + text.getvalue()  # without the mark, Excel does not read it as UTF-8


def _row(entry: Entry) -> dict[str, object]:
    return {
        "name": as_text(entry.name),
        "board": _spelt(entry.board or ""),
        "site": as_text(entry.site or ""),
        "table": entry.table,
        "seat": entry.seat if (entry.seat or 0) <= SEATS else None,
    }


def _pupils(entries: list[Entry]) -> dict[str, str | None]:
    """With their sites. Rows of one name are one child only if they have boards.

    Namesakes are numbered.
    """
    pupils: dict[str, str | None] = {}
    listed = {entry.name for entry in entries}
    with_boards = {entry.name for entry in entries if entry.board}
    for entry in entries:
        name, number = entry.name, 1
        if not entry.board and (name in pupils or name in with_boards):
            while name in pupils or name in listed:
                number += 1
                name = f"{entry.name[: MAX_NAME - 4]} {number}"
        pupils.setdefault(name, entry.site)
    return pupils


def _spelt(board: str) -> str:
    """With dashes if a spreadsheet would take it for a number, and round it."""
    is_numeric = board.replace("e", "", 1).isdecimal()
    return "-".join(board[at : at + 4] for at in range(0, 16, 4)) if is_numeric else board
