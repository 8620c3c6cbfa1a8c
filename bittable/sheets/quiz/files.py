"""Reads a file of questions, and writes one."""

from collections.abc import Callable, Iterator
from itertools import islice

from bittable.sheets.cells import Row
from bittable.sheets.grid import is_workbook, lines_of, open_text, read_grids
from bittable.sheets.grid_csv import as_csv
from bittable.sheets.headings import HEADINGS_WITHIN_ROWS
from bittable.sheets.quiz.columns import (
    KNOWN_HEADINGS,
    Columns,
    columns_under,
    find_headings,
    guessed_columns,
    looks_like_headings,
    with_lower_headings,
)
from bittable.sheets.quiz.moodle import MOST_TEXT_LINES, read_moodle
from bittable.sheets.quiz.question import MOST_QUESTIONS, Question, check_quiz
from bittable.sheets.quiz.rows import under, without_headings
from bittable.sheets.reading import MOST_ROWS, Item, Reading, naming_the_file, opened
from dealer_node.games.quiz.scene import MOST_ANSWERS
from gateway.words import Json

_NOTHING = "it has no questions: give each a row, with its answers beside it"


def read_questions(name: str, data: bytes, notify: Callable[[str], None]) -> list[Question]:
    """With no preview. Raises UserError, which names the cause."""
    items = read_quiz(name, data).settled(name, _NOTHING, notify)
    with naming_the_file(name):
        check_quiz(questions := [question_of(item.fields) for item in items])
    return questions


def question_of(fields: Json) -> Question:
    answers, right = tuple(map(str, fields["answers"])), tuple(fields["right"])
    return Question(str(fields["text"]), answers, right, fields["seconds"], fields["picture"])


def read_quiz(name: str, data: bytes, meanings: list[str] | None = None) -> Reading:
    """`meanings` are the teacher's, for each column. Raises UserError if nothing can be shown."""
    with naming_the_file(name):
        reading = _read(data, meanings)
    for item in reading.items:
        with item.checking():
            question_of(item.fields)
    return reading


def _read(data: bytes, meanings: list[str] | None) -> Reading:
    grids = read_grids(opened(data), MOST_ROWS)
    tops = [list(islice(grid.rows, HEADINGS_WITHIN_ROWS)) for grid in grids]
    headed = [at for at, top in enumerate(tops) if find_headings(top) is not None]
    filled = headed or [at for at, top in enumerate(tops) if top]
    if not filled:
        raise ValueError(_NOTHING)
    grid, top = grids[filled[0]], tops[filled[0]]
    is_text = not (headed or is_workbook(opened(data)))
    lines = islice(lines_of(open_text(opened(data))), MOST_TEXT_LINES + 1) if is_text else ()
    if items := read_moodle([line.rstrip("\n") for line in lines]):
        reading = Reading(items=_limited(items))
    else:
        reading = (_headed if headed else _unheaded)([*top, *grid.rows], meanings)
    reading.notes += [grid.note] * bool(grid.note)
    if len(filled) > 1:
        reading.notes.append(f"only the first of its {len(filled)} sheets of questions was read.")
    return reading


def _limited(items: Iterator[Item]) -> list[Item]:
    first = list(islice(items, MOST_QUESTIONS))
    if next(items, None):
        raise ValueError(f"it has over {MOST_QUESTIONS:,} questions")
    return first


def _headed(rows: list[Row], meanings: list[str] | None) -> Reading:
    at = find_headings(rows) or 0
    if rows[at + 1 :] and (joined := with_lower_headings(rows[at], rows[at + 1])):
        at += 1
        rows[at] = joined
    below = [row for row in rows[at + 1 :] if row.filled != rows[at].filled]
    columns = columns_under(rows[at], rows[at - 1] if at else None, below)
    return _by_columns(Columns(columns.headings, meanings) if meanings else columns, below)


def _by_columns(columns: Columns, rows: list[Row]) -> Reading:
    every = (under(columns, row) for row in rows)
    # A template numbers its empty rows.
    items = _limited(i for i in every if i.fields["text"] or i.fields["answers"] or i.is_in_doubt)
    return Reading(columns.headings, columns.meanings, items, columns.notes, columns.doubt)


def _unheaded(rows: list[Row], meanings: list[str] | None) -> Reading:
    titles = next((at for at, row in enumerate(rows) if not _is_title(row)), len(rows))
    if not any((rows := rows[titles:]) and row.filled for row in rows):
        raise ValueError(_NOTHING)
    first = rows[0]
    has_headings = first.filled and _is_unusable(first) and looks_like_headings(first, rows[1:])
    columns, is_template = guessed_columns(rows)
    rows = rows[1:] if has_headings else rows
    if meanings or is_template or has_headings:
        reading = _by_columns(Columns([], meanings or columns.meanings), rows)
    else:
        reading = Reading([], columns.meanings, _limited(map(without_headings, rows)))
    reading.headings = [first.at(at) for at in range(len(reading.meanings))]
    if has_headings and not meanings:
        known = f"the known ones are {KNOWN_HEADINGS}"
        reading.doubt = f"row {first.number} looks like headings, but {known}"
    return reading


def _is_title(row: Row) -> bool:
    return len(row.filled) == 1 and "?" not in row.filled[0] and not row.doubt


def _is_unusable(row: Row) -> bool:
    item = without_headings(row)
    with item.checking():
        question_of(item.fields)
    return bool(item.fault)


def quiz_file(questions: list[Question]) -> str:
    """CSV that reads as the same questions."""
    pictures = any(each.picture for each in questions)
    numbered = (f"Answer {at + 1}" for at in range(MOST_ANSWERS))
    rows = [["Question", *numbered, "Right", "Seconds", *["Picture"] * pictures]]
    for each in questions:
        answers = [*each.answers, *[""] * (MOST_ANSWERS - len(each.answers))]
        right = ", ".join(f"answer {chr(64 + at)}" for at in each.right) or "vote"
        seconds = str(each.seconds or "")
        rows.append([each.text, *answers, right, seconds, *[each.picture] * pictures])
    return as_csv(rows)
