"""A class's marks: a row for each child and a column for each game, and one game in detail."""

import json
from collections import Counter, defaultdict
from datetime import datetime
from typing import NamedTuple

from bittable.classroom.register import Pupil
from bittable.classroom.school_class import SchoolClass
from gateway.games import view_of
from gateway.words import Json


class GameColumn(NamedTuple):
    id: int
    game: str
    title: str
    started: int
    out_of: int | None
    """None for a game that has no most."""

    @property
    def date(self) -> str:
        """Where this computer is."""
        return datetime.fromtimestamp(self.started / 1000).date().isoformat()

    @property
    def heading(self) -> str:
        return f"{self.date} {self.title}" + f" (out of {self.out_of})" * (self.out_of is not None)


class PupilRow(NamedTuple):
    pupil: Pupil
    label: str
    marks: list[int | None]
    """By column; None for an absence."""


class Markbook(NamedTuple):
    name: str
    columns: list[GameColumn]
    rows: list[PupilRow]


def labels_of(school_class: SchoolClass) -> dict[int, str]:
    """For every pupil. One with no name is called after the last board that they held."""
    register = school_class.register
    query = "SELECT pupil, board FROM holdings WHERE pupil IS NOT NULL ORDER BY id"
    boards = {pupil: board for pupil, board in school_class.file.rows(query) if "/" not in board}
    return {
        pupil.id: register.labels.get(pupil.id)
        or f"{'Bot' if pupil.is_bot else 'No name'} {boards.get(pupil.id, '')[:4] or pupil.id}"
        for pupil in register.pupils.values()
    }


def markbook_of(school_class: SchoolClass) -> Markbook:
    file, marks = school_class.file, defaultdict[int, dict[int, int]](dict)
    for game, pupil, points in file.each(
        "SELECT game, pupil, sum(points * NOT is_void) FROM rounds"
        " JOIN results ON results.round = id GROUP BY game, pupil"
    ):
        marks[pupil][game] = points
    register = school_class.register
    pupils = register.children()  # even with no marks, so that the teacher can delete any name
    others = (p for p in register.pupils.values() if (p.name if p.is_bot else not p.name))
    pupils += [pupil for pupil in others if pupil.id in marks]
    pupils.sort(key=lambda p: (p.is_bot, not p.name, p.position is None, p.position, p.id))
    played = {game for pupil in pupils for game in marks[pupil.id]}
    columns = [
        GameColumn(number, game, title, started, _out_of(game, rounds, questions, marked))
        for number, game, title, started, rounds, questions, marked in file.each(
            "SELECT games.id, name, title, started, sum(is_over AND NOT is_void),"
            " count(answers),"
            " count(CASE WHEN right_answers != '[]' AND NOT is_void THEN 1 END)"
            " FROM games JOIN rounds ON game = games.id GROUP BY games.id"
        )
        if number in played
    ]
    labels = labels_of(school_class)
    rows = [PupilRow(p, labels[p.id], [marks[p.id].get(c.id) for c in columns]) for p in pupils]
    return Markbook(school_class.name, columns, rows)


def _out_of(game: str, rounds: int, questions: int, marked: int) -> int | None:
    return marked if questions else rounds if view_of(game).scores_by_round else None


def rounds_of(school_class: SchoolClass, game: int) -> list[Json]:
    """Each round of one game, with how the class did. Bots are not counted."""
    file, picks = school_class.file, defaultdict[int, Counter[int | None]](Counter)
    won = Counter[int]()
    for number, name, choice, has_won, points in file.each(
        "SELECT rounds.id, games.name, choice, won, points FROM rounds"
        " JOIN games ON games.id = game JOIN results ON results.round = rounds.id"
        " JOIN pupils ON pupils.id = pupil WHERE game = ? AND NOT is_bot",
        game,
    ):
        picks[number][choice] += 1
        won[number] += points if view_of(name).scores_by_round else has_won
    corrected = {row[0] for row in file.rows("SELECT round FROM corrections WHERE kind = 'right'")}
    rounds = []
    for row in file.rows("SELECT * FROM rounds WHERE game = ? ORDER BY id", game):
        own, answers = picks[row["id"]], json.loads(row["answers"] or "[]")
        rounds.append(
            {
                "id": row["id"],
                "number": row["number"],
                "text": row["text"],
                "answers": [{"text": text, "picks": own[at]} for at, text in enumerate(answers, 1)],
                "right": json.loads(row["right_answers"] or "[]"),
                "played": own.total(),
                "won": won[row["id"]],
                "is_void": bool(row["is_void"]),
                "is_corrected": row["id"] in corrected,
            }
        )
    return rounds
