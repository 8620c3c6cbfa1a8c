"""Who answered what: a sheet of children by questions, kept from the results that are heard."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass, field

from bittable.quiz.questions import Question
from gateway.view.summary import as_text
from gateway.words import Event

MOST_COLUMNS = 500


@dataclass
class Column:
    question: Question | None = None
    """None if it was asked aloud."""
    right: int = 0
    picks: dict[str, int] = field(default_factory=dict)
    """By child; 0 for one who was asked and did not answer."""


class Sheet:
    """A child is a board's id, so that a seat which changes hands gets a new row."""

    def __init__(self, columns: dict[str, Column], seats: dict[str, int]) -> None:
        self.columns, self.seats = columns, seats

    def column(self, session: int, round_number: int) -> Column:
        column = self.columns.setdefault(f"{session}/{round_number}", Column())
        if len(self.columns) > MOST_COLUMNS:
            del self.columns[next(iter(self.columns))]
        return column

    def add(self, result: Event, child: str, right: int) -> None:
        """`right` is 0 for a vote, or if it has not been heard."""
        column = self.column(result["session"], result["round"])
        column.picks[child] = result["choice"] or 0
        column.right = result["choice"] if result["outcome"] == "won" else right or column.right
        self.seats[child] = result["seat"]

    def answered(self) -> list[Column]:
        """Without the questions that were called off."""
        return [column for column in self.columns.values() if column.picks]

    def csv(self, name_of: Callable[[str, int], str | None]) -> str:
        columns, text = self.answered(), io.StringIO()
        headings = [_heading(number, each.question) for number, each in enumerate(columns, 1)]
        rows: list[list[object]] = [
            ["Seat", "Name", "Points", *headings],
            ["", "Right answer", "", *(each.right or "vote" for each in columns)],
        ]
        for child, seat in sorted(self.seats.items(), key=lambda entry: entry[1]):
            points = sum(0 < each.right == each.picks.get(child) for each in columns)
            picks = [each.picks.get(child, "") for each in columns]
            name = as_text(name_of(child, seat) or "")
            rows.append([seat, name, points, *("none" if pick == 0 else pick for pick in picks)])
        got = [[*each.picks.values()].count(each.right) if each.right else "" for each in columns]
        csv.writer(text).writerows([*rows, ["", "Got it right", "", *got]])
        return "\ufeff" + text.getvalue()  # without the mark, Excel does not read it as UTF-8


def _heading(number: int, question: Question | None) -> str:
    if not question:
        return f"Q{number}"
    answers = "; ".join(f"{at}: {answer}" for at, answer in enumerate(question.answers, 1))
    return f"Q{number} {question.text} ({answers})"
