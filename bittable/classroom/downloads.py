"""A class's marks, answers and results as grids for a spreadsheet."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from sqlite3 import Row

from bittable.classroom.markbook import labels_of, markbook_of
from bittable.classroom.recorder import DETAILS
from bittable.classroom.register import Pupil
from bittable.classroom.school_class import SchoolClass
from bittable.sheets.grid_csv import as_csv
from gateway.games import view_of
from gateway.log.record import iso_time

Cells = list[str | int | None]
GRIDS = ("marks", "results", "answers")
RESULT_COLUMNS = (
    "name", "surname", "title", "number", "question", "answer", "outcome", "points", "session",
    "round", "game", "seat", *DETAILS, "table", "time", "board",
)  # fmt: skip


def file_name(class_name: str, what: str = "") -> str:
    """One that every system takes, such as "Year 7-marks.csv"."""
    stem = " ".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", class_name).split()).strip(". ")
    return (stem or "class") + what


def csv_file(school_class: SchoolClass, what: str, game: int = 0) -> tuple[str, str]:
    """The name and the text of one of GRIDS. `game` is for the answers."""
    grids = {
        "marks": marks_grid(school_class),
        "results": results_grid(school_class),
        "answers": answers_grid(school_class, game),
    }
    columns = markbook_of(school_class).columns if what == "answers" and game else []
    titles = [f"{each.date} {each.title}" for each in columns if each.id == game]
    return file_name(" ".join([school_class.name, *titles]), f"-{what}.csv"), as_csv(grids[what])


def marks_grid(school_class: SchoolClass) -> Iterator[Cells]:
    book = markbook_of(school_class)
    has_ids = any(row.pupil.school_id for row in book.rows)
    yield ["Name", "Surname", *["School id"] * has_ids, *(each.heading for each in book.columns)]
    for pupil, label, marks in book.rows:
        yield [*_names(pupil, label), *[pupil.school_id] * has_ids, *marks]


def results_grid(school_class: SchoolClass) -> Iterator[Cells]:
    """Every result that the class has."""
    pupils, labels = school_class.register.pupils, labels_of(school_class)
    yield list(RESULT_COLUMNS)
    for row in school_class.file.each(
        "SELECT pupil, title, number, text, answers, right_answers, is_void, choice, won, points,"
        " session, rounds.round, name, seat, details, table_number, results.time, board"
        " FROM rounds JOIN games ON games.id = game JOIN results ON results.round = rounds.id"
        " ORDER BY rounds.id, seat"
    ):
        details = json.loads(row["details"] or "{}")
        yield [
            *_names(pupils[row["pupil"]], labels[row["pupil"]]),
            *(row["title"], row["number"], row["text"], row["choice"], _outcome(row)),
            row["points"] * (not row["is_void"]),
            *(row["session"], row["round"], row["name"], row["seat"], *map(details.get, DETAILS)),
            *(row["table_number"], iso_time(row["time"]), row["board"]),
        ]


def _names(pupil: Pupil, label: str) -> tuple[str, str]:
    return (pupil.name if pupil.surname else label), pupil.surname


def _outcome(result: Row) -> str:
    if result["is_void"]:
        return "void"
    if not result["details"] and not result["choice"]:
        return "no answer"
    if result["right_answers"] == "[]":
        return "vote"
    if view_of(result["name"]).scores_by_round and result["won"] and not result["points"]:
        return "solved"  # but another won the round
    words = ("wrong", "right") if result["answers"] else ("lost", "won")
    return words[bool(result["won"])]


def has_answers(school_class: SchoolClass) -> bool:
    query = "SELECT 1 FROM rounds WHERE answers IS NOT NULL AND id > ? ORDER BY id DESC LIMIT 1"
    return bool(school_class.file.rows(query, school_class.file["cleared_after"] or 0))


def answers_grid(school_class: SchoolClass, game: int = 0) -> Iterator[Cells]:
    """Children by questions: those of one game, or all since the scores were last cleared."""
    file, labels = school_class.file, labels_of(school_class)
    which, value = ("game =", game) if game else ("id >", file["cleared_after"] or 0)
    chosen = f"answers IS NOT NULL AND {which} ?"
    questions = file.rows(f"SELECT * FROM rounds WHERE {chosen} ORDER BY id", value)
    results = defaultdict[int, dict[int, Row]](dict)
    seats, got = {}, defaultdict[int, int](int)
    for row in file.each(
        "SELECT id, pupil, seat, choice, won, points * NOT is_void AS points FROM rounds"
        f" JOIN results ON results.round = id WHERE {chosen} ORDER BY id",
        value,
    ):
        results[row["pupil"]][row["id"]], seats[row["pupil"]] = row, row["seat"]
        got[row["id"]] += row["won"]
    rights = [_right_answers(question) for question in questions]
    yield ["Seat", "Name", "Points", *(_heading(at, each) for at, each in enumerate(questions, 1))]
    yield ["", "Right answer", "", *rights]
    for pupil in sorted(seats, key=seats.__getitem__):
        own = results[pupil]
        picks = [own[q["id"]]["choice"] or "none" if q["id"] in own else "" for q in questions]
        yield [seats[pupil], labels[pupil], sum(each["points"] for each in own.values()), *picks]
    marked = zip(questions, rights, strict=True)
    counts: Cells = ["" if right in ("vote", "void") else got[q["id"]] for q, right in marked]
    yield ["", "Got it right", "", *counts]


def _right_answers(question: Row) -> str:
    right = " or ".join(map(str, json.loads(question["right_answers"])))
    return "void" if question["is_void"] else right or "vote"


def _heading(number: int, question: Row) -> str:
    if not question["text"]:
        return f"Q{number}"
    answers = enumerate(json.loads(question["answers"]), 1)
    return f"Q{number} {question['text']} ({'; '.join(f'{at}: {text}' for at, text in answers)})"
