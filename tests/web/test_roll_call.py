"""Naming a class: each child in turn presses a button, and the host saves the file."""

import base64

from playwright.sync_api import expect

from bittable.class_list.entries import Entry, read_entries
from bittable.web.names import Names, read_names
from bittable.web.play.roll_call import RollCall
from bittable.web.play.roster import Roster
from protocol import frames
from protocol.decode import decode
from tests.web.lesson import Lesson
from tests.web.test_console_page import button, join, play
from tests.web.test_names import LISTS


def calling(text):
    lesson = Lesson()
    boards = [lesson.real_board() for _ in range(3)]
    lesson.command("roll_call", open=True)
    lesson.command("roll_call", name="7B.csv", base64=base64.b64encode(text.encode()).decode())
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
        ("Otter", ids[2]), ("Otter", ids[1]), ("=Vole", ids[0]), ("Wren", None), ("Otter 2", None),
    ]  # fmt: skip
    assert "\n'=Vole" in saved and "asthma" not in f"{saved}{lesson.session.saved()}"


def saved_rows(lesson):
    lesson.command("roll_call", save=True)
    entries = read_entries(lesson.console["file"]["csv"].encode(), "", print)
    return [(e.name, e.board, e.site, e.seat) for e in entries]


def test_a_namesake_on_an_earlier_list_is_another_child():
    lesson, boards = calling("Sam\nOtter")
    press(lesson, boards[0])
    press(lesson, boards[1])
    lesson.command("roll_call", name="7C.csv", base64=base64.b64encode(b"Sam\nWren").decode())
    assert [pupil["seats"] for pupil in lesson.console["roll_call"]["pupils"]] == [[], []]
    press(lesson, boards[2])
    assert [row[:2] for row in saved_rows(lesson)] == [
        ("Sam", boards[2].unique_id.hex()), ("Wren", None),
    ]  # fmt: skip


def test_namesakes_on_one_list_are_kept_apart():
    roll_call = RollCall(Roster(Names(), {}, {}))
    roll_call.load([Entry("Sam"), Entry("Sam", board="a" * 16), Entry("Sam 2")])
    assert [pupil["name"] for pupil in roll_call.describe()["pupils"]] == ["Sam 3", "Sam", "Sam 2"]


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
    assert (lesson.session.roll_call.called, names(lesson)[0]) == ("Heron", "Otter")
    lesson.command("roll_call", undo=True)
    assert (lesson.session.roll_call.called, names(lesson)[0]) == ("Otter", None)


def test_a_child_who_has_answered_is_no_longer_shown_at_the_seat_in_the_list():
    roster = Roster(Names([Entry("Otter", seat=1)]), {1: "a" * 16, 2: "b" * 16}, {})
    assert roster.of(1, 1) == "Otter"
    roster.set_name("b" * 16, "Otter")
    assert (roster.of(1, 1), roster.of(1, 2)) == (None, "Otter")


def test_nothing_but_a_press_during_the_roll_call_names_a_board():
    lesson, boards = calling("Otter\nHeron")
    boards[0].reset()
    lesson.run(15_000)
    lesson.console.close()
    press(lesson, boards[1])
    assert lesson.session.roster.names == {}


def test_a_board_of_the_release_answers_with_its_reset_button():
    lesson, _ = calling("Otter")
    board = bytes(range(8))
    table = next(h.frame for h in reversed(lesson.log) if h.frame[2] == frames.TABLE_FRAME)
    header = table[:2] + bytes([frames.JOIN]) + table[3 : frames.HEADER_SIZE]
    lesson.session.roster.seat(4, board.hex())
    named = []
    for token in (7, 7, 8):
        short_join = header + token.to_bytes(4) + board
        assert decode(short_join).wants is None
        lesson.session.receive_frame(short_join, -50)
        named.append(lesson.session.roster.owner(board.hex()))
    assert named == [None, None, "Otter"]


def test_in_the_browser_from_a_schools_list_to_a_names_file(tmp_path, visit):
    with play(tmp_path, "--bots", 0) as server:
        console = visit(f"{server.url}/console")
        expect(console.locator("#players li")).to_have_count(1)
        phone = join(visit, server, "")
        expect(phone.locator("#hint")).to_contain_text("You have seat 2")
        button(console, "Name the class").click()
        console.locator("#roll-file").set_input_files(LISTS / "polish-code-page.csv")
        expect(console.locator("#roll-fault")).to_contain_text("CSV UTF-8")
        console.locator("#roll-file").set_input_files(LISTS / "surname-forename.csv")
        button(phone, "I am Otter A").click()
        expect(console.locator("#roll-called")).to_have_text("Heron")
        expect(phone.locator("#who")).to_contain_text("Otter A")
        button(console, "Not here").click()
        console.get_by_role("dialog").get_by_role("button", name="Seat 1").click()
        expect(console.locator("#roll-called")).to_have_text("2 of 3 have a seat")
        with console.expect_download() as download:
            button(console, "Save the names file").click()
        saved = [(e.name, bool(e.board)) for e in read_names(download.value.path()).entries]
    assert saved == [("Otter A", True), ("Heron", False), ("Otter C", True)]
