"""What a class starts with: Set up's pace, a lesson's games, and a list that was dropped."""

from playwright.sync_api import expect

from bittable.classroom.downloads import marks_grid
from bittable.classroom.stored import StoredTable
from tests.app.conftest import START, press, stage, stop
from tests.app.test_class import soon
from tests.app.test_class_files import FILE, NO_PICKERS, choose, class_of, drop, read, with_a_quiz
from tests.app.test_class_files import laptop as laptop
from tests.app.test_class_files import usb as usb
from tests.app.usb import Usb


def test_set_ups_pace_is_used_and_a_lessons_settings_end_with_it(laptop):
    def go(place):
        page.evaluate("(place) => (location.hash = place)", place)

    def start(place):
        go(place)
        soon(page.get_by_text("Year 7 carries on"))
        press(page, START)
        return stage(page).get_by_label("Seconds for a turn")

    def change(seconds, value):
        seconds.fill(value)
        seconds.press("Tab")
        stage(page).get_by_label("Wait for me").click()  # the console draws it from the answer

    page = laptop("#setup")
    page.locator("#setup-games").get_by_label("Blackjack").uncheck()
    page.get_by_text("More choices").click()
    page.get_by_label("Seconds for a turn").fill("45")
    page.get_by_label("Rounds (0").fill("7")
    go("#class")
    choose(page, FILE, with_a_quiz())
    marks = list(marks_grid(class_of(read(page))))
    press(page, "Open a class file")
    seconds = start("#class")
    expect(seconds).to_have_value("45")
    expect(stage(page).get_by_label("Rounds before")).to_have_value("7")
    change(seconds, "50")
    stop(page)
    soon(page.locator("#saved-classes li.log"))
    own = class_of(read(page)).stored(StoredTable)

    seconds = start("#class?games=blackjack,bulls")
    expect(seconds).to_have_value("50")
    change(seconds, "10")
    for button in ("Blackjack", "Clear the scores", "Clear them"):
        stage(page).get_by_role("button", name=button, exact=True).click()
    stop(page)
    expect(page.locator("#saved-classes li.log")).to_have_count(2)
    after = class_of(read(page))
    assert after.file["cleared_after"] and list(marks_grid(after)) == marks
    assert (after.stored(StoredTable).settings, after.stored(StoredTable).game) == (
        own.settings,
        own.game,
    )
    expect(start("#class")).to_have_value("50")
    expect(stage(page).locator("#games button")).to_have_text(["Bulls and Cows", "Quiz"])
    expect(page.locator("#setup-games").get_by_label("Blackjack")).not_to_be_checked()


def test_a_dropped_class_list_goes_to_the_roll_call(open_app):
    page = open_app("#class", script=NO_PICKERS, prepare=Usb().attach)
    drop(page.locator("body"), "names.csv", "Name,Surname\nOtter,Reed\nHeron,Marsh\n")
    expect(page.locator("#problem")).to_contain_text("names.csv is kept as the class list")
    press(page, START)
    console = stage(page)
    console.get_by_role("button", name="Use this list").click()
    expect(console.locator("#roll-pupils button")).to_have_text(["Otter", "Heron"])
    console.get_by_role("button", name="Close").click()
    drop(console.locator("#title"), "sums.csv", "What is 2 + 2?,4,5,A\n")
    console.get_by_role("button", name="Use this quiz").click()
    expect(console.locator("#questions")).to_contain_text("sums.csv: 1 question")
    drop(console.locator("#title"), "more.csv", "Otter\nHeron\nWren\n")
    console.get_by_role("button", name="Use this list").click()
    expect(console.locator("#roll-pupils button")).to_have_count(3)
