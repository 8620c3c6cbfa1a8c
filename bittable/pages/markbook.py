"""The markbook page: a class's marks, how it did in one game, and the teacher's corrections."""

import base64
import io
from collections.abc import Callable
from typing import Any

from bittable.classroom import downloads
from bittable.classroom.markbook import markbook_of, rounds_of
from bittable.classroom.school_class import SchoolClass
from bittable.pages.client import Client
from bittable.pages.viewer import encode

LOOKS_APART_MS = 3000  # a year's marks take too long to work out at each refresh


class MarkbookClient(Client):
    """It needs no table. `current` gives the class that is open."""

    def __init__(self, current: Callable[[], SchoolClass], open_pages: set[Client]) -> None:
        super().__init__(open_pages)
        self._current, self._class = current, current()
        self._game = self._look_at = 0
        self._changes: int | None = None

    def refresh(self, everything: bool) -> None:
        if self._class is not self._current():
            self._class, self._game, self._changes = self._current(), 0, None
        is_stale = self._changes != self._class.file.changes and self._class.clock() > self._look_at
        if is_stale or self._changes is None:
            self._draw()

    def receive_command(self, command: Any) -> None:
        if self._class is not self._current():
            return  # it was meant for the class that was open before
        corrections = self._class.corrections
        match command:
            case {"do": "show", "game": int(game)} if abs(game) < 1 << 31:
                self._game = game
                self._draw_game()
                return
            case {"do": "download", "what": str(what)}:
                self._download(what)
                return
            case {"do": "right", "round": int(number), "right": list(right)}:
                corrections.set_right(number, [each for each in right if type(each) is int])
            case {"do": "void", "round": int(number), "void": bool(is_void)}:
                corrections.set_void(number, is_void)
            case {
                "do": "move",
                "pupil": int(source),
                "to": int(target),
                "game": int() | None as game,
            }:
                corrections.move(source, target, game)
            case {"do": "rename", "pupil": int(pupil), "name": str(name), "surname": str(surname)}:
                corrections.rename(pupil, name, surname)
            case {"do": "delete", "pupil": int(pupil)}:
                corrections.delete(pupil)
        self._draw()

    def _draw(self) -> None:
        school_class = self._class
        self._changes = school_class.file.changes
        self._look_at = school_class.clock() + LOOKS_APART_MS
        name, columns, rows = markbook_of(school_class)
        self.update(
            "markbook",
            name=name,
            trouble=school_class.file.trouble,
            columns=[column._asdict() for column in columns],
            rows=[
                {
                    "pupil": p.id,
                    "label": label,
                    "name": p.name,
                    "surname": p.surname,
                    "marks": marks,
                    "is_bot": bool(p.is_bot),
                }
                for p, label, marks in rows
            ],
        )
        self._draw_game()

    def _draw_game(self) -> None:
        self.update("game", id=self._game, rounds=rounds_of(self._class, self._game))

    def _download(self, what: str) -> None:
        school_class = self._class
        if what == "xlsx":
            from bittable.sheets.grid_workbook import write_grids  # slow to import

            write_grids({"Marks": downloads.marks_grid(school_class)}, data := io.BytesIO())
            name = downloads.file_name(school_class.name, "-marks.xlsx")
            self.tell(encode("file", name=name, base64=base64.b64encode(data.getvalue()).decode()))
        elif what in downloads.GRIDS:
            self.send_csv(*downloads.csv_file(school_class, what, self._game))
