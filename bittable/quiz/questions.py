"""Reads a teacher's questions from a spreadsheet. docs/quiz.md describes the file."""

import re
from dataclasses import dataclass

from bittable.quiz.rows import LOST_TO_A_DATE, Row, read_sheets
from dealer_node.games.quiz.scene import FEWEST_ANSWERS, MOST_ANSWERS
from gateway.errors import UserError

MOST_FILE_BYTES = 1 << 20
MOST_QUESTIONS = 200
LONGEST_QUESTION = 200
LONGEST_ANSWER = 80
FAULTS_NAMED = 5

_LETTERS = "ABCD"
_VOTE = ("", "vote", "poll", "none", "-")
_QUESTION = re.compile(r"questions?( text)?( ?[-(:].*)?")
_ANSWER = re.compile(r"(answer|option|choice)(s| ?[1-9a-f]\b.*)?|[1-9a-f][.)]?")
_RIGHT = re.compile(r"(the )?(right|correct|solution|key|answer key)\b.*")
_PLACE = re.compile(r"(?:answer|option|choice)? ?\(?(?:([1-9])(?:[.,]0+)?|([a-i]))[.)]?")


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, ...]
    right: int
    """Counted from 1; 0 for a vote."""

    def __post_init__(self) -> None:
        if not self.text:
            raise ValueError("the question is missing")
        if len(self.text) > LONGEST_QUESTION:
            raise ValueError(f"a question has at most {LONGEST_QUESTION} characters")
        if not FEWEST_ANSWERS <= len(self.answers) <= MOST_ANSWERS:
            needed = f"{FEWEST_ANSWERS} to {MOST_ANSWERS}"
            raise ValueError(f"a question needs {needed} answers, and this has {len(self.answers)}")
        for number, answer in enumerate(self.answers, 1):
            if not answer:
                raise ValueError(f"answer {number} is empty")
            if len(answer) > LONGEST_ANSWER:
                raise ValueError(f"answer {number} has over {LONGEST_ANSWER} characters")
            if self.answers.count(answer) > 1:
                raise ValueError(f'two answers are "{answer}"')
        if self.right not in range(len(self.answers) + 1):
            raise ValueError("the right answer is none of the answers")


@dataclass(frozen=True)
class _Columns:
    question: int
    answers: list[int]
    right: int | None
    width: int


def read_questions(name: str, data: bytes) -> list[Question]:
    """Raises UserError, which names the bad rows."""
    try:
        if len(data) > MOST_FILE_BYTES:
            raise ValueError(f"it is over {MOST_FILE_BYTES >> 20} MB")
        columns, rows = _find_questions(read_sheets(data))
        if not rows:
            raise ValueError("it has no questions: give each a row, with its answers beside it")
        if len(rows) > MOST_QUESTIONS:
            raise ValueError(f"it has over {MOST_QUESTIONS} questions")
    except ValueError as error:
        raise UserError(f"{name}: {error}") from None
    questions, faults = [], []
    for number, cells in rows:
        try:
            questions.append(_under(columns, cells) if columns else _without_headings(cells))
        except ValueError as error:
            faults.append(f"{name}, row {number}: {error}")
    if faults:
        more = len(faults) - FAULTS_NAMED
        raise UserError("\n".join(faults[:FAULTS_NAMED] + [f"and {more} more"] * (more > 0)))
    return questions


def _find_questions(sheets: list[list[Row]]) -> tuple[_Columns | None, list[Row]]:
    """Below the first row of headings; or with none, the first sheet's, below any title."""
    for rows in sheets:
        for at, (number, cells) in enumerate(rows):
            if columns := _columns(number, cells):
                # A template numbers its empty rows.
                used = [columns.question, *columns.answers]
                below = [row for row in rows[at + 1 :] if row[1] != cells]
                return columns, [row for row in below if any(_cell(row[1], c) for c in used)]
    rows = next((rows for rows in sheets if rows), [])
    while rows and len(filled := [*filter(None, rows[0][1])]) == 1 and "?" not in filled[0]:
        rows = rows[1:]
    return None, rows


def _columns(number: int, cells: list[str]) -> _Columns | None:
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
    if len(answers) < FEWEST_ANSWERS or len(rights) > 1:
        raise ValueError(
            f"head row {number} with Question, Answer 1, Answer 2 and so on, and Right"
        )
    if not rights and any(cells[answers[-1] + 1 :]):
        raise ValueError(f"in row {number}, head the column of right answers with Right")
    if all(cells[at] for at in answers):
        answers.sort(key=headings.__getitem__)
    width = max(at for at, cell in enumerate(cells) if cell) + 1
    return _Columns(questions[0], answers, rights[0] if rights else None, width)


def _cell(cells: list[str], at: int | None) -> str:
    return cells[at] if at is not None and at < len(cells) else ""


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]


def _under(columns: _Columns, cells: list[str]) -> Question:
    if any(cells[columns.width :]):
        raise ValueError("it has more cells than there are headings: is a comma not in quotes?")
    answers = _trimmed([_cell(cells, at) for at in columns.answers])
    return _question(_cell(cells, columns.question), answers, _cell(cells, columns.right))


def _without_headings(cells: list[str]) -> Question:
    text, *answers = _trimmed(cells[next(at for at, cell in enumerate(cells) if cell) :])
    right = answers.pop() if answers else ""
    try:
        return _question(text, _trimmed(answers), right)
    except ValueError as error:
        raise ValueError(f'{error} (a row ends with its right answer, or "vote")') from None


def _question(text: str, answers: list[str], right: str) -> Question:
    if LOST_TO_A_DATE in (text, *answers, right):
        raise ValueError("a cell has become a date: type it again after an apostrophe, as in '1/2")
    Question(text, tuple(answers), 0)
    return Question(text, tuple(answers), _right(right, answers))


def _right(cell: str, answers: list[str]) -> int:
    """By its text, its number or its letter."""
    by_text = [at for at, answer in enumerate(answers, 1) if answer == cell] or [
        at for at, answer in enumerate(answers, 1) if answer.casefold() == cell.casefold()
    ]
    found = set(by_text)
    if place := _PLACE.fullmatch(cell.lower()):
        number = int(place[1]) if place[1] else ord(place[2]) - ord("a") + 1
        found |= {number} if number <= len(answers) else set()
    if len(found) > 1:
        ways = [f'"answer {_LETTERS[at - 1]}" for "{answers[at - 1]}"' for at in sorted(found)]
        raise ValueError(f'the right answer "{cell}" could mean two: write {", or ".join(ways)}')
    if not found and cell.lower() not in _VOTE:
        raise ValueError(
            f'the right answer "{cell[:LONGEST_ANSWER]}" is not one answer\'s text, '
            f"number (1 to {len(answers)}) or letter"
        )
    return found.pop() if found else 0
