"""Follows each lesson's plan in the app, with emulated boards that have only their two buttons."""

import re
from functools import partial

from playwright.sync_api import expect

from bittable.app.lessons import lesson_files
from bittable.build.settings import BuildSettings
from bittable.kit.makecode import STARTER_NAME, starter_project
from bittable.pages.play.signs import meaning
from games.blackjack import total
from tests.app.conftest import START, press, scrolls_sideways, stage
from tests.app.test_class import soon, wait
from tests.app.usb import SCRIPT, Usb
from tests.emulator.test_my_player import example, paste
from tests.leds import number, spelled
from tests.lessons.sheets import program, source
from tests.lessons.test_bot import should_twist

BETTING = re.compile(r"blackjack|\bbet(s|ting)?\b", re.I)
LESSON_1_BOARDS = BuildSettings(games=("bulls",))


class Teacher:
    """Notes what is on screen at each step, to hold the plan's words to it afterwards."""

    def __init__(self, page, number):
        self.page, self.number, self.seen = page, number, ""
        self.follow("Lessons", page.get_by_role("navigation"))

    def look(self):
        for window in self.page.context.pages:
            for frame in window.frames:
                self.seen += frame.locator("body").inner_text() + "\n"

    def follow(self, name, place=None):
        self.look()
        place = place or self.page.locator(".lesson").nth(self.number - 1)
        place.get_by_role("link", name=name).click()

    def press(self, name, place=None):
        control = (place or stage(self.page)).get_by_role("button", name=name, exact=True).first
        soon(control)
        self.look()
        control.click()

    def set_up(self):
        self.follow("Set up the boards")
        soon(self.page.get_by_role("button", name="Download player.hex"))
        said = self.page.locator("body").inner_text()
        assert "This laptop deals" in said and not re.search("dealer.hex|No laptop", said)
        self.follow("Home", self.page)
        self.follow("Lessons", self.page.get_by_role("navigation"))

    def run_the_class(self):
        self.follow("Run the class")
        self.press(START, self.page)
        self.press("Keep it in this browser", self.page)
        with self.page.expect_popup() as popup:
            self.follow("Open the projector", stage(self.page))
        return popup.value.frame_locator("iframe")

    def set_the_table(self, rounds, seconds):
        console = stage(self.page)
        self.press("House rules")
        console.get_by_label("Same bet for every card").fill("1")
        self.press("Use these rules")
        for label, value in (("Rounds before the podium", rounds), ("Seconds for a turn", seconds)):
            console.get_by_label(label).fill(str(value))
            console.get_by_label(label).press("Tab")

    def check_names(self, plan):
        self.look()
        named = set(re.findall(r"\*\*(.+?)\*\*", source(plan)))
        assert {name for name in named if name.lower() not in self.seen.lower()} == set()


def shows(board, sign):
    return meaning(board.leds()) == sign


def test_every_file_can_be_read_and_saved(open_app):
    page = open_app("#lessons")
    assert not scrolls_sideways(page)
    links = page.locator("a[href^='#lessons?']").all()
    files = lesson_files()
    assert sorted(link.get_attribute("href").partition("=")[2] for link in links) == sorted(files)
    saved = {}
    for link in links:
        name = link.get_attribute("href").partition("=")[2]
        link.click()
        expect(stage(page).locator("h1")).to_have_text(files[name]["title"])
        expect(stage(page).locator("h1")).to_have_css("font-family", re.compile("Arial"))
        expect(stage(page).locator("a")).to_have_count(0)
        with page.expect_download() as download:
            press(page, "Save")
        saved[download.value.suggested_filename] = download.value.path().read_bytes().decode()
        page.get_by_role("link", name="All lessons").click()
    assert saved.keys() == files.keys()
    assert saved[STARTER_NAME] == starter_project()
    assert saved["table.py"] == example("table.py")
    assert source("sheet.css") in saved["radio-worksheet.html"]
    assert "<th>Minutes</th>" in saved["bot-plan.html"]

    page.get_by_role("link", name="Worksheet").first.click()
    stage(page).locator("h1").evaluate("(h1) => { print = () => (h1.textContent = 'Printed') }")
    press(page, "Print")
    expect(stage(page).locator("h1")).to_have_text("Printed")
    page.go_back()
    page.get_by_role("link", name="main.py").click()
    soon(stage(page).locator("code"))
    press(page, "Copy")
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+V")
    assert page.locator("textarea").input_value().strip() == example("main.py").strip()
    page.evaluate("location.hash = '#lessons?file=constructor'")
    expect(page.locator("#problem")).to_contain_text("no file named constructor")


def test_lesson_1_shows_each_frame_and_no_betting(open_app):
    usb = Usb()
    page = open_app(script=SCRIPT, prepare=usb.attach)
    teacher = Teacher(page, 1)
    teacher.set_up()
    teacher.follow("Virtual table")
    table = stage(page)
    frames, hint = table.locator("#frames tr"), table.locator("#hint")

    def guess(code, loss):
        table.get_by_label("Radio loss").fill(str(loss))
        page.keyboard.type(code, delay=30)
        page.keyboard.press("Enter")

    soon(hint.get_by_text("to start Bulls and Cows"))
    page.keyboard.press("w")
    teacher.press("Fill the page")
    answer = "You found"
    while "You found" in answer:  # by luck, once in 3,024 rounds
        soon(hint.get_by_text("Find your secret"))
        guess("1234", 0)
        soon(hint.get_by_text(re.compile("1234 has|You found")))
        answer = hint.inner_text()
    second, third = ("1235", "1236") if "0 bulls and 0 cows" in answer else ("5678", "9876")
    asked = frames.filter(has_text="1234 is my answer").first.inner_text()
    prompt = int(re.search(r"GUESS.*prompt (\d+)", asked, re.S)[1])
    soon(frames.filter(has_text=re.compile(f"SEAT.*prompt {prompt + 1}: .* bull")))
    guess(second, 50)
    soon(hint.get_by_text(f"{second} has"))
    teacher.press("Freeze")
    soon(frames.filter(has_text=f"{second} is my answer"))
    teacher.press("Freeze")
    teacher.press("Fill the page")
    guess(third, 100)
    soon(table.locator(".slot.player").get_by_label("Sending"))
    soon(table.locator(".slot.player").get_by_label("No dealer heard"))
    assert frames.filter(has_text=re.compile(f"{third} is my answer.*✗")).count() > 10
    table.get_by_label("Radio loss").fill("0")
    soon(hint.get_by_text(f"{third} has"))
    expect(table.locator('.place[data-seat="1"] .pegs')).to_have_count(3)

    teacher.follow("Home", page)
    teacher.press("Stop it", page)
    expect(page.locator("#stage-screen iframe")).to_have_count(0)
    teacher.follow("Lessons", page.get_by_role("navigation"))
    projector = teacher.run_the_class()
    stage(page).get_by_label("Wait for me between rounds").check()
    board = usb.room.flash("player", LESSON_1_BOARDS, version=1)
    wait(page, lambda: shows(board, "Seat number next"))
    teacher.press("Start")

    def guess_by_buttons(turn):
        """Whether the round goes on. The presses are booked, so that the bridge stays in touch."""
        wait(page, lambda: shows(board, "Your guess") or "bulls" in meaning(board.leds()))
        for index, button in enumerate(["button_a", "button_b"] * 4):
            usb.room.after(200 * (index + 1), partial(board.tap, button))
        wait(page, lambda: not seat().play or seat().play.turns == turn)
        return seat().want

    seat = partial(usb.room.air.seat_of, board)
    while not guess_by_buttons(1):  # it was the secret, so wait for another
        wait(page, lambda: seat().want)
    board.reset()
    wait(page, lambda: shows(board, "Seat number next"))
    guess_by_buttons(2)
    expect(projector.locator('.place[data-seat="1"] .pegs')).to_have_count(2)
    expect(projector.locator(".place")).to_have_count(1)
    teacher.press("End the round")
    soon(stage(page).get_by_role("button", name="Next round"))
    expect(projector.locator('.place[data-seat="1"] .pegs')).to_have_count(2)
    teacher.check_names("radio-plan.md")
    assert not BETTING.search(teacher.seen)


def test_lesson_2_shows_what_pupils_tally(open_app):
    usb = Usb()
    board = usb.room.flash("player", LESSON_1_BOARDS, version=1)
    page = open_app(script=SCRIPT, prepare=usb.attach)
    teacher = Teacher(page, 2)
    teacher.set_up()
    projector = teacher.run_the_class()
    teacher.set_the_table(rounds="", seconds=20)
    stage(page).get_by_label("Wait for me between rounds").check()
    score, air = 0, usb.room.air
    for button in ("Start", "Next round"):
        teacher.press(button)
        wait(page, lambda: air.seat_of(board) and air.seat_of(board).want)
        shown = spelled(number(total(air.seat_of(board).play.cards)))  # 20 takes two pictures
        wait(page, lambda shown=shown: board.leds() == shown)
        usb.room.after(400, partial(board.tap, "button_b"))
        wait(page, lambda: not air.seat_of(board).play)
        result = air.seat_of(board).result
        wait(page, lambda won=result.player_won: shows(board, "You won" if won else "You lost"))
        score += 1 if result.player_won else -1
        expect(projector.locator(".total").first).to_have_text(str(total(result.dealer)))
        assert air.seat_of(board).balance == score
    teacher.check_names("chance-plan.md")


def test_lesson_3s_answer_plays_a_match_on_a_v1_and_a_v2(open_app):
    usb = Usb()
    page = open_app(script=SCRIPT, prepare=usb.attach)
    teacher = Teacher(page, 3)
    teacher.follow("table.py")
    teacher.press("Save", page)
    teacher.follow("All lessons", page)
    teacher.set_up()
    projector = teacher.run_the_class()
    teacher.set_the_table(rounds=1, seconds=10)
    for version in (1, 2):
        paste(usb.room, program("bot-answers.html"), version)
    soon(projector.get_by_text("2 players"))
    teacher.press("Start")
    soon(stage(page).get_by_role("button", name="Show the podium"))
    teacher.look()
    wait(page, lambda: len(usb.room.air.results) == 2)
    for hand in (bytes(result.player) for result in usb.room.air.results.values()):
        assert all(should_twist(hand[:size]) for size in range(2, len(hand)))
        assert len(hand) == 5 or not should_twist(hand)
    soon(stage(page).get_by_role("button", name="Back to the lobby"))
    for button in ("Back to the lobby", "Clear the scores"):
        teacher.press(button)
    assert not re.search("phone|code", stage(page).get_by_role("dialog").inner_text(), re.I)
    for button in ("Clear them", "Bulls and Cows"):
        teacher.press(button)
    soon(projector.get_by_text("Bulls and Cows"))
    teacher.check_names("bot-plan.md")
    usb.room.check_for_crashes()
