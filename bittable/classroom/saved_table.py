"""Makes a class of a saved table, the JSON in which release 1.1 kept one."""

import csv
import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import datetime
from hashlib import sha256
from itertools import groupby
from typing import Annotated, Any

from bittable.classroom.board_slot import board_id
from bittable.classroom.class_file import ClassFile
from bittable.classroom.marks import LESSON_BREAK_MS, GameFacts, Played, RoundFacts
from bittable.classroom.quizmaster import title_of
from bittable.classroom.recorder import DETAILS
from bittable.classroom.school_class import SchoolClass
from bittable.classroom.stored import (
    BIG,
    FAULTS,
    BoardId,
    Count,
    QuizProgress,
    StoredQuiz,
    StoredTable,
    Within,
    structured,
)
from bittable.sheets.class_list.entries import MAX_NAME
from bittable.sheets.quiz.question import Question
from dealer_node.games import GAMES
from dealer_node.games.quiz import QUIZ_GAME
from dealer_node.games.quiz.scene import MOST_ANSWERS
from dealer_node.hosted import player_of
from gateway.errors import UserError
from gateway.games import view_of
from gateway.log.record import ms_of
from gateway.view.commentary import game_title
from gateway.view.summary import CSV_COLUMNS
from protocol.results import BLACKJACK_NAME, BULLS_NAME

FORMAT = "bittable-table"
VERSION = 1
LARGEST_SAVED_TABLE = 8 * 1024 * 1024
_Rounds = dict[tuple[int, int], list[dict[str, str]]]


@dataclass
class _Standing:
    player: Count
    balance: Annotated[int, Within(-BIG, BIG)]
    won: Count
    lost: Count
    wins: Count
    scores: dict[int, int]


@dataclass
class _Question:
    text: str
    answers: tuple[str, ...]
    right: int
    """0 for a vote."""


@dataclass
class _Column:
    question: _Question | None
    right: int
    picks: dict[str, int]
    """By board, or "seat 3"; 0 for one who did not answer."""


@dataclass
class _Quiz:
    version: Annotated[int, Within(1, 1)]
    name: str
    questions: list[_Question]
    done: Count
    columns: dict[Annotated[str, re.compile(r"\d+/\d+")], _Column]
    seats: dict[str, int]


@dataclass
class _Results:
    standings: list[_Standing]
    seats: dict[int, BoardId]
    names: dict[BoardId, Annotated[str, re.compile(rf"[^\x00-\x1f]{{0,{MAX_NAME}}}")]]
    results: list[str]
    quiz: _Quiz | None


def from_saved_table(text: bytes, name: str) -> ClassFile:
    if len(text) > LARGEST_SAVED_TABLE:
        raise UserError("it is too big to be a saved table")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise UserError("it is neither a class file nor a saved table") from None
    file = migrate(data, name, round(time.time() * 1000))
    file["saved_table"] = sha256(text).hexdigest()
    return file


def migrate(data: Any, name: str, now: int) -> ClassFile:
    """In memory. Raises UserError, with the field that is wrong."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise UserError("it is neither a class file nor a saved table")
    if data.get("version") != VERSION:
        raise UserError(f"its version is not {VERSION}, so a later release may have written it")
    data = {"game": "", "quiz": None} | data  # which may be left out
    table, old = _read(data | {"seats": []}, StoredTable), _read(data, _Results)
    made = SchoolClass(ClassFile.new(name), lambda: 0)  # each board was held from the start
    try:
        with made.file.change():
            _add_pupils(made, table, old)
            _add_rounds(made, old, now)
            made.store(replace(table, seats=_carry_standings(made, old)))
    except FAULTS:
        raise UserError('its "results" is missing or damaged') from None
    return made.file


def _read(data: Any, kind: Any) -> Any:
    """A field at a time, so that the error can name it."""
    found = {}
    for each in fields(kind):
        try:
            found[each.name] = structured(data[each.name], each.type)  # type: ignore[arg-type]
        except FAULTS:
            raise UserError(f'its "{each.name}" is missing or damaged') from None
    return kind(**found)


def _add_pupils(made: SchoolClass, table: StoredTable, old: _Results) -> None:
    bots = [board_id(token).hex() for token in table.bots]
    for position, board in enumerate(dict.fromkeys([*old.names, *bots]), 1):
        name, is_bot = old.names.get(board, ""), board in bots
        if is_bot:
            name = re.sub(r"^\((stopped|helped)\) | \(stopped\)$", "", name)
        made.register.give(board, pupil := made.register.add(name, is_bot=is_bot))
        if name and not is_bot:
            made.file.run("UPDATE pupils SET position = ? WHERE id = ?", position, pupil)


def _add_rounds(made: SchoolClass, old: _Results, now: int) -> None:
    marks, quiz = made.marks, old.quiz or _Quiz(1, "", [], 0, {}, {})
    before: tuple[object, ...] = ()
    last_time, asked = 0, list[_Question]()
    for (session, number), rows in _rounds(old, quiz, now).items():
        game, column = rows[0]["game"], quiz.columns.get(f"{session}/{number}")
        results = [_played(row, old) for row in rows]
        question = column.question if column else None
        kind = game, bool(question), not question and session
        if kind != before or question in asked or results[0].time > last_time + LESSON_BREAK_MS:
            marks.game, asked = None, []
        asked += [question] if question else []
        before, last_time, facts = kind, results[0].time, RoundFacts(session, number)
        if game == QUIZ_GAME.name:
            right = {column.right} if column else {each.choice for each in results if each.won}
            facts = facts._replace(
                text=question.text if question else None,
                answers=question.answers if question else ("",) * MOST_ANSWERS,
                right=tuple(each for each in right if each),
            )
        title = title_of(quiz.name) if question in quiz.questions else game_title(game)
        marks.record(GameFacts(game, title, int(rows[0]["table"]), {}), facts, results)
        marks.end_round(facts, last_time)
    done = quiz.done % (len(quiz.questions) or 1)
    questions = [Question(q.text, q.answers, (q.right,) * bool(q.right)) for q in quiz.questions]
    made.store(StoredQuiz(quiz.name, questions))
    made.store(QuizProgress(done, marks.game if done and asked == quiz.questions[:done] else None))


def _rounds(old: _Results, quiz: _Quiz, now: int) -> _Rounds:
    """In the order of play. The sheet of answers can go further back than the rows."""
    rounds: _Rounds = {}
    for row in csv.DictReader(old.results, CSV_COLUMNS):
        rounds.setdefault((int(row["session"]), int(row["round"])), []).append(row)
    first = next(iter(rounds.values()))[0] if rounds else {}
    common = {
        "game": QUIZ_GAME.name,
        "table": first.get("table", "1"),
        "time": first.get("time") or datetime.fromtimestamp(now / 1000).isoformat(),
    }
    older: _Rounds = {}
    for key, column in quiz.columns.items():
        session, number = map(int, key.split("/"))
        rows = [common | row for row in _rows_of(column, quiz)]
        if (session, number) in rounds:  # it may have a board that a row lacks
            boards = {row["seat"]: row["board"] for row in rows}
            for row in rounds[session, number]:
                row["board"] = row["board"] or boards.get(row["seat"], "")
        elif rows:
            older[session, number] = rows
    by_session = groupby(older.items(), lambda item: item[0][0])
    return dict(item for _, own in by_session for item in sorted(own)) | rounds


def _rows_of(column: _Column, quiz: _Quiz) -> Iterator[dict[str, str]]:
    for child, pick in column.picks.items():
        is_right = 0 < column.right == pick
        yield {
            "seat": str(quiz.seats.get(child, 0)),
            "board": "" if child.startswith("seat") else child,
            "player": str(pick or ""),
            "winner": "player" * is_right,
            "winnings": str(int(is_right)),
        }


def _played(row: dict[str, str], old: _Results) -> Played:
    seat, game = int(row["seat"]), row["game"]
    cells = {
        name: int(row[name]) if re.fullmatch(r"-?\d+", row[name]) else row[name]
        for name in DETAILS
        if row.get(name)
    }
    is_pick = view_of(game) is view_of(QUIZ_GAME.name)
    return Played(
        seat,
        row["board"] or old.seats.get(seat),
        ms_of(row["time"]),
        int(row["player"]) if is_pick and row["player"] else None,
        row["winner"] == "player" or row.get("solved") == "1",
        int(row["winnings"] or 0),
        {} if is_pick else cells,
    )


def _carry_standings(made: SchoolClass, old: _Results) -> list[str | None]:
    """Keeps each seat's scores, even where the results do not add up to them. Returns the seats."""
    names = {game.number: game.name for game in GAMES}
    boards = {player_of(board): board for board in (*old.names, *old.seats.values())}
    seats = [boards.get(standing.player) for standing in old.standings]
    for board, standing in zip(seats, old.standings, strict=True):
        due = {names[game]: (s, 0, 0) for game, s in standing.scores.items() if game in names}
        due[BLACKJACK_NAME] = standing.balance, standing.won, standing.won + standing.lost
        due[BULLS_NAME] = standing.wins, 0, 0
        if not any(map(any, due.values())):
            continue
        pupil = made.register.holders.get(board or "") or made.register.add()
        if board:
            made.register.give(board, pupil)
        for game, (points, won, played) in due.items():
            have = made.marks.scores[pupil][game]
            missing = points - have.points, max(won - have.won, 0), max(played - have.played, 0)
            if any(missing):
                made.file.run("INSERT INTO carried VALUES (?, ?, ?, ?, ?)", pupil, game, *missing)
    return seats
