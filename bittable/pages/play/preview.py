"""The console's preview of a quiz or a class list. The page keeps the file and the teacher's
changes, so a lost connection loses neither, and nothing is used until they say so.
"""

import binascii
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from bittable.classroom.names import Names
from bittable.classroom.session import Session
from bittable.classroom.stored import FAULTS, structured
from bittable.sheets.cells import tidy
from bittable.sheets.class_list import columns as list_columns
from bittable.sheets.class_list.entries import entry_of, labelled, repeats
from bittable.sheets.class_list.files import read_list
from bittable.sheets.quiz import columns as quiz_columns
from bittable.sheets.quiz.files import question_of, read_quiz
from bittable.sheets.quiz.question import Question, check_quiz, is_right_always_first
from bittable.sheets.reading import MOST_MEGABYTES, Item, Reading, naming_the_file
from gateway.errors import UserError
from gateway.words import Json

MOST_MESSAGE_BYTES = 3 * MOST_MEGABYTES << 20  # a file in base 64, or its questions as JSON

T = TypeVar("T")
_KINDS = {
    "questions": (read_quiz, quiz_columns.MEANINGS),
    "names": (read_list, list_columns.MEANINGS),
}


class BadRows(UserError):
    def __init__(self, faults: dict[int, str]) -> None:
        super().__init__("Correct the rows that are marked, or leave them out.")
        self.faults = faults


def preview_of_file(kind: str, name: str, base64: str, meanings: Any) -> Json:
    """`kind` is "questions" or "names". Raises UserError if nothing of the file can be shown."""
    read, known = _KINDS["names" if kind == "names" else "questions"]
    with naming_the_file(name):
        data = binascii.a2b_base64(base64.encode(errors="replace"))
    chosen = [m if m in [*known] else "" for m in meanings] if isinstance(meanings, list) else None
    reading = read(name, data, chosen)
    usable = [item.fields for item in reading.items if not item.fault]
    shuffles = kind != "names" and is_right_always_first([*map(question_of, usable)])
    return _described(reading) | {"choices": known, "shuffle": shuffles}


def preview_of_quiz(session: Session) -> Json:
    """The one that is loaded, which may have no questions yet."""
    quiz = session.quiz.given
    items = [Item(row, asdict(each)) for row, each in enumerate(quiz.questions, 1)]
    return _described(Reading(items=items)) | {"name": quiz.name, "shuffle": quiz.shuffle > 0}


def _described(reading: Reading) -> Json:
    return vars(reading) | {"items": [vars(item) for item in reading.items]}


def _each(rows: Json, make: Callable[[Any], T]) -> dict[int, T]:
    """`rows` are the fields of each row that is ticked, by its number."""
    made, faults = {}, {}
    for row, fields in sorted((int(row), each) for row, each in rows.items() if row.isdecimal()):
        try:
            made[row] = make(fields)
        except FAULTS as error:
            faults[row] = str(error)
    if faults:
        raise BadRows(faults)
    if not made:
        raise UserError("No row is ticked.")
    return made


def questions_of(rows: Json) -> list[Question]:
    def make(fields: Json) -> Question:
        tidied = {"text": tidy(fields["text"]), "answers": [*map(tidy, fields["answers"])]}
        return structured(fields | tidied, Question)

    questions = list(_each(rows, make).values())
    with naming_the_file("The quiz"):
        check_quiz(questions)
    return questions


def names_of(rows: Json, site: str) -> Names:
    entries = _each(rows, entry_of)
    if faults := repeats(entries):
        raise BadRows(faults)
    names = Names(labelled(list(entries.values()))).at(site)
    if not names.entries:
        raise UserError(f"The list has no names for this site, which is {site}.")
    return names
