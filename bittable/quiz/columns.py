"""Finds the headings in a file of questions, and so what each column holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from bittable.quiz.rows import Row

KNOWN_HEADINGS = "Question, then A, B, C and D (or Answer 1, Answer 2 and so on), and Right"
ROW_NUMBER = re.compile(r"(q|question|no|#)?\.? ?\d+[.):]?", re.IGNORECASE)
_NUMBERING = re.compile(r"(q|question)? ?(no|nr|num|number|id|#)\.?")
_QUESTION = re.compile(r"questions?( text)?( ?[-(:].*)?")
_ANSWER = re.compile(r"(answer|option|choice)(s| ?[1-9a-f]\b.*)?|[1-9a-f][.)]?")
_RIGHT = re.compile(r"(the )?(right|correct|solution|key|answer key)\b.*")


@dataclass(frozen=True)
class Columns:
    question: int
    answers: list[int]
    """Empty in a sheet of true or false."""
    right: int | None
    headings: list[str]


def find_questions(sheets: list[list[Row]]) -> tuple[Columns | None, list[Row]]:
    """Below the first row of headings; or with none, the first sheet's, below any title."""
    for rows in sheets:
        for at, (number, cells) in enumerate(rows):
            if columns := _columns(number, cells, islice(rows, at + 1, None)):
                # A template numbers its empty rows.
                used = [columns.question, *columns.answers]
                below = [row for row in rows[at + 1 :] if row[1] != cells]
                return columns, [row for row in below if any(cell_at(row[1], c) for c in used)]
    rows = next((rows for rows in sheets if rows), [])
    while rows and len(filled := [*filter(None, rows[0][1])]) == 1 and "?" not in filled[0]:
        rows = rows[1:]
    return None, rows


def _columns(number: int, cells: list[str], below: Iterable[Row]) -> Columns | None:
    headings = [cell.lower().replace("_", " ") for cell in cells]

    def matching(form: re.Pattern[str]) -> list[int]:
        return [at for at, heading in enumerate(headings) if form.fullmatch(heading)]

    questions, answers, rights = matching(_QUESTION), matching(_ANSWER), matching(_RIGHT)
    if not questions or not (answers or rights):
        return None
    if not rights and headings.count("answer") == 1:  # beside A, B and C, it means the right one
        rights = [headings.index("answer")]
    answers = [at for at in answers if at not in rights]
    if len(answers) == 1 and rights:  # one heading, merged across its columns
        answers = [at for at in range(answers[0], rights[0]) if at in answers or not cells[at]]
    if len(answers) == 1 or len(rights) > 1:
        raise ValueError(f"head row {number} with {KNOWN_HEADINGS}")
    unknown = [
        cells[at]
        for at, heading in enumerate(headings)
        if heading and at not in questions + answers and not _NUMBERING.fullmatch(heading)
    ]
    if unknown and not rights:
        raise ValueError(
            f'in row {number}, "{unknown[0]:.40}" is not a known heading: head the '
            "column of right answers with Right, or add an empty one if all are votes"
        )
    if all(cells[at] for at in answers):
        answers.sort(key=headings.__getitem__)
    question = _question_column(number, questions, [row for _, row in below])
    return Columns(question, answers, rights[0] if rights else None, trimmed(headings))


def _question_column(number: int, headed: list[int], rows: list[list[str]]) -> int:
    """Of those headed as the question, the one that holds more than the rows' numbers."""
    worded = [
        at
        for at in headed
        if any(cell_at(row, at) and not ROW_NUMBER.fullmatch(row[at]) for row in rows)
    ]
    if len(worded) > 1:
        raise ValueError(f"in row {number}, head only one column with Question")
    return (worded or headed)[0]


def cell_at(cells: list[str], at: int | None) -> str:
    return cells[at] if at is not None and at < len(cells) else ""


def trimmed(cells: list[str]) -> list[str]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def is_known_heading(cell: str) -> bool:
    return any(form.fullmatch(cell.lower()) for form in (_QUESTION, _RIGHT))
