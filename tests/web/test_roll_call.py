"""Naming a class: each child in turn presses a button, and the host saves the file."""

from playwright.sync_api import expect

from bittable.classroom.names import read_names
from bittable.sheets.class_list.files import read_entries
from tests.sheets.test_names import LISTS
from tests.web.lesson import Lesson
from tests.web.test_console_page import button, join, play


def calling(text):
    lesson = Lesson()
    boards = [lesson.real_board() for _ in range(3)]
    lesson.command("roll_call", open=True)
    lesson.send_file("names", "7B.csv", text)
    return lesson, boards


def press(lesson, board):
    for each in ("button_a", "button_b"):
        board.hold(each)
    lesson.run(300)
    for each in ("button_a", "button_b"):
        board.release(each)
    lesson.run(1000)


def names(lesson):
    return [seat["name"] for seat in lesson.seats]


def test_presses_name_boards_and_the_saved_file_names_them_again():
    lesson, boards = calling("Name,Notes\nOtter,asthma\n=Vole,\nWren,\nOtter,")
    for board in (boards[2], boards[2], boards[0], boards[2]):
        press(lesson, board)
    assert names(lesson) == ["=Vole", None, "Otter"]
    assert "already answered, as Otter" in lesson.console["roll_call"]["news"]
    press(lesson, boards[1])
    lesson.command("roll_call", undo=True)
    assert names(lesson) == ["=Vole", None, "Otter"]
    lesson.command("roll_call", turn=0)
    press(lesson, boards[1])
    lesson.command("roll_call", save=True)
    saved = lesson.console["file"]["csv"]
    ids = [board.unique_id.hex() for board in boards]
    assert [(e.name, e.board) for e in read_entries(saved.encode(), "", print)] == [
        ("Otter", ids[1]), ("=Vole", ids[0]), ("Wren", None), ("Otter 2", None),
    ]  # fmt: skip
    assert "\n'=Vole" in saved and "asthma" not in f"{saved}{lesson.stored()}"


def saved_rows(lesson):
    lesson.command("roll_call", save=True)
    entries = read_entries(lesson.console["file"]["csv"].encode(), "", print)
    return [(e.name, e.board, e.site, e.seat) for e in entries]


def children(lesson):
    return [(row["pupil"], row["label"]) for row in lesson.markbook()["markbook"]["rows"]]


def test_a_new_list_keeps_the_children_that_it_shares_with_the_last_and_no_namesake():
    lesson, _ = calling("Forename,Surname\nSam,Avon\nOtter,Brook\nWren,Cliff")
    assert children(lesson) == [(1, "Sam"), (2, "Otter"), (3, "Wren")]
    lesson.send_file("names", "7B.csv", "Forename,Surname\nWren,Cliff\nSam,Dale\nSam,Avon")
    assert children(lesson) == [(3, "Wren"), (4, "Sam D"), (1, "Sam A")]
    assert b"Otter" not in lesson.stored()
    lesson.send_file("names", "7B.txt", "wren\nSam A\nSam D")
    assert children(lesson) == [(3, "Wren"), (1, "Sam A"), (4, "Sam D")]


def test_namesakes_on_one_list_are_kept_apart():
    lesson, _ = calling("Sam\nSam\nSam 2")
    assert children(lesson) == [(1, "Sam"), (2, "Sam 3"), (3, "Sam 2")]
    lesson.send_file("names", "again.txt", "Sam\nSam\nSam 2")
    assert [pupil for pupil, _ in children(lesson)] == [1, 2, 3]


def test_a_plain_list_names_nobody_until_they_answer():
    lesson, _ = calling("Otter\nHeron\nWren")
    lesson.real_board()
    lesson.run(500)
    assert names(lesson) == [None] * 4


def test_the_saved_file_keeps_the_other_sites():
    site = Lesson().session.options.site
    lesson, boards = calling(f"name,site,seat\nOtter,{site},1\nHeron,annex,4")
    press(lesson, boards[0])
    board = boards[0].unique_id.hex()
    assert saved_rows(lesson) == [("Otter", board, site, None), ("Heron", None, "annex", 4)]


def test_undo_brings_back_a_child_who_was_passed_over():
    lesson, boards = calling("Otter\nHeron\nWren")
    press(lesson, boards[0])
    lesson.command("roll_call", turn=2)
    lesson.command("roll_call", undo=True)
    assert (lesson.console["roll_call"]["turn"], names(lesson)[0]) == (1, "Otter")
    lesson.command("roll_call", undo=True)
    assert (lesson.console["roll_call"]["turn"], names(lesson)[0]) == (0, None)


def test_a_child_who_has_answered_is_no_longer_shown_at_the_seat_in_the_list():
    lesson = Lesson()
    lesson.command("roll_call", open=True)
    lesson.send_file("names", "7B.txt", "1. Otter")
    boards = [lesson.real_board() for _ in range(2)]
    lesson.run(500)
    assert names(lesson) == ["Otter", None]
    press(lesson, boards[1])
    assert names(lesson) == [None, "Otter"]


def test_nothing_but_a_press_during_the_roll_call_names_a_board():
    lesson, boards = calling("Otter\nHeron")
    boards[0].reset()
    lesson.run(15_000)
    lesson.console.close()
    press(lesson, boards[1])
    assert names(lesson) == [None] * 3


def test_in_the_browser_from_a_schools_list_to_a_names_file(tmp_path, visit):
    with play(tmp_path, "--bots", 0) as server:
        console = visit(f"{server.url}/console")
        expect(console.locator("#players li")).to_have_count(1)
        phone = join(visit, server, "")
        expect(phone.locator("#hint")).to_contain_text("You have seat 2")
        button(console, "Name the class").click()
        console.locator("#roll-file").set_input_files(LISTS / "surname-forename.csv")
        button(console, "Use this list").click()
        button(phone, "I am Otter A").click()
        expect(console.locator("#roll-called")).to_have_text("Heron")
        expect(phone.locator("#who")).to_contain_text("Otter A")
        button(console, "Not here").click()
        console.get_by_role("dialog").get_by_role("button", name="Seat 1").click()
        expect(console.locator("#roll-called")).to_have_text("2 of 3 have answered")
        with console.expect_download() as download:
            button(console, "Save the names file").click()
        saved = [(e.name, bool(e.board)) for e in read_names(download.value.path()).entries]
    assert saved == [("Otter A", True), ("Heron", False), ("Otter C", True)]
