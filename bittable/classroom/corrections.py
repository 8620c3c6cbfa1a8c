"""What a teacher can put right. Each raises UserError, in words for the teacher, if it cannot."""

import json
from collections.abc import Callable
from sqlite3 import Row

from bittable.classroom.class_file import ClassFile
from bittable.classroom.marks import Marks
from bittable.classroom.register import Register, clean_name
from gateway.errors import UserError


class Corrections:
    def __init__(
        self, file: ClassFile, register: Register, marks: Marks, clock: Callable[[], int]
    ) -> None:
        self._file, self._register, self._marks, self._clock = file, register, marks, clock
        self.count = 0
        """Of those in this run that may have changed a score."""

    def set_right(self, number: int, right: list[int]) -> None:
        """With none, the question was a vote."""
        found, right = self._row("round", number), sorted(set(right))
        answers = json.loads(found["answers"] or "[]")
        if not answers or not all(1 <= each <= len(answers) for each in right):
            raise UserError("That question has no such answer.")
        if (before := json.loads(found["right_answers"])) == right:
            return
        after = json.dumps(right)
        is_right = "coalesce(choice IN (SELECT value FROM json_each(?1)), 0)"
        with self._file.change():
            self._file.run("UPDATE rounds SET right_answers = ? WHERE id = ?", after, number)
            self._file.run(
                f"UPDATE results SET won = {is_right}, points = {is_right} WHERE round = ?2",
                *(after, number),
            )
            self._note(number, "right", before, right)
        self._add_up()

    def set_void(self, number: int, is_void: bool) -> None:
        if self._row("round", number)["is_void"] != is_void:
            with self._file.change():
                self._file.run("UPDATE rounds SET is_void = ? WHERE id = ?", is_void, number)
                self._note(number, "void", not is_void, is_void)
            self._add_up()

    def move(self, source: int, target: int, game: int | None) -> None:
        """The results of one game, or of all. In a round that both played, the two are swapped."""
        self._check_pupils(source, target)
        if game is not None:
            self._row("game", game)
        if source == target:
            return
        file = self._file
        rounds = file.rows(
            "SELECT DISTINCT id FROM rounds JOIN results ON results.round = id"
            " WHERE pupil = ? AND game = coalesce(?, game)",
            *(source, game),
        )
        of_both = "FROM results WHERE round = ? AND pupil IN (?, ?)"
        insert = "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        with file.change():
            for (number,) in rounds:
                both = file.rows(f"SELECT * {of_both}", number, source, target)
                file.run(f"DELETE {of_both}", number, source, target)
                for _, pupil, *rest in both:
                    other = source + target - pupil
                    file.run(insert, number, other, *rest)
                    self._note(number, "moved", pupil, other)
            if game is None:
                file.run("UPDATE carried SET pupil = ? WHERE pupil = ?", target, source)
        self._add_up()

    def identify(self, stand_in: str, board: str) -> None:
        """A seat's board has been heard at last. No teacher did this, so it leaves no note."""
        file, register = self._file, self._register
        unknown, holder = register.holders[stand_in], register.holders.get(board)
        with file.change():
            file.run("UPDATE results SET board = ? WHERE pupil = ?", board, unknown)
            register.give(stand_in, None)
            if holder:
                file.run("UPDATE OR IGNORE results SET pupil = ? WHERE pupil = ?", holder, unknown)
            else:
                register.give(board, unknown)
        self._marks.add_up()

    def rename(self, pupil: int, name: str, surname: str) -> None:
        self._check_pupils(pupil)
        if not clean_name(name):
            raise UserError("Give a name.")
        self._register.rename(pupil, clean_name(name), clean_name(surname))

    def delete(self, pupil: int) -> None:
        """Their name and every result. SQLite writes over the place that they had in the file."""
        self._check_pupils(pupil)
        self._register.delete(pupil)
        self._add_up()

    def _row(self, kind: str, number: int) -> Row:
        # As text, since a page may send a number that is too big for SQLite.
        for found in self._file.rows(f"SELECT * FROM {kind}s WHERE id = ?", str(number)):
            return found
        raise UserError(f"This class has no such {kind}.")

    def _check_pupils(self, *pupils: int) -> None:
        if not self._register.pupils.keys() >= set(pupils):
            raise UserError("That child is no longer in this class.")

    def _note(self, number: int, kind: str, before: object, after: object) -> None:
        self._file.run(
            "INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?, ?)",
            *(self._clock(), number, kind, json.dumps(before), json.dumps(after)),
        )

    def _add_up(self) -> None:
        self._marks.add_up()
        self.count += 1
