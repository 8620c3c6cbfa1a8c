"""Stores each round and its results, and adds up the scores from them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Row
from typing import NamedTuple

from bittable.classroom.class_file import ClassFile
from bittable.classroom.register import Register
from gateway.games import view_of
from gateway.words import Json

SAME_ROUND_MS = 12 * 3_600_000  # a boot's id can come again on another day
LESSON_BREAK_MS = 30 * 60_000  # rounds that are further apart are of two lessons


class GameFacts(NamedTuple):
    name: str
    title: str
    table: int
    settings: Json


class RoundFacts(NamedTuple):
    session: int
    round: int
    """As the air has it."""
    text: str | None = None
    answers: tuple[str, ...] | None = None
    """None unless it is a question that is marked. Those of one asked aloud are empty."""
    right: tuple[int, ...] = ()
    """Counted from 1; none for a vote."""


class Played(NamedTuple):
    """One seat's result."""

    seat: int
    board: str | None
    time: int
    choice: int | None
    won: bool
    points: int
    details: Json
    """The game's own cells of a row of results."""


@dataclass
class Score:
    points: int = 0
    won: int = 0
    played: int = 0


def stand_in(session: int, seat: int) -> str:
    """In place of a board whose id has not been heard yet."""
    return f"{session}/{seat}"


class Marks:
    def __init__(self, file: ClassFile, register: Register) -> None:
        self._file, self._register = file, register
        self.game: int | None = None
        """The run of a game that new rounds belong to. With None, the next starts another."""
        self.last_holders: dict[str, int] = {}
        """Of boards that have lost theirs in this round, and may still have their hands."""
        self.add_up()

    def add_up(self) -> None:
        """Works out `scores` afresh."""
        self.scores: defaultdict[int, defaultdict[str, Score]] = defaultdict(
            lambda: defaultdict(Score)
        )
        """By pupil and then game, since they were last cleared."""
        self._cleared_after = self._file["cleared_after"] or 0
        self._count("rounds.id > ?", self._cleared_after)
        self._add(self._file.rows("SELECT * FROM carried"), 1)

    def clear_scores(self) -> None:
        """Every result stays."""
        with self._file.change():
            self._file["cleared_after"] = self._file.rows("SELECT max(id) FROM rounds")[0][0]
            self._file.run("DELETE FROM carried")
        self.add_up()

    def record(self, game: GameFacts, facts: RoundFacts, results: list[Played]) -> None:
        """They are stored together. One that is stored already is passed over."""
        with self._file.change():
            number = self.find(facts.session, facts.round, results[0].time)
            number = number or self._add_round(game, facts, results[0].time)
            self._count_round(number, -1)
            for result in results:
                self._add_result(number, facts.session, result)
            self._count_round(number, 1)
            if self._file.rows("SELECT is_over FROM rounds WHERE id = ?", number)[0][0]:
                self._close(number)  # a late result may be the winner's

    def end_round(self, facts: RoundFacts, now: int) -> None:
        """`facts` may have a right answer that had not been heard with the results.

        A round that never ends, as its dealer was killed, keeps its results and has no winner.
        """
        self.last_holders.clear()
        if number := self.find(facts.session, facts.round, now):
            with self._file.change():
                if facts.right:
                    self._file.run(
                        "UPDATE rounds SET right_answers = ? WHERE id = ? AND right_answers = '[]' "
                        "AND id NOT IN (SELECT round FROM corrections)",
                        *(json.dumps(facts.right), number),
                    )
                self._close(number)

    def has_lesson_ended(self, now: int) -> bool:
        """Whether there was a last round, and it was too long ago to be of this lesson."""
        last = self._file.rows("SELECT time FROM rounds ORDER BY id DESC LIMIT 1")
        return bool(last) and now > last[0]["time"] + LESSON_BREAK_MS

    def find(self, session: int, number: int, now: int) -> int | None:
        query = "SELECT max(id) FROM rounds WHERE session = ? AND round = ? AND time > ?"
        return self._file.rows(query, session, number, now - SAME_ROUND_MS)[0][0]  # type: ignore[no-any-return]

    def _add_round(self, game: GameFacts, facts: RoundFacts, time: int) -> int:
        file = self._file
        if not file.rows("SELECT 1 FROM games WHERE id = ? AND name = ?", self.game, game.name):
            self.game = file.run(
                "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?)",
                *(game.name, game.title, time, game.table, json.dumps(game.settings)),
            )
        number = file.rows("SELECT count(*) + 1 FROM rounds WHERE game = ?", self.game)[0][0]
        marking = map(json.dumps, (facts.answers, facts.right)) if facts.answers else (None, None)
        return file.run(
            "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)",
            *(self.game, number, facts.session, facts.round, time, facts.text, *marking),
        )

    def _add_result(self, number: int, session: int, result: Played) -> None:
        file, register = self._file, self._register
        same = "SELECT 1 FROM results WHERE round = ? AND seat = ? AND board IS ?"
        if file.rows(same, number, result.seat, result.board):
            return
        board = result.board or stand_in(session, result.seat)
        pupil = register.holders.get(board) or self.last_holders.get(board)
        if pupil not in register.pupils:
            register.give(board, pupil := register.add())
        query = "SELECT choice, details FROM results WHERE round = ? AND pupil = ?"
        for earlier in file.rows(query, number, pupil):  # from the board that they had before
            if not (result.choice or result.details):
                return
            if earlier["choice"] or earlier["details"]:
                pupil = register.add()
        details = json.dumps(result.details, separators=(",", ":")) if result.details else None
        file.run(
            "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(number, pupil, *result[:-1], details),
        )

    def _close(self, number: int) -> None:
        file = self._file
        query = "SELECT name FROM rounds JOIN games ON games.id = game WHERE rounds.id = ?"
        view = view_of(file.rows(query, number)[0][0])
        with file.change():
            file.run("UPDATE rounds SET is_over = 1 WHERE id = ?", number)
            if view.scores_by_round:
                self._count_round(number, -1)
                rows = file.rows("SELECT pupil, details FROM results WHERE round = ?", number)
                winners = view.winners([json.loads(d) | {"pupil": pupil} for pupil, d in rows])
                file.run(
                    "UPDATE results SET points = pupil IN (SELECT value FROM json_each(?)) "
                    "WHERE round = ?",
                    *(json.dumps([winner["pupil"] for winner in winners]), number),
                )
                self._count_round(number, 1)

    def _count_round(self, number: int, sign: int) -> None:
        if number > self._cleared_after:
            self._count("rounds.id = ?", number, sign)

    def _count(self, which: str, value: int, sign: int = 1) -> None:
        query = (
            "SELECT pupil, name AS game, sum(points) AS points, sum(won) AS won, count(*) AS played"
            " FROM rounds JOIN games ON games.id = rounds.game"
            " JOIN results ON results.round = rounds.id"
            f" WHERE {which} AND NOT is_void GROUP BY pupil, name"
        )
        self._add(self._file.rows(query, value), sign)

    def _add(self, rows: Iterable[Row], sign: int) -> None:
        for row in rows:
            score = self.scores[row["pupil"]][row["game"]]
            score.points += sign * row["points"]
            score.won += sign * row["won"]
            score.played += sign * row["played"]

    def score(self, board: str | None, game: str | None) -> int | None:
        """Of whoever holds the board. None if they have none in that game."""
        own = self.scores.get(self._register.holders.get(board or "", 0))
        score = own.get(game or "") if own else None
        if not score or not score.points and (not score.played or view_of(game).scores_by_round):
            return None
        return score.points
