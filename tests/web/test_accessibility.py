"""Every page passes axe-core, and can be worked with the keyboard alone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from bittable.build.settings import BuildSettings
from bittable.kit.handouts.instructions import instructions
from bittable.kit.handouts.player_card import player_card
from tests.classroom.school import first_week
from tests.gateway.test_replay_omissions import troubled
from tests.web.accessibility import faults, focused, press, tab_to
from tests.web.servers import run
from tests.web.test_console_page import ELSEWHERE, PROJECTOR, SMALL_PHONE, button, play
from tests.web.test_replay_page import exported

DOCS = Path(__file__).parents[2] / "docs"


def troubles(**pages):
    return [f"{name}: {fault}" for name, page in pages.items() for fault in faults(page)]


def test_a_lesson_by_keyboard_alone(tmp_path, visit):
    options = "--bots", 1, "--no-seat", "--questions", "sample", "--game", "blackjack"
    with play(tmp_path, *options) as server:
        console, phone = visit(f"{server.url}/console"), visit(f"{server.url}/join", SMALL_PHONE)
        projector = visit(f"{server.url}/projector", PROJECTOR)
        found = troubles(join=phone)
        tab_to(phone, phone.get_by_label("Your first name"))
        phone.keyboard.type("Otter\n")
        expect(console.locator("#players li")).to_have_count(2)
        found += troubles(console=console, invitation=projector, waiting_phone=phone)
        for name in ("Name the class", "House rules", "Clear the scores", "Class:"):
            press(console, name)
            expect(console.get_by_role("dialog")).to_be_visible()
            found += troubles(**{name: console})
            console.keyboard.press("Escape")
            assert focused(console).startswith(name)
        console.get_by_label("Wait for me").press("Space")
        press(console, "Start")
        expect(button(phone, "Stick")).to_be_enabled()
        found += troubles(phone=phone)
        expect(button(console, "Pause")).to_be_focused()
        for command in ("Resume", "Pause"):
            console.keyboard.press("Enter")
            expect(button(console, command)).to_be_focused()
        press(phone, "Stick")
        expect(button(console, "Next round")).to_be_visible()
        watch = visit(f"{server.url}/watch")
        expect(watch.locator(".place")).to_have_count(2)
        found += troubles(results=console, projector=projector, watch=watch)
        found += troubles(table=visit(f"{server.url}/table"))
        markbook = visit(f"{server.url}/markbook")
        expect(markbook.locator("#rounds li")).to_have_count(1)
        found += troubles(markbook=markbook)
        press(markbook, "Otter")
        found += troubles(child=markbook)
        press(console, "Show the podium")
        expect(projector.locator(".podium")).to_be_visible()
        found += troubles(podium=projector)
        press(console, "Back to the lobby")
        press(console, "Quiz")
        expect(button(console, "Quiz").first).to_have_attribute("aria-pressed", "true")
        press(console, "Start")
        expect(phone.locator("#moves small").first).to_be_visible()
        found += troubles(quiz_phone=phone, quiz_projector=projector, quiz_console=console)
    assert not found, "\n".join(found)


@pytest.fixture(scope="module")
def after_a_quiz():
    return first_week().stored()


@pytest.fixture
def year_7(tmp_path, after_a_quiz):
    """A class of four that is back for a second lesson."""
    (tmp_path / "saved-tables").mkdir()
    for name in ("Year 7", "Year 8"):
        (tmp_path / "saved-tables" / f"{name}.bittable").write_bytes(after_a_quiz)
    with play(tmp_path, "--bots", 0, "--state", "saved-tables/Year 7.bittable") as server:
        yield server


def test_the_console_keeps_the_focus_through_a_roll_call_and_a_preview(year_7, visit):
    console = visit(f"{year_7.url}/console")
    called = console.locator("#roll-called")
    expect(console.locator("#doubt")).to_be_visible()
    expect(console.locator("#players li")).to_have_count(5)
    found = troubles(doubt=console)
    press(console, "Another class")
    expect(button(console, "Year 8")).to_be_visible()
    found += troubles(classes=console)
    console.keyboard.press("Escape")
    press(console, "Same boards")
    expect(console.locator("#doubt")).to_be_hidden()
    assert focused(console) == "Start"

    press(console, "Name the class")
    expect(called).to_have_text("Otter")
    assert focused(console).startswith("Otter")
    found += troubles(roll_call=console)
    press(console, "Vole was", "Space")
    expect(called).to_have_text("Vole")
    assert focused(console).startswith("Vole")
    tab_to(console, console.locator("#roll-seats").get_by_label("Seat 5"))
    console.keyboard.press("Enter")
    expect(button(console, "Vole ✓ 5")).to_be_visible()
    assert focused(console) != "nothing"
    press(console, "Use another list")
    assert focused(console) == "Open a class list"
    console.keyboard.press("Tab")
    console.keyboard.insert_text("Name,Name\nOtter,Avon\nHeron,Brook")
    press(console, "Read these names")
    expect(button(console, "These are right")).to_be_visible()
    found += troubles(class_list=console)
    press(console, "These are right")
    expect(button(console, "Use this list")).to_be_enabled()
    assert focused(console) != "nothing"
    console.keyboard.press("Escape")
    assert focused(console) == "Read these names"
    console.locator("#roll-text").fill("Otter\nHeron\nWren\nVole")
    press(console, "Read these names")
    expect(button(console, "Use this list")).to_be_enabled()
    press(console, "Use this list")
    expect(console.locator("#preview")).to_be_hidden()
    assert focused(console) != "nothing"
    console.keyboard.press("Escape")
    assert focused(console) == "Name the class"

    console.locator("#questions-file").set_input_files(
        {"name": "q.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"}
    )
    expect(console.locator("#preview-fault")).to_contain_text("q.pdf: it is not CSV")
    console.keyboard.press("Escape")

    rows = "".join(f"Is it {number}?,Yes,No,A\n" for number in range(101))
    console.locator("#questions-file").set_input_files(
        {"name": "q.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    )
    expect(console.locator("#preview-more")).to_be_visible()
    console.locator("#preview-more").press("Enter")
    assert focused(console) == "Use row 101"
    console.get_by_label("Answer 2 in row 101", exact=True).fill("Yes")
    console.locator("#preview-use").press("Enter")
    expect(console.locator("#preview-row-101")).to_contain_text("Two answers are")
    assert focused(console) == "Use row 101"
    assert not found, "\n".join(found)


def test_a_visitor_shows_the_names_and_a_child_chooses_theirs(year_7, visit):
    code = visit(f"{year_7.url}/projector").locator(".lobby .join-code").inner_text()
    phone = visit(f"http://{ELSEWHERE}:{year_7.port}/join", SMALL_PHONE)
    expect(phone.get_by_label("The code")).to_be_visible()
    press(phone, "Take a seat")
    expect(phone.get_by_role("alert")).to_contain_text("code")
    assert focused(phone) == "Take a seat"
    phone.get_by_label("The code").fill(code)
    expect(button(phone, "Wren")).to_be_enabled()
    found = troubles(names=phone)
    press(phone, "Wren")
    expect(phone.locator("#who")).to_contain_text("Wren")

    watch = visit(f"http://{ELSEWHERE}:{year_7.port}/watch")
    expect(watch.locator(".place").first).to_be_visible()
    press(watch, "Show names")
    assert focused(watch) == "The code on the big screen"
    found += troubles(show_names=watch)
    watch.keyboard.press("Escape")
    assert focused(watch) == "Show names"
    watch.keyboard.press("Space")
    watch.keyboard.type(f"{code}\n")
    expect(watch.locator("#main")).to_contain_text("Wren")
    assert focused(watch) != "nothing"
    assert not found, "\n".join(found)


def test_the_markbook_keeps_the_focus_as_it_is_corrected(year_7, visit):
    book = visit(f"{year_7.url}/markbook")
    expect(book.locator("#rounds li")).to_have_count(3)
    found = troubles(quiz=book)
    tab_to(book, book.get_by_label("Void").first)
    book.keyboard.press("Space")
    expect(book.locator("#rounds .void")).to_have_count(1)
    assert focused(book) == "Void"
    press(book, "Heron")
    found += troubles(child=book)
    visit(book.url).get_by_label("Void").first.uncheck()  # as a lesson's next result redraws it
    expect(book.locator("#marks thead")).to_contain_text("out of 3")
    book.keyboard.press("Escape")
    assert focused(book).startswith("Heron")
    book.keyboard.press("Enter")
    press(book, "Delete their data")
    found += troubles(delete=book)
    press(book, "Delete")
    expect(button(book, "Heron")).to_have_count(0)
    assert focused(book).startswith("Wren")
    assert not found, "\n".join(found)


def test_a_replay_and_the_pages_for_printing(tmp_path, visit):
    replay = visit(exported(tmp_path, troubled(), names=["Ada", "Zoë"]))
    expect(replay.locator(".place")).to_have_count(3)
    found = troubles(replay=replay)
    tab_to(replay, replay.get_by_role("searchbox"))
    replay.keyboard.type("ada\n")
    expect(replay.locator("#hands-title")).to_contain_text("Ada, seat 1")
    press(replay, "Round 3")
    expect(replay.locator(".round")).to_have_text("Round 3")
    found += troubles(hands=replay)
    assert run(tmp_path, "lab", "report", "log0.jsonl").returncode == 0
    for make in (instructions, player_card):
        (tmp_path / f"{make.__name__}.html").write_text(make(BuildSettings()), encoding="utf-8")
    made = (tmp_path / f"{name}.html" for name in ("report", "instructions", "player_card"))
    for path in (*made, *DOCS.glob("*/*.html")):
        found += troubles(**{path.name: visit(path.as_uri())})
    assert not found, "\n".join(found)


def test_the_check_finds_what_it_should(tmp_path, visit):
    page = '<button tabindex=-1>Go</button><a href=# style="outline: none">On</a><img src=data:,>'
    (tmp_path / "bad.html").write_text(page)
    found = "\n".join(faults(visit((tmp_path / "bad.html").as_uri())))
    assert all(
        each in found for each in ("image-alt", "Tab misses <button", "no sign of focus on <a")
    )
