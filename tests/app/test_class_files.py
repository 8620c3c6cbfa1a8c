"""A class as a file, in Chromium: keeping it, taking it elsewhere, and what can go wrong."""

import base64
import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from bittable.classroom.class_file import ClassFile
from bittable.classroom.downloads import marks_grid, results_grid
from bittable.classroom.saved_table import migrate
from bittable.classroom.school_class import SchoolClass
from bittable.simulator.bots import Bot
from tests.app.conftest import SLOW_MS, START, downloaded, press, scrolls_sideways, stage, stop
from tests.app.storage import RELEASE, open_with_storage, sample, stored
from tests.app.test_class import soon, wait
from tests.app.usb import SCRIPT, Usb
from tests.web import accessibility
from tests.web.servers import run

PICKERS = SCRIPT + Path(__file__).with_name("pickers.js").read_text(encoding="utf-8")
NO_PICKERS = SCRIPT + "delete window.showDirectoryPicker; delete window.showOpenFilePicker;"
FILE, SECOND_FILE = "Year 7.bittable", "Year 7 (2).bittable"
SAVED_QUIZ = RELEASE / "saved-quiz-1.json"


def with_a_quiz():
    return migrate(json.loads(SAVED_QUIZ.read_text(encoding="utf-8")), "Year 7", 0).to_bytes()


def class_of(data):
    return SchoolClass(ClassFile.from_bytes(data), lambda: 0)


def read(page, name=FILE):
    return bytes(page.evaluate("(name) => disk.read(name)", name))


def choose(page, name, data=None):
    """What the teacher will pick next."""
    page.evaluate("(name) => (disk.chosen = name)", name)
    if data is not None:
        page.evaluate("(data) => disk.write(disk.chosen, data)", list(data))


def new_file(page, button="Make a class file"):
    press(page, button)
    press(page, "Choose a folder")


def names_in(data):
    return [pupil.name for pupil in class_of(data).register.pupils.values() if pupil.name]


def type_name(page, name):
    soon(page.locator("#saved-classes").get_by_text("Open a class file"))
    page.locator("#class-form").get_by_label("Class", exact=True).fill(name)


def name_the_player(page, name):
    stage(page).locator("#players input").first.fill(name)
    page.keyboard.press("Enter")


def in_frame(page, button):
    with page.expect_download() as download:
        stage(page).get_by_role("button", name=button, exact=True).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def drop(target, name, text):
    target.evaluate(
        """(element, [name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [name, text],
    )


@pytest.fixture
def usb():
    usb = Usb()
    usb.player = usb.room.add_player()
    Bot(usb.room, usb.player)
    return usb


@pytest.fixture
def laptop(open_app, hosted, usb):
    """Each call is another browser, with a disk of its own."""
    return lambda place="#class": open_app(place, hosted, PICKERS, usb.attach)


@pytest.fixture
def lesson(laptop):
    """Year 7, in a new file, with Otter at the table."""
    page = laptop()
    type_name(page, "Year 7")
    press(page, START)
    new_file(page)
    page.locator("#stage-screen iframe").or_(page.get_by_text("Year 7 is ready")).wait_for()
    if page.get_by_text("Year 7 is ready").is_visible():  # Python outlasted the click
        press(page, START)
    name_the_player(page, "Otter")
    wait(page, lambda: names_in(read(page)) == ["Otter"])
    return page


def play_a_hand(page, usb):
    """Until the result is on the air."""
    console, heard = stage(page), usb.room.air.results
    heard.clear()
    console.get_by_label("Wait for me").check()
    console.get_by_role("button", name="Start", exact=True).click()
    if console.locator("#choice").is_visible():
        console.get_by_role("button", name="Yes, start").click()
    wait(page, lambda: heard)


def test_what_a_child_heard_is_in_the_file_and_a_colleague_carries_on(
    lesson, laptop, usb, tmp_path
):
    play_a_hand(lesson, usb)
    first = read(lesson)
    assert len(list(results_grid(class_of(first)))[1:]) == 1
    kept = stored(lesson)
    assert not kept["class_files"] and kept["pieces"]
    assert "Otter" not in str(kept) + lesson.evaluate("JSON.stringify(localStorage)")
    assert [each.keys() for each in kept["known"]] == [{"name", "file", "choices"}], "no handle"
    lesson.close()

    page = laptop()
    choose(page, "Adas.bittable", first)
    page.locator("#class-form").get_by_label("Table number").select_option("9")
    press(page, "Open a class file")
    press(page, START)  # at once: it must be the file's class that starts, at the file's table
    expect(stage(page).locator("#title")).to_contain_text("Table 1", timeout=SLOW_MS)
    expect(stage(page).locator("#open-class")).to_have_text("Class: Year 7")
    expect(stage(page).locator("#players input")).to_have_value("Otter")
    play_a_hand(page, usb)
    stop(page)
    soon(page.locator("#saved-classes li.log"))
    expect(page.locator("#choice")).to_be_hidden()
    (tmp_path / FILE).write_bytes(read(page, "Adas.bittable"))
    marks = run(tmp_path, "marks", FILE, "--csv").stdout.splitlines()
    ((name, _, *points),) = csv.reader(marks[1:])
    assert (name, len(points)) == ("Otter", 2)
    assert sum(map(int, points)) == usb.room.air.seat_of(usb.player).balance

    page.reload()
    type_name(page, "year7")
    soon(page.get_by_text("Year 7 carries on, from Adas.bittable. You will be asked"))
    choose(page, "Adas.bittable")
    press(page, "Open")
    press(page, "Open its file")
    # The log may begin with the first laptop's last frames, so its first step may have no seat.
    assert b"Otter" in downloaded(page, "Download results")


@pytest.mark.parametrize(("name", "stem"), [("Year 7", "Year 7"), ("7B/Sc: set 2.", "7B Sc set 2")])
def test_a_new_class_leaves_last_terms_files_of_its_name_as_they_were(laptop, name, stem):
    page, last_terms = laptop(), with_a_quiz()
    *taken, free = (f"{stem}{number}.bittable" for number in ("", " (2)", " (3)"))
    for file in taken:
        choose(page, file, last_terms)
    type_name(page, name)
    press(page, START)
    new_file(page)
    wait(page, lambda: stored(page)["known"])
    assert [each["file"] for each in stored(page)["known"]] == [free]
    assert [read(page, file) for file in taken] == [last_terms] * 2
    assert class_of(read(page, free)).name == name and not names_in(read(page, free))


@pytest.mark.parametrize("is_in_a_file", [False, True])
def test_a_file_takes_the_place_of_a_class_of_its_name_only_if_told_to(laptop, is_in_a_file):
    def kept(page):
        in_browser = (base64.b64decode(each["bytes"]) for each in stored(page)["class_files"])
        return read(page) if is_in_a_file else b"".join(in_browser)

    page = laptop()
    type_name(page, "Year 7")
    press(page, START)
    new_file(page) if is_in_a_file else press(page, "Keep it in this browser")
    page.locator("#stage-screen iframe").or_(page.get_by_text("Year 7 is ready")).wait_for()
    if page.get_by_text("Year 7 is ready").is_visible():  # Python outlasted the click
        press(page, START)
    name_the_player(page, "Stoat")
    wait(page, lambda: b"Stoat" in kept(page))
    page.reload()
    before = stored(page)["known"]
    choose(page, "other.bittable", with_a_quiz())
    press(page, "Open a class file")
    soon(page.locator("#choice").get_by_text("may be another class"))
    press(page, "Cancel")
    assert stored(page)["known"] == before
    press(page, "Open a class file")
    if is_in_a_file:
        press(page, "Replace it")
    else:
        assert "Stoat" in names_in(downloaded(page, "Replace it"))
    soon(page.locator("#saved-classes").get_by_text("other.bittable", exact=True))


def test_a_failed_write_is_told_and_loses_nothing(lesson):
    page, trouble = lesson, stage(lesson).locator("#trouble")
    page.evaluate("disk.isFull = true")
    name_the_player(page, "Heron")
    expect(trouble).to_contain_text(f"The class is not being saved: {FILE}: the disk is full.")
    assert "Heron" in names_in(downloaded(page, "Download the class"))
    assert "Heron" not in names_in(read(page))
    page.evaluate("disk.isFull = false")
    expect(trouble).not_to_contain_text("not being saved")
    assert "Heron" in names_in(read(page))

    choose(page, FILE, read(page))  # as a program that syncs the folder may
    name_the_player(page, "Wren")
    wait(page, lambda: "Wren" in names_in(read(page)))
    choose(page, FILE, theirs := with_a_quiz())
    name_the_player(page, "Vole")
    expect(trouble).to_contain_text("something else has changed it")
    new_file(page, "Save the class elsewhere")
    expect(trouble).not_to_contain_text("not being saved")
    assert read(page) == theirs and "Vole" in names_in(read(page, SECOND_FILE))

    page.evaluate("disk.isFull = true")
    name_the_player(page, "Stoat")
    expect(trouble).to_contain_text(f"{SECOND_FILE}: the disk is full")
    press(page, "Stop")
    assert "Stoat" in names_in(downloaded(page, "Stop it"))
    expect(page.locator("#problem")).to_contain_text("It has been downloaded instead")


def test_a_file_that_cannot_be_used_is_refused_and_left_alone(lesson):
    with closing(sqlite3.connect(":memory:")) as newer:
        newer.deserialize(whole := with_a_quiz())
        newer.execute("PRAGMA user_version = 99")
        causes = {
            newer.serialize(): "a later release",
            whole[: len(whole) // 2]: "it is damaged",
            b"": "not a class file",
            b"Otter,Heron\n" * 99: "not a class file",
            b'{"format": "bittable-table", "version": 1}': "missing or damaged",
            whole: "Year 7 is open in another tab",
        }
    page = lesson.context.new_page()
    page.goto(lesson.url.replace("#class", "#marks"))
    for data, cause in causes.items():
        choose(page, "odd.bittable", data)
        press(page, "Open a class file")
        expect(page.locator("#problem")).to_contain_text(cause)
        assert read(page, "odd.bittable") == data
    assert [each["file"] for each in stored(page)["known"]] == [FILE]


def test_the_console_switches_class_and_the_projector_follows(lesson):
    def switch(name):
        stage(page).locator("#open-class").click()
        stage(page).get_by_label("A new class's name").fill(name)
        page.keyboard.press("Enter")

    page = lesson
    with page.expect_popup() as popup:
        stage(page).get_by_role("link", name="Open the projector").click()
    arrivals = popup.value.frame_locator("iframe").locator("#arrivals")
    expect(arrivals).to_contain_text("Otter")
    choose(page, "bad.bittable", b"no class")
    switch("Year 8")
    press(page, "Open its file")
    expect(page.locator("#problem")).to_contain_text("not a class file")
    switch("Year 8")
    new_file(page)
    expect(stage(page).locator("#open-class")).to_have_text("Class: Year 8")
    name_the_player(page, "Heron")
    expect(arrivals).to_contain_text("Heron")
    switch("year 7")
    expect(stage(page).locator("#open-class")).to_have_text("Class: Year 7")
    expect(arrivals).to_contain_text("Otter")
    assert names_in(read(page)) == ["Otter"]
    assert names_in(read(page, "Year 8.bittable")) == ["Heron"]
    assert sorted(log["class"] for log in stored(page)["logs"]) == ["Year 7", "Year 7", "Year 8"]
    with page.expect_popup() as popup:
        stage(page).get_by_role("link", name="Markbook").click()
    expect(popup.value.frame_locator("iframe").locator("#title")).to_have_text("Year 7 · Markbook")


def test_a_saved_table_opens_in_the_markbook_with_no_bridge(open_app, hosted):
    page = open_app("#marks", hosted, PICKERS + "delete navigator.serial;")
    choose(page, "Year 7.json", SAVED_QUIZ.read_bytes())
    press(page, "Open a class file")
    soon(page.get_by_text("is a saved table"))
    assert not accessibility.faults(page) and not scrolls_sideways(page)
    new_file(page)
    book, before = stage(page), list(marks_grid(class_of(with_a_quiz())))
    soon(book.locator("#rounds li"))
    assert not accessibility.faults(page)
    accessibility.tab_to(page, book.get_by_label("Void").first)
    assert list(marks_grid(class_of(read(page))))[1:] == before[1:]

    page.keyboard.press("Space")
    wait(page, lambda: list(marks_grid(class_of(read(page))))[1:] != before[1:])
    due = [
        [str(c if c is not None else "") for c in row] for row in marks_grid(class_of(read(page)))
    ]
    name, data = in_frame(page, "Download as CSV")
    assert (name, list(csv.reader(data.decode("utf-8-sig").splitlines()))) == (
        "Year 7-marks.csv",
        due,
    )
    name, data = in_frame(page, "Download as .xlsx")
    rows = load_workbook(io.BytesIO(data)).active.values
    assert [[str(c if c is not None else "") for c in row] for row in rows] == due
    assert name == "Year 7-marks.xlsx" and read(page, "Year 7.json") == SAVED_QUIZ.read_bytes()


def test_a_class_that_is_given_as_a_log_is_not_taken_for_one(open_app):
    page = open_app("#log")
    drop(page.locator("body"), FILE, "")
    expect(page.locator("#problem")).to_contain_text("is a class. Press Open a class file")
    page.get_by_label("Radio logs").set_input_files(SAVED_QUIZ)
    press(page, "Keep it in this browser")
    soon(stage(page).locator("#marks").get_by_text(names_in(with_a_quiz())[0]))


def test_a_browser_that_keeps_no_file_offers_one_and_takes_one(open_app, usb, tmp_path):
    page = open_app("#class", script=NO_PICKERS, prepare=usb.attach)
    type_name(page, "Year 7")
    press(page, START)
    name_the_player(page, "Otter")
    stop(page)
    with page.expect_download() as offered:
        page.locator("#choice").get_by_role("button", name="Download the class").click()
    assert offered.value.suggested_filename == FILE
    assert names_in(Path(offered.value.path()).read_bytes()) == ["Otter"]

    (tmp_path / FILE).write_bytes(with_a_quiz())
    with page.expect_file_chooser() as chooser:
        press(page, "Open a class file")
    chooser.value.set_files(tmp_path / FILE)
    assert names_in(downloaded(page, "Replace it")) == ["Otter"]
    press(page, "Markbook")
    soon(stage(page).locator("#marks").get_by_text(names_in(with_a_quiz())[0]))


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_class_resumes_moves_to_a_file_and_can_be_deleted(open_app, hosted, version):
    before = sample(version)
    page = open_with_storage(open_app, version, url=hosted, script=PICKERS, prepare=Usb().attach)
    log = "".join(piece["text"] for piece in before["pieces"])
    assert downloaded(page, "Download").decode() == log
    type_name(page, "year 7")
    soon(page.get_by_text("Year 7 carries on, from this browser"))
    press(page, START)
    console = stage(page)
    expect(console.locator("#title")).to_contain_text("Table 3")
    expect(console.locator("#games button")).to_have_count(1)
    expect(console.get_by_label("Seconds for a turn")).to_have_value("10")
    rows = csv.DictReader(in_frame(page, "Download results")[1].decode("utf-8-sig").splitlines())
    results = [(row["name"], row["points"]) for row in rows]
    assert results[2:] == [("Zoë", "11"), ("Heron", "7")] and len(results) == 4
    stop(page)
    press(page, "Not now")
    expect(page.locator("#saved-classes li.log")).to_have_count(2)

    assert not accessibility.faults(page)
    new_file(page, "Move to a file")
    soon(page.locator("#saved-classes").get_by_text(FILE))
    assert len(list(results_grid(class_of(read(page))))[1:]) == 4
    assert stored(page)["classes"] == before["classes"] and not stored(page)["class_files"]
    if before["classes"]:
        assert "Heron" in names_in(downloaded(page, "Download it"))
        press(page, "Delete it")
        page.locator("#choice .main").click()
    expect(page.get_by_text("an older copy, with names")).to_have_count(0)
    assert "Heron" not in str(stored(page))
    press(page, "Forget")
    page.locator("#choice .main").click()
    expect(page.locator("#saved-classes")).to_contain_text("Nothing yet")
    assert accessibility.focused(page) == "Open a class file"
    assert not any(stored(page).values()) and "Heron" in names_in(read(page))


def test_a_damaged_stored_class_is_refused_and_can_still_be_taken_out(open_app):
    stores = sample(1)
    stores["classes"][0]["saved"]["names"] = []
    page = open_with_storage(open_app, 1, stores)
    assert json.loads(downloaded(page, "Download the class")) == stores["classes"][0]["saved"]
    press(page, "Markbook")
    soon(page.locator("#marks-classes").get_by_text("Year 7"))
    expect(page.locator("#problem")).to_contain_text('its "names" is missing or damaged')
    assert not accessibility.faults(page)
    assert stored(page) == stores | {"known": [], "class_files": []}
