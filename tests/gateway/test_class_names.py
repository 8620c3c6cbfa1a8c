"""`replay --names` with a class file: a result is the child's who had the board at the time."""

import csv
import gzip
import json
import re
from base64 import b64decode
from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bittable.classroom.class_file import ClassFile
from bittable.classroom.class_names import ClassNames
from bittable.classroom.marks import GameFacts, Played, RoundFacts
from bittable.classroom.school_class import SchoolClass
from bittable.cli.app import app
from gateway.log.record import iso_time
from gateway.log.writer import LogWriter
from tests.web.lesson import Lesson
from tests.web.servers import EVENING

CHILDREN = ["Otter", "Heron", "Sam", "Sam 2"]


def quiz(lesson, phones, marks):
    """Three questions, asked aloud. Each phone gets as many right as `marks` says."""
    lesson.command("choose", game="quiz")
    lesson.command("start")
    for question in range(3):
        lesson.until(lambda: lesson.session.quiz.describe()["ask"])
        lesson.session.quiz.ask(2)
        lesson.run(1500)
        for phone, mark in zip(phones, marks, strict=True):
            phone.tap("1" if question < mark else "2")
        lesson.until(lambda: lesson.session.quiz.describe()["mark"])
        lesson.session.quiz.mark(1)
        lesson.run(3000)
    lesson.command("podium")
    lesson.run(2000)


def hand_over(lesson, seat, name):
    session = lesson.session
    pupil = session.school_class.register.labelled(name)
    session.players.hand_over(session.roster.boards[seat], pupil)
    lesson.run(500)


def save(folder, *lessons):
    for lesson in lessons:
        with LogWriter(folder / "logs", 1, lesson.log[0].ms, "simulator") as log:
            for record in lesson.log:
                log.write(record)
    (folder / "year7.bittable").write_bytes(lessons[-1].stored())


def replay(*options):
    done = CliRunner().invoke(app, ["replay", "logs", "--names", "year7.bittable", *options])
    assert done.exit_code == 0, done.output
    return done.stdout


def totals():
    rows = re.findall(r"^(\S.*?)(?: +\d+){3} +(\d+)$", replay("--summary"), re.MULTILINE)
    return {name: int(points) for name, points in rows}


def recording():
    replay("--html", "out.html")
    packed = re.search(r'id="recording">(.*?)<', Path("out.html").read_text("utf-8"))[1]
    return [json.loads(line) for line in gzip.decompress(b64decode(packed)).splitlines()]


@pytest.fixture
def weeks(tmp_path, monkeypatch):
    """In the second, the boards are handed out the other way round."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logs").mkdir()
    first = Lesson()
    phones = [first.phone(name) for name in ("Otter", "Heron", "Sam", "Sam")]
    quiz(first, phones, [3, 2, 1, 0])
    second = first.again()
    phones = [second.open_seat(phone.token) for phone in phones]
    second.run(4000)
    for seat, name in enumerate(reversed(CHILDREN), 1):
        hand_over(second, seat, name)
    quiz(second, phones, [0, 1, 2, 3])
    return first, second


def test_every_form_names_the_child_who_had_the_board(weeks, tmp_path):
    save(tmp_path, *weeks)
    true = {"Otter": 6, "Heron": 4, "Sam": 2, "Sam 2": 0}
    assert totals() == true
    rows = list(csv.DictReader(replay("--csv").splitlines()))
    assert {n: sum(int(r["winnings"]) for r in rows if r["name"] == n) for n in true} == true
    assert {n: replay().count(f"{n} picked 1") for n in true} == true
    assert re.findall(r"seat 1, (.*), board", replay("--seat", "1")) == ["Otter", "Sam 2"]
    replay("--xlsx", "out.xlsx")
    assert {r[0]: r[-1] for r in list(load_workbook("out.xlsx")["Standings"].values)[2:6]} == true
    *rounds, end = recording()
    players = {player["name"]: player["occupants"] for player in end["tracks"][0]["people"]}
    hands = [hand for summary in rounds[::2] for hand in summary["hands"]]
    assert [seat for seat, stay, *_ in hands if stay in players["Otter"]] == [1, 1, 1, 4, 4, 4]
    assert rounds[-1]["steps"][0]["seats"]["4"]["name"] == "Otter"
    for lesson in weeks:
        assert not any(b"Otter" in record.frame for record in lesson.log)


def test_a_child_who_moves_to_a_spare_board_is_one_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logs").mkdir()
    lesson = Lesson()
    otter, heron = lesson.phone("Otter"), lesson.phone("Heron")
    quiz(lesson, [otter, heron], [3, 1])
    spare = lesson.phone()
    otter.close()
    lesson.run(3000)
    hand_over(lesson, 3, "Otter")
    quiz(lesson, [spare, heron], [2, 1])
    save(tmp_path, lesson)
    assert totals() == {"Otter": 5, "Heron": 2}


def test_moved_results_follow_and_a_deleted_child_has_no_name(weeks, tmp_path):
    opened = weeks[1].session.school_class
    otter, heron = map(opened.register.labelled, CHILDREN[:2])
    opened.corrections.move(otter, heron, 1)
    save(tmp_path, *weeks)
    assert totals() == {"Otter": 5, "Heron": 5, "Sam": 2, "Sam 2": 0}
    opened.corrections.delete(heron)
    (tmp_path / "year7.bittable").write_bytes(weeks[1].stored())
    named = {name: points for name, points in totals().items() if not name.startswith("Board ")}
    assert named == {"Otter": 5, "Sam": 2, "Sam 2": 0}
    assert "Heron" not in replay() + replay("--csv") + str(recording())


def test_another_class_on_the_same_boards_is_not_given_these_names(weeks, tmp_path):
    save(tmp_path, *weeks)
    (tmp_path / "year7.bittable").write_bytes(weeks[0].stored())  # which never saw the second
    named = {name: points for name, points in totals().items() if not name.startswith("Board ")}
    assert named == {"Otter": 3, "Heron": 2, "Sam": 1, "Sam 2": 0}
    assert replay().count("Otter picked") == 3


@pytest.mark.parametrize(
    ("minutes", "number", "name"),
    [
        (1, None, None),  # the console may have opened another class at once
        (10, 3, "Otter"),  # their podium, left on show
        (10, None, None),
        (10, 4, None),
        (45, None, None),  # the other class's lobby
        (50, 8, None),
        (59, None, None),  # nothing says when they came back
        (59, 9, "Otter"),
        (61, 10, None),  # a round of the other class's, between two of theirs
        (65, None, None),
    ],
)
def test_a_dealer_board_may_stay_on_while_another_class_has_the_boards(minutes, number, name):
    assert name_among([(0, 7, 3), (60, 7, 9), (70, 7, 11)], minutes, 7, number) == name


@pytest.mark.parametrize(
    ("session", "first_round", "name"),
    [(7, 4, "Otter"), (7, 5, None), (8, 1, "Otter"), (8, 4, None)],
)
def test_a_long_lobby_is_theirs_unless_the_dealer_has_dealt_to_others(session, first_round, name):
    assert name_among([(0, 7, 3), (60, session, first_round)], 40, session, None) == name


def test_play_between_two_of_their_lessons_is_not_theirs():
    assert name_among([(0, 7, 3), (50, 7, 9)], 25, 7, 6) is None


@pytest.mark.parametrize("rounds", [[], [(0, 7, 3)], [(0, 7, 3), (100, 7, 9)], [(100, 7, 9)]])
@pytest.mark.parametrize(
    ("minutes", "number", "name"),
    [(20, None, "Otter"), (20, 4, None), (50, None, None), (1440, None, None), (1440, 4, None)],
)
def test_a_roll_call_with_no_play_names_only_its_own_lobby(rounds, minutes, number, name):
    assert name_among(rounds, minutes, 7, number, handed_at=5) == name


def name_among(rounds, minutes, session, number, handed_at=-5):
    """Of Otter's board. Each of the class's `rounds` is its minute, its session and its number."""
    opened = SchoolClass(ClassFile.new(), lambda: EVENING + handed_at * 60_000)
    opened.register.give("ab" * 8, opened.register.add("Otter"))
    for at, *place in rounds:
        result = Played(2, "cd" * 8, EVENING + at * 60_000, 1, True, 1, {})
        opened.marks.record(GameFacts("quiz", "Quiz", 1, {}), RoundFacts(*place), [result])
    names = ClassNames(opened).during(session, number, iso_time(EVENING + minutes * 60_000))
    return names.of(1, 1, "ab" * 8)


def test_a_saved_table_names_its_boards(tmp_path):
    saved = Path(__file__).parents[1] / "release" / "saved-table-1.json"
    lesson, data = Lesson(), json.loads(saved.read_text("utf-8"))
    lesson.real_board(plays=True)
    lesson.play(1)
    (tmp_path / "logs").mkdir()
    save(tmp_path, lesson)
    data["names"][lesson.seats[0]["board"]] = "Wren"
    (old := tmp_path / "old.json").write_text(json.dumps(data))
    done = CliRunner().invoke(app, ["replay", str(tmp_path / "logs"), "--names", str(old), "--csv"])
    assert [row["name"] for row in csv.DictReader(done.stdout.splitlines())] == ["Wren"]


@pytest.mark.parametrize("command", ["watch", "lab report any.jsonl"])
def test_a_command_that_needs_a_list_says_where_a_class_file_goes(command):
    done = CliRunner().invoke(app, [*command.split(), "--names", "year7.bittable"])
    assert "goes with `play --state` or `replay --names`" in f"{done.exception} {done.output}"
