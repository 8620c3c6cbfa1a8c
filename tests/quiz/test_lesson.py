"""The quiz at the laptop's table."""

import base64
import csv
import json
from pathlib import Path

from protocol import frames
from tests.web.lesson import Lesson

SAVED = Path(__file__).parents[1] / "release" / "saved-quiz-1.json"
FILE = b"Which hops?,Kangaroo,Tortoise,Haddock,1\nAgain?,Gladly,Never,vote\n"


def load(lesson, data=FILE):
    lesson.console.send("questions", name="q.csv", base64=base64.b64encode(data).decode())
    return lesson.console["questions"]["faults"]


def watched(lesson):
    """All that the projector, or any spectator, is told."""
    with lesson.session.registry.admit(lesson.session.table_id) as viewer:
        told = [json.loads(line) for line in viewer.take().splitlines()]
    return {
        message["type"]: message[message["type"]] for message in told if message["type"] != "broker"
    }


def pick(lesson, phones, keys):
    lesson.until(lambda: phones[0]["seat"]["move"] == "pick")
    lesson.run(100)
    for phone, key in zip(phones, keys, strict=False):
        phone.tap(key)
    lesson.run(500)


def sheet(lesson):
    lesson.console.send("sheet")
    return list(csv.reader(lesson.console["file"]["csv"].removeprefix("\ufeff").splitlines()))


def test_a_file_is_asked_marked_and_kept_from_the_air_and_from_the_class():
    lesson = Lesson()
    phones = [lesson.phone(name) for name in ("Zoë", "=1+1", "Heron")]
    assert load(lesson) == []
    lesson.command("start")
    pick(lesson, phones, "12")
    state = watched(lesson)["state"]
    assert state["question"]["answers"] == ["Kangaroo", "Tortoise", "Haddock"]
    assert state["tally"] == {"options": 3, "counts": None, "right": None}
    rows = [row for row in lesson.session.table.frame_list.rows if row["kind"] == "PICK"]
    assert {(row["bytes"][-2:], row["says"][:4]) for row in rows} == {("??", "this")}

    lesson.command("end_round")
    lesson.run(500)
    told = watched(lesson)
    assert told["state"]["tally"] == {"options": 3, "counts": [1, 1, 0], "right": 1}
    right, wrong, _ = (seat | {"seat": 0, "name": ""} for seat in told["state"]["seats"])
    assert right == wrong
    assert "result" not in [comment["kind"] for comment in told["comments"]]
    assert [phone["seat"]["score"] for phone in phones] == [1, 0, 0]
    assert phones[0].hint.startswith("Right!") and phones[1].hint.startswith("The answer was 1.")

    pick(lesson, phones, "221")
    lesson.until(lambda: lesson.state["phase"] == "podium")
    lesson.run(500)
    assert [seat["score"] for seat in watched(lesson)["state"]["seats"]] == [1, None, None]
    assert sheet(lesson)[1:] == [
        ["", "Right answer", "", "1", "vote"],
        ["1", "Zoë", "1", "1", "2"],
        ["2", "'=1+1", "0", "2", "2"],
        ["3", "Heron", "0", "none", "1"],
        ["", "Got it right", "", "1", ""],
    ]
    first = min(lesson.state["results"], key=lambda event: (event["round"], event["seat"]))
    assert (first["game"], first["choice"], first["points"]) == ("quiz", 1, 1)
    sent = b"".join(record.frame for record in lesson.log) + json.dumps(lesson.state).encode()
    assert b"hops" not in sent and b"Kangaroo" not in sent


def test_asked_aloud_a_question_waits_for_the_console_to_open_and_to_mark_it():
    lesson = Lesson(game="quiz")
    phone = lesson.phone()
    lesson.command("start")
    lesson.run(10_000)
    assert (lesson.state["phase"], phone.hint) == ("waiting", "Get ready for the next question.")
    assert lesson.console.send("ask", answers=5) and lesson.console.send("mark", right=1)
    lesson.command("ask", answers=2)
    pick(lesson, [phone], "2")
    assert lesson.state["tally"] == {"options": 2, "counts": [0, 1], "right": None}
    assert lesson.console.send("mark", right=3)
    assert load(lesson) == ["End the quiz first."]
    lesson.command("mark", right=2)
    lesson.run(20_000)
    assert (lesson.state["phase"], lesson.seats[0]["score"]) == ("results", 1)


def test_a_bad_file_is_named_and_the_last_good_one_stays():
    lesson = Lesson()
    load(lesson)
    assert load(lesson, FILE + b"So?,Yes,No,Perhaps")[0].startswith("q.csv, row 3: ")
    assert len(lesson.session.quiz.questions) == 2
    assert load(Lesson(games=("bulls",))) == ["This table does not offer the quiz."]


def test_a_saved_quiz_goes_on_from_its_next_question_with_its_sheet_and_scores():
    data = json.loads(SAVED.read_text("utf-8"))
    lesson = Lesson(data)
    assert lesson.session.saved()["quiz"] == data["quiz"]
    phone = lesson.open_seat(data["phones"][0])
    lesson.command("start")
    pick(lesson, [phone], "2")
    assert watched(lesson)["state"]["question"]["text"] == "Again?"
    assert (sheet(lesson)[2], phone["seat"]["score"]) == (["1", "Zoë", "1", "1", "2"], 1)


def test_the_console_names_a_board_whose_joins_are_those_of_release_1_0():
    lesson = Lesson()
    old = lesson.session.room.add_player()
    send = old.radio.send_bytes
    old.radio.send_bytes = lambda frame: send(frame[: frames.JOIN_SIZE])
    lesson.until(lambda: lesson.seats)
    lesson.real_board()
    lesson.run(4000)
    assert [seat["outdated"] for seat in lesson.seats] == [True, False]
