"""Reads a teacher's questions from a spreadsheet. docs/quiz.md describes the file."""

import math
import re
from dataclasses import dataclass, replace

from bittable.quiz.columns import (
    KNOWN_HEADINGS,
    ROW_NUMBER,
    Columns,
    cell_at,
    find_questions,
    is_known_heading,
    trimmed,
)
from bittable.quiz.rows import LOST_TO_A_DATE, Number, Row, read_sheets
from dealer_node.games.quiz.scene import FEWEST_ANSWERS, MOST_ANSWERS
from gateway.errors import UserError

MOST_FILE_BYTES = 1 << 20
MOST_QUESTIONS = 200
LONGEST_QUESTION = 200
LONGEST_ANSWER = 80
FAULTS_NAMED = 5

_LETTERS = "ABCD"
_VOTE = ("vote", "poll")
_NO_MARK = ("", "none", "-")
_TRUE_OR_FALSE = (["True", "False"], ["Yes", "No"])
_LETTERED = re.compile(r"((answer|option|choice) ?)?[a-f]\b.*")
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


def read_questions(name: str, data: bytes) -> list[Question]:
    """Raises UserError, which names the bad rows."""
    try:
        if len(data) > MOST_FILE_BYTES:
            raise ValueError(f"it is over {MOST_FILE_BYTES >> 20} MB")
        columns, rows = find_questions(read_sheets(data))
        if not rows:
            raise ValueError("it has no questions: give each a row, with its answers beside it")
        if not columns and _looks_like_headings(rows):
            raise ValueError(
                f"row {rows[0][0]} looks like headings, but the known ones are {KNOWN_HEADINGS}"
            )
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


def count_questions(questions: list[Question]) -> str:
    """With the votes, so that a teacher sees at once if marks have gone missing."""
    votes = sum(not question.right for question in questions)
    which = {0: "none is a vote", 1: "1 is a vote"}.get(votes, f"{votes} are votes")
    return f"{len(questions)} question{'s' * (len(questions) != 1)}, of which {which}"


def _looks_like_headings(rows: list[Row]) -> bool:
    """The first row is no question, and is either worded as headings or unlike all the rest."""
    first, *rest = (cells for _, cells in rows)
    if "?" in "".join(first):
        return False
    try:
        _without_headings(first)
    except ValueError:
        words = [cell.lower() for cell in first if cell]
        endings = "".join(word[-1] for word in words if not word[:-1].isdigit())
        return (
            any(map(is_known_heading, words))
            or (len(words[0].split()) == 1 and ("ab" in endings or "12" in endings))
            or (bool(rest) and all("?" in "".join(cells) for cells in rest))
        )
    return False


def _under(columns: Columns, cells: list[str]) -> Question:
    headings = columns.headings
    if any(cells[len(headings) :]):
        raise ValueError("it has more cells than there are headings: is a comma not in quotes?")
    if columns.right is None and not all(
        heading or not cell or (ROW_NUMBER.fullmatch(cell) and at < columns.question)
        for at, (heading, cell) in enumerate(zip(headings, cells, strict=False))
    ):
        raise ValueError("a cell has no heading: head the column of right answers with Right")
    text, right = cell_at(cells, columns.question), cell_at(cells, columns.right)
    if not columns.answers:
        return _true_or_false(text, right)
    answers = trimmed([cell_at(cells, at) for at in columns.answers])
    if not right and (mark := _stray_mark(answers)):
        raise ValueError(
            f'"{mark[:LONGEST_ANSWER]}" is among the answers, but looks like the mark: move it '
            'under the heading Right, or write "vote" there if it is an answer'
        )
    is_lettered = all(_LETTERED.fullmatch(headings[at]) for at in columns.answers)
    return _question(text, answers, right, is_lettered)


def _stray_mark(answers: list[str]) -> str:
    """In a row that is typed short, the mark lands in an answer's column."""
    for at in range(FEWEST_ANSWERS, len(answers)):
        cell, before = answers[at], [*filter(None, answers[:at])]
        place = _place(cell)
        is_odd_one = place and not any(_place(each) or each[0].isdigit() for each in before)
        if _by_text(cell, before) or 0 < place <= at or is_odd_one or cell.lower() in _VOTE:
            return cell
    return ""


def _true_or_false(text: str, right: str) -> Question:
    for answers in _TRUE_OR_FALSE:
        for answer in answers:
            if right.capitalize() in (answer, answer[0]):
                return _question(text, answers, answer)
    raise ValueError(
        "with no columns of answers, the right one is True, False, Yes or No: "
        f"for others, use the headings {KNOWN_HEADINGS}"
    )


def _without_headings(cells: list[str]) -> Question:
    text, *answers = trimmed(cells[next(at for at, cell in enumerate(cells) if cell) :])
    if answers and ROW_NUMBER.fullmatch(text) and "?" in answers[0]:
        text, *answers = answers
    if answers and "?" not in text and answers[0].endswith("?"):
        raise ValueError(
            f"the question seems to be in the second cell: add the headings {KNOWN_HEADINGS}"
        )
    right = answers.pop() if answers else ""
    if answers and answers[-1] and right.lower() in _NO_MARK and not _by_text(right, answers):
        raise ValueError(f'"{right}" may be an answer: end the row with "vote", or the right one')
    try:
        return _question(text, trimmed(answers), right)
    except ValueError as error:
        raise ValueError(f'{error} (a row ends with its right answer, or "vote")') from None


def _question(text: str, answers: list[str], right: str, is_lettered: bool = False) -> Question:
    if LOST_TO_A_DATE in (text, *answers, right):
        raise ValueError("a cell has become a date: type it again after an apostrophe, as in '1/2")
    if ROW_NUMBER.fullmatch(text):
        raise ValueError(
            f'the question is only "{text[:LONGEST_ANSWER]}": '
            "head the column of its words with Question, or write it out"
        )
    question = Question(str(text), tuple(map(str, answers)), 0)
    return replace(question, right=_right(right, answers, is_lettered))


def _by_text(cell: str, answers: list[str]) -> set[int]:
    """The answers that the cell repeats: exactly, or else in another case or number format."""

    def loosely(answer: str) -> bool:
        if isinstance(cell, Number) and isinstance(answer, Number):
            return math.isclose(cell.value, answer.value)
        return answer.casefold() == cell.casefold()

    exact = {at for at, answer in enumerate(answers, 1) if answer == cell}
    return exact or {at for at, answer in enumerate(answers, 1) if loosely(answer)}


def _place(cell: str) -> int:
    """The place that a number or a letter names, or 0."""
    if not (place := _PLACE.fullmatch(cell.lower())):
        return 0
    return int(place[1]) if place[1] else ord(place[2]) - ord("a") + 1


def _right(cell: str, answers: list[str], is_lettered: bool) -> int:
    """By its text, its number or its letter."""
    found = _by_text(cell, answers)
    # Under A, B and C a place would be given as a letter, so a number is the answer itself.
    is_the_answer = found and is_lettered and cell[0].isdigit()
    if 0 < _place(cell) <= len(answers) and not is_the_answer:
        found.add(_place(cell))
    if len(found) > 1:
        ways = [f'"answer {_LETTERS[at - 1]}" for "{answers[at - 1]}"' for at in sorted(found)]
        raise ValueError(f'the right answer "{cell}" could mean two: write {", or ".join(ways)}')
    if not found and cell.lower() not in _VOTE + _NO_MARK:
        raise ValueError(
            f'the right answer "{cell[:LONGEST_ANSWER]}" is not one answer\'s text, '
            f"number (1 to {len(answers)}) or letter"
        )
    return found.pop() if found else 0
