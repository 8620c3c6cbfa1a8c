"""Every page passes axe-core, and can be worked with the keyboard alone."""

from pathlib import Path

from playwright.sync_api import expect

from bittable.build.settings import BuildSettings
from bittable.kit.handouts.instructions import instructions
from bittable.kit.handouts.player_card import player_card
from tests.gateway.test_replay_omissions import troubled
from tests.web.accessibility import faults, tab_to
from tests.web.servers import run
from tests.web.test_console_page import PROJECTOR, SMALL_PHONE, button, play
from tests.web.test_replay_page import exported

DOCS = Path(__file__).parents[2] / "docs"


def press(page, name):
    tab_to(page, button(page, name).first)
    page.keyboard.press("Enter")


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
        console.get_by_label("Wait for me").press("Space")
        press(console, "Start")
        expect(button(phone, "Stick")).to_be_enabled()
        found += troubles(phone=phone)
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
