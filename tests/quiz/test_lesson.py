"""The quiz at the laptop's table."""

import json

from bittable.pages.viewer import Visitor
from tests.web.lesson import Lesson
from tests.web.servers import run, write_log

FILE = "Which hops?,Kangaroo,Tortoise,Haddock,1\nAgain?,Gladly,Never,vote\n"


def load(lesson, data=FILE):
    return lesson.send_file("questions", "q.csv", data)


def watched(lesson):
    """All that the projector, or any spectator, is told."""
    with lesson.pages.registry.admit(lesson.pages.table_id, Visitor.CLASS) as viewer:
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


def test_a_file_is_asked_marked_and_kept_from_the_air_and_from_the_class():
    lesson = Lesson()
    phones = [lesson.phone(name) for name in ("Zoë", "=1+1", "Heron")]
    assert not load(lesson)
    lesson.command("start")
    pick(lesson, phones, "12")
    state = watched(lesson)["state"]
    assert state["question"]["answers"] == ["Kangaroo", "Tortoise", "Haddock"]
    assert state["tally"] == {"options": 3, "counts": None, "right": None}
    rows = [row for row in lesson.pages.frame_list.rows if row["kind"] == "PICK"]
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
    assert lesson.sheet()[1:] == [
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
    assert load(lesson) == "End the quiz first."
    lesson.command("mark", right=2)
    lesson.run(20_000)
    assert (lesson.state["phase"], lesson.seats[0]["score"]) == ("results", 1)


def test_a_bad_file_is_named_and_the_last_good_one_stays():
    lesson = Lesson()
    load(lesson)
    assert lesson.preview("questions", "q.pdf", "%PDF")["fault"].startswith("q.pdf: it is not CSV")
    assert len(lesson.preview("questions", "q.csv", FILE * 2)["reading"]["items"]) == 4
    assert len(lesson.session.quiz.questions) == 2
    assert load(Lesson(games=("bulls",))) == "This table does not offer the quiz."


def test_eleven_questions_keep_their_numbers_after_a_restart():
    first = Lesson(game="quiz")
    phone = first.phone("Otter")
    first.command("start")
    for number in range(11):
        first.command("ask", answers=4)
        pick(first, [phone], str(number % 4 + 1))
        first.command("mark", right=number % 3 + 1)
    second = first.again()
    assert second.sheet() == first.sheet()
    assert second.sheet()[2][3:] == [str(number % 4 + 1) for number in range(11)]


def test_a_file_of_questions_is_asked_to_its_end_whatever_the_number_of_rounds():
    lesson = Lesson(bots=1)
    lesson.command("settings", settings={"rounds": 2})
    load(lesson, FILE + "Last?,Yes,No,1")
    lesson.command("start")
    lesson.until(lambda: lesson.state["phase"] == "podium", 120_000)
    assert [row["question"] for row in lesson.results()] == ["Which hops?", "Again?", "Last?"]


def test_a_child_whose_phone_is_not_back_is_named_and_can_still_answer():
    first = Lesson()
    tokens = [first.phone(name).token for name in ("Otter", "Heron")]
    load(first)
    first.run(200)
    lesson = first.again(60_000)
    otter = lesson.open_seat(tokens[0])
    lesson.command("start")
    assert lesson.console["console"]["not_back"] == ["Heron"]
    lesson.run(3000)
    pick(lesson, [lesson.open_seat(tokens[1]), otter], "12")
    lesson.run(1000)
    assert [(row["name"], row["outcome"]) for row in lesson.results()] == [
        ("Otter", "wrong"), ("Heron", "right"),
    ]  # fmt: skip
    assert lesson.console["console"]["not_back"] == []


def test_a_phone_that_leaves_its_page_holds_the_class_up_for_under_twenty_seconds():
    lesson = Lesson()
    stayer, leaver = lesson.phone("Otter"), lesson.phone("Heron")
    lesson.command("settings", settings={"turn_seconds": 120})
    load(lesson)
    lesson.command("start")
    pick(lesson, [stayer], "1")
    leaver.close()
    assert lesson.state["phase"] == "playing"
    lesson.until(lambda: lesson.state["phase"] != "playing", 19_900)


def test_any_of_several_right_answers_scores_and_the_audit_agrees(tmp_path):
    lesson = Lesson()
    phones = [lesson.phone(name) for name in ("Otter", "Heron", "Wren")]
    load(lesson, 'Pick a bird.,Wren,Stoat,Heron,"1,3"')
    lesson.command("start")
    pick(lesson, phones, "123")
    lesson.run(500)
    assert [phone["seat"]["score"] for phone in phones] == [1, 0, 1]
    assert [phone.hint[:22] for phone in phones[1:]] == [
        "The answer was 1 or 3.", "Right! You picked 3, a",
    ]  # fmt: skip
    assert watched(lesson)["state"]["tally"]["also_right"] == [3]
    assert lesson.sheet()[1][3] == "1 or 3"
    audit = run(tmp_path, "audit", write_log(tmp_path / "log.jsonl", lesson.log))
    assert "No mismatch" in audit.stdout


def test_a_question_has_its_own_time_and_picture_next_week_too():
    first = Lesson()
    picture = "data:image/png;base64,SUVORK5CYII="  # only the end of one, which is checked
    load(first, f'Question,A,B,Right,Time,Picture\nOne?,x,y,B,90,"{picture}"\nTwo?,x,y,B,,')
    lesson = first.again()
    phone, shown = lesson.phone("Otter"), []
    lesson.command("start")
    for _ in range(2):
        lesson.until(lambda: lesson.state["phase"] == "playing")
        lesson.run(200)
        shown.append((lesson.state["seconds_left"], watched(lesson)["picture"]))
        with lesson.pages.registry.admit(lesson.pages.table_id, Visitor.ANYONE) as stranger:
            assert b"base64" not in stranger.take()
        pick(lesson, [phone], "2")
    assert shown == [(90, picture), (30, "")]


def test_shuffled_answers_keep_their_marks_and_their_order_after_a_restart():
    lesson = Lesson()
    text = "".join(f"Bird {n}?,Heron,Otter,Vole,Newt,1\n" for n in range(8))
    assert lesson.preview("questions", "q.csv", text)["reading"]["shuffle"]
    assert not lesson.preview("questions", "q.csv", FILE)["reading"]["shuffle"]
    lesson.send_file("questions", "q.csv", text + "Last?,x,y,Both of these,1", shuffle=True)
    *asked, last = lesson.session.quiz.questions
    assert {each.answers[each.right[0] - 1] for each in asked} == {"Heron"}
    assert len({each.right for each in asked}) > 1 and last.answers[2] == "Both of these"
    assert lesson.again().session.quiz.questions == [*asked, last]
