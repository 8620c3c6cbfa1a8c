"""A result belongs to the child who earned it, whichever board or phone they had."""

import pytest

from bittable.classroom.class_file import ClassFile
from bittable.classroom.players import PHONE_GONE_MS
from bittable.sheets.class_list.files import read_entries
from protocol import frames
from protocol.frames import SEATS
from tests.classroom.school import (
    CHILDREN,
    LIST,
    QUIZ,
    answer,
    board_from_the_box,
    finish,
    first_week,
    hand_out,
    marks,
    scores,
    take_quiz,
)
from tests.quiz.test_lesson import pick
from tests.web.lesson import Lesson


def test_two_weeks_with_the_boards_shuffled_and_a_third_with_an_absence():
    second = first_week().again()
    second.run(500)
    assert second.console["class"]["doubts_boards"]
    take_quiz(second, hand_out(second, [3, 2, 1, 0]))
    assert not second.console["class"]["doubts_boards"]
    assert scores(second) == {"Otter": 6, "Heron": 4, "Wren": 2, "Vole": 0}
    third = second.again()
    third.command("clear_scores")
    take_quiz(third, hand_out(third, [1, None, 2, 5]))
    assert scores(third) == {"Otter": 3, "Wren": 1, "Vole": 0}
    assert third.sheet("marks") == [
        [
            *("Name", "Surname", "School id"),
            *(f"2026-03-{day} Colours (out of 3)" for day in ("04", "11", "18")),
        ],
        ["Otter", "Avon", "A1", "3", "3", "3"],
        ["Heron", "Brook", "A2", "2", "2", ""],
        ["Wren", "Cliff", "A3", "1", "1", "1"],
        ["Vole", "Dale", "A4", "0", "0", "0"],
    ]
    assert third.console["file"]["name"] == "Year 7-marks.csv"


@pytest.mark.parametrize("in_mid_question", [False, True])
def test_a_child_who_moves_to_a_spare_board_is_one_child(in_mid_question):
    lesson = Lesson()
    boards = hand_out(lesson, [0, 1, 2, 3])
    lesson.send_file("questions", "Colours.csv", QUIZ)
    lesson.command("start")
    answer(lesson, boards, 0)
    if in_mid_question:
        lesson.until(lambda: lesson.state["phase"] == "playing")
    boards["Otter"].power_off()
    boards["Otter"] = board_from_the_box(lesson, 7)
    lesson.command("rename", board=boards["Otter"].unique_id.hex(), name="otter")
    answer(lesson, boards, 1)
    answer(lesson, boards, 2)
    finish(lesson)
    assert scores(lesson) == {"Otter": 3, "Heron": 2, "Wren": 1, "Vole": 0}
    assert marks(lesson) == {"Otter": ["3"], "Heron": ["2"], "Wren": ["1"], "Vole": ["0"]}
    assert [seat["place"] for seat in lesson.state["seats"]][::4] == [0, 1]


def test_a_removed_childs_results_keep_their_name():
    lesson = first_week()
    lesson.command("remove", board=lesson.seats[0]["board"])
    assert [row[1] for row in lesson.sheet()[2:-1]] == list(CHILDREN)


def test_two_phones_that_type_one_name_are_two_children():
    lesson = Lesson()
    phones = [lesson.phone("Sam"), lesson.phone("Sam")]
    lesson.send_file("questions", "q.csv", QUIZ)
    lesson.command("start")
    pick(lesson, phones, "12")
    assert marks(lesson) == {"Sam": ["1"], "Sam 2": ["0"]}
    assert lesson.join("Sam 2", phones[1].token) == phones[1].token
    assert len(lesson.session.school_class.register.children()) == 2


def test_a_typed_name_with_no_results_goes_when_the_host_removes_or_corrects_it():
    lesson = Lesson()
    give_list(lesson, LIST)
    for name in ("Rude", "Ottr", "Visitor"):
        lesson.phone(name)
    lesson.until(lambda: len(lesson.seats) == 3)
    boards = {seat["name"]: seat["board"] for seat in lesson.seats}
    lesson.command("remove", board=boards["Rude"])
    lesson.command("rename", board=boards["Ottr"], name="Otter")
    page = lesson.join_page()
    page.send("names", token="", code=lesson.session.joining.code)
    assert len(page["names"]["children"]) == len(CHILDREN)
    assert list(marks(lesson)) == [*CHILDREN, "Visitor"]  # where any other name can be deleted
    assert b"Rude" not in lesson.stored() and b"Ottr" not in lesson.stored()


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_typed_name_stays_with_an_answer_when_the_host_removes_it(is_marked):
    lesson = Lesson()
    sam, kit = lesson.phone("Sam"), lesson.phone("Kit")
    lesson.send_file("questions", "q.csv", QUIZ)
    lesson.command("start")
    if is_marked:
        pick(lesson, [sam, kit], "12")
    else:
        lesson.until(lambda: lesson.state["phase"] == "playing")
        sam.tap("1")
        lesson.run(500)
    lesson.command("remove", board=lesson.seats[0]["board"])
    lesson.until(lambda: lesson.state["phase"] == "results")
    assert marks(lesson)["Sam"] == ["1"]


def test_a_child_chooses_their_name_on_a_new_phone_but_not_one_that_is_playing():
    lesson = first_week().again()
    page, code = lesson.join_page(), lesson.session.joining.code
    assert "not the code" in page.send("names", token="", code="1") and not offered(page)
    page.send("names", token="", code=code)
    free = offered(page)
    phone = lesson.phone(pupil=free["Heron"])
    assert (list(free), phone["seat"]["name"], phone["seat"]["score"]) == (
        list(CHILDREN), "Heron", 2,
    )  # fmt: skip
    assert "Heron" not in offered(page) and len(page["names"]["children"]) == len(CHILDREN)
    taken = page.send("join", token="", name="", code=code, pupil=free["Heron"])
    assert "Someone is playing with that name" in taken


@pytest.mark.slow
def test_a_score_follows_a_child_whose_seat_was_given_away():
    lesson = Lesson(bots=SEATS - 1, game="quiz")
    leader = lesson.phone("Otter")
    lesson.until(lambda: len(lesson.seats) == SEATS)
    lesson.command("start")
    lesson.command("ask", answers=2)
    pick(lesson, [leader], "1")
    lesson.command("end_round")
    lesson.command("mark", right=1)
    leader.close()
    waiting = lesson.open_seat(lesson.join("Heron"))
    lesson.until(lambda: waiting["seat"]["board"]["seat"], PHONE_GONE_MS + 120_000)
    lesson.command("remove", board=next(s["board"] for s in lesson.seats if s["kind"] == "bot"))
    lesson.command("ask", answers=2)
    back = lesson.open_seat(leader.token)
    lesson.until(lambda: back["seat"]["board"]["seat"])
    assert scores(lesson).items() >= {"Otter": 1}.items() and not waiting["seat"]["score"]


@pytest.mark.parametrize("game", ["blackjack", "bulls"])
def test_the_class_and_the_dealer_agree_on_a_round_that_is_cut_short(game):
    lesson = Lesson(bots=4, game=game)
    lesson.phone("Otter")  # who keeps the round open
    lesson.command("start")
    lesson.until(lambda: lesson.results() or lesson.run(1000), 120_000)
    lesson.command("podium")
    for _ in range(20):
        lesson.run(250)
        assert not lesson.session.last_table_frame.flags & frames.CORRECTED
    on_air = [seat["balance"] + seat["wins"] for seat in lesson.state["seats"]]
    assert [seat["score"] or 0 for seat in lesson.seats] == on_air


def test_marks_are_kept_when_a_dealer_board_deals():
    lesson = Lesson(dealer=False)
    dealer = lesson.session.room.add_dealer()
    boards = hand_out(lesson, [2, 0, 3, 1])

    def tap(*buttons):
        for button in buttons:
            lesson.run(1000)
            dealer.tap(button)
        lesson.run(1000)

    tap("button_a", "button_a", "button_b")
    assert lesson.state["game"] == "quiz"
    for question in range(3):
        tap("button_b")
        answer(lesson, boards, question)
        tap("button_a", "button_b")
    assert marks(lesson) == {"Otter": ["3"], "Heron": ["2"], "Wren": ["1"], "Vole": ["0"]}
    assert lesson.sheet("marks")[0][-1] == "2026-03-04 Quiz (out of 3)"
    book = lesson.markbook()
    assert not book.send("right", round=3, right=[2])
    lesson.run(300)
    assert {seat["name"]: seat["score"] for seat in lesson.seats} == {
        "Otter": 2, "Heron": 3, "Wren": 2, "Vole": 1,
    }  # fmt: skip


def offered(page):
    return {name: pupil for pupil, name, is_free in page["names"]["children"] if is_free}


def test_two_children_swap_tablets_with_no_code_and_another_class_sees_no_names():
    lesson = Lesson()
    tablets, pages = [lesson.phone("Otter"), lesson.phone("Heron")], []
    for tablet in tablets:  # "I am someone else"
        tablet.close()
        pages.append(page := lesson.join_page())
        assert not page.send("names", token=tablet.token, code="")
    assert [list(offered(page)) for page in pages] == [["Otter"], ["Heron"]]
    lesson.run(PHONE_GONE_MS + 500)
    for page, tablet, name in zip(pages, tablets, ("Heron", "Otter"), strict=True):
        pupil = offered(page)[name]
        assert not page.send("join", token=tablet.token, name="", code="", pupil=pupil)
        assert lesson.open_seat(tablet.token)["seat"]["name"] == name
        lesson.run(500)
    lesson.session.open_class(ClassFile.from_bytes(first_week().stored()))
    lesson.run(500)
    assert pages[0]["joining"]["needs_code"] and not offered(pages[0])


def test_last_weeks_phones_leave_their_seats_as_their_children_take_boards():
    lesson = Lesson()
    lesson.phone("Otter"), lesson.phone("Ada")
    lesson = lesson.again()
    hand_out(lesson, [0, 1, 2, 3])
    lesson.run(500)
    assert {seat["name"] for seat in lesson.seats} == {*CHILDREN, "Ada"}


def test_last_weeks_board_leaves_its_seat_to_a_phone_and_can_still_join():
    lesson = first_week().again()
    lesson.phone(pupil=1)
    assert sorted(seat["name"] for seat in lesson.seats) == sorted(CHILDREN)
    board_from_the_box(lesson, 0)
    lesson.run(2000)
    assert [seat["signal"] != "gone" for seat in lesson.seats if not seat["name"]] == [True]


def give_list(lesson, text):
    """As `play --names` does. Returns the names that the class has then, listed or not."""
    entries = read_entries(text.encode(), "7.csv", lambda _: None)
    lesson.session.roll_call.load(entries, only_if_new=True)
    return [f"{p.name} {p.surname}" for p in lesson.session.school_class.register.children()]


def test_the_same_list_next_week_undoes_no_rename_and_no_deletion():
    lesson = Lesson()
    give_list(lesson, LIST)
    book = lesson.markbook()
    book.send("rename", pupil=1, name="Otto", surname="Aven")
    book.send("delete", pupil=2)
    assert list(lesson.session.school_class.file["listed_as"].values()) == [1, 3, 4]
    lesson = lesson.again()
    assert give_list(lesson, LIST) == ["Otto Aven", "Wren Cliff", "Vole Dale"]
    changed = LIST.replace("Heron,Brook,A2", "Mole,End,A5")
    assert give_list(lesson, changed) == ["Otto Aven", "Mole End", "Wren Cliff", "Vole Dale"]


def test_a_deleted_childs_seat_in_the_list_does_not_go_to_their_namesake():
    lesson = Lesson()
    give_list(lesson, "1. Sam\n2. Sam")
    lesson.markbook().send("delete", pupil=1)
    lesson = lesson.again()
    give_list(lesson, "1. Sam\n2. Sam")
    lesson.real_board(), lesson.real_board()
    assert [seat["name"] for seat in lesson.seats] == [None, "Sam"]
