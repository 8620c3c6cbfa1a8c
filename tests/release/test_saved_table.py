"""A saved table of version 1 opens whole as a class, and its file is left as it was."""

import json
from pathlib import Path

import pytest

from bittable.classroom.class_folder import ClassFolder, read_class
from bittable.classroom.saved_table import migrate
from gateway.errors import UserError
from protocol.results import HANDS_COLUMNS
from tests.quiz.test_lesson import pick, watched
from tests.web.lesson import Lesson
from tests.web.servers import EVENING, run

SAMPLE = Path(__file__).with_name("saved-table-1.json")
DATA = json.loads(SAMPLE.read_text("utf-8"))
QUIZ = json.loads(SAMPLE.with_name("saved-quiz-1.json").read_text("utf-8"))


def opened(data, **options):
    return Lesson(migrate(data, "year7", EVENING), **options)


def test_it_brings_back_seats_names_scores_settings_and_results():
    lesson = opened(DATA, bots=1, host_seat=True)
    phone = lesson.open_seat(DATA["phones"][0])
    lesson.session.room.add_player().unique_id = bytes.fromhex("4ed68c41c470b1f7")
    lesson.run(4000)
    assert lesson.balances() == {1: 8, 2: 4, 3: 11, 4: 7}
    shown = [(seat["kind"], seat["name"], seat["signal"]) for seat in lesson.seats]
    assert shown[2:] == [("phone", "Zoë", "good"), ("board", "Heron", "good")]
    assert (phone["seat"]["board"]["seat"], lesson.state["rules"]["bets"][-1]) == (3, 13)
    console = lesson.console["console"]
    assert console["dealer"]["settings"] == DATA["settings"] | {
        "ties": "dealer",
        "blackjack_pays": "1:1",
        "digits": 4,
    }
    assert [each["board"] for each in console["removed"]] == DATA["removed"]
    assert lesson.session.joining.code == DATA["code"]
    for row, line in zip(lesson.results(), DATA["results"], strict=True):
        old = dict(zip((*HANDS_COLUMNS, "table", "time"), line.split(","), strict=True))
        assert old.items() - row.items() == {("balance", old["balance"])}  # a running total


def test_a_quiz_goes_on_from_its_next_question_with_its_answers_and_scores():
    lesson = opened(QUIZ)
    phone = lesson.open_seat(QUIZ["phones"][0])
    lesson.command("start")
    pick(lesson, [phone], "2")
    assert watched(lesson)["state"]["question"]["text"] == "Again?"
    assert (lesson.sheet()[2], phone["seat"]["score"]) == (["1", "Zoë", "1", "1", "2"], 1)
    assert lesson.sheet("marks")[1:] == [["Zoë", "", "1"]]


def test_answers_and_scores_that_outlasted_their_rows_are_kept_and_in_order():
    """That release dropped rows past 10,000, and sorted "10" before "2"."""
    (board,), (column,) = QUIZ["names"], QUIZ["quiz"]["columns"].values()
    columns = {
        f"7/{n}": column | {"question": None, "picks": {board: n % 4 + 1}} for n in range(1, 12)
    }
    standing = QUIZ["standings"][0] | {"scores": {"3": 40}, "wins": 2}
    quiz = QUIZ["quiz"] | {"columns": dict(sorted(columns.items()))}
    lesson = opened(QUIZ | {"results": [], "standings": [standing], "quiz": quiz})
    assert lesson.sheet()[2][3:] == [str(n % 4 + 1) for n in range(1, 12)]
    assert (lesson.seats[0]["score"], lesson.state["seats"][0]["wins"]) == (40, 2)


def test_the_class_is_kept_beside_it_and_found_by_either_name(tmp_path):
    path = tmp_path / "year7.json"
    path.write_bytes(SAMPLE.read_bytes())
    before = run(tmp_path, "marks", path.name, "--csv").stdout
    assert list(tmp_path.iterdir()) == [path]
    assert {"Zoë,,11", "Heron,,7"} < set(before.splitlines())
    with ClassFolder(path, 1, print) as classes:
        assert (classes.path.name, classes.others()) == ("year7.bittable", [])
        classes.file.run("UPDATE pupils SET name = 'Wren' WHERE name = 'Heron'")
    for given in (path, classes.path):
        assert "Wren" in read_class(given).register.labels.values()
    assert path.read_bytes() == SAMPLE.read_bytes()
    path.write_text(json.dumps(QUIZ))
    with pytest.raises(UserError, match="not made from this year7.json"):
        ClassFolder(path, 1, print)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "neither a class file nor"),
        ("[" * 100_000, "not a class file"),
        ('{"a":' * 100_000, "neither a class file nor"),
        (json.dumps(DATA | {"version": 2}), "a later release"),
        (json.dumps(DATA | {"standings": [{"player": "x"}]}), '"standings"'),
        (json.dumps(DATA | {"phones": ["short"]}), '"phones"'),
        (json.dumps(DATA | {"names": []}), '"names"'),
        (json.dumps(DATA | {"results": ["1,2"]}), '"results"'),
    ],
    ids=lambda value: value[-12:],
)
def test_a_damaged_one_is_refused_with_the_cause(tmp_path, text, reason):
    path = tmp_path / "table.json"
    path.write_text(text)
    with pytest.raises(UserError, match=f"cannot open the class .*{reason}"):
        ClassFolder(path, 1, print)
    assert path.read_text() == text and not path.with_suffix(".bittable").exists()
