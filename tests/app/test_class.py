"""Run a class and Watch a table: Chromium, the emulated boards and a real Mosquitto."""

import json
import time

import pytest
from playwright.sync_api import expect

from bittable.build.settings import BuildSettings
from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from gateway.keyfile import key_line
from protocol import frames
from tests.app.conftest import (
    SLOW_MS,
    START,
    downloaded,
    press,
    scrolls_sideways,
    stage,
    start_new_class,
    stop,
    websocket_broker,
)
from tests.app.storage import stored
from tests.app.usb import SCRIPT, Usb
from tests.gateway.brokers import Subscriber
from tests.web.servers import run

KEY = bytes(range(16))
LOGIN = ("club", "correct horse")


def wait(page, done):
    """The boards run only while Playwright is waiting."""
    deadline = time.monotonic() + SLOW_MS / 1000
    while not done():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


def soon(locator):
    locator.first.wait_for()


@pytest.fixture
def broker(tmp_path):
    with websocket_broker(tmp_path, LOGIN) as mosquitto:
        yield mosquitto


def test_a_locked_class_plays_publishes_and_survives_a_crash(open_app, broker, tmp_path):
    usb = Usb()
    Bot(usb.room, usb.room.flash("player", BuildSettings(key=KEY)), Skill.average)
    page = open_app("#class", script=SCRIPT, prepare=usb.attach, brokers=broker.websocket)
    form = page.locator("#class-form")
    form.get_by_label("Class", exact=True).fill("Year 7")
    form.get_by_label("The boards are locked").check()
    press(page, START)
    expect(page.locator("#problem")).to_contain_text("Load the key file")
    (tmp_path / "bittable.key").write_text(key_line(KEY))
    form.get_by_label("Key file").set_input_files(tmp_path / "bittable.key")
    soon(form.get_by_text("Using the key from bittable.key"))
    form.get_by_label("Publish to").check()
    for label, text in (("Site", "school"), ("User name", "club"), ("Password", "wrong")):
        form.get_by_label(label).fill(text)
    form.get_by_label("Broker", exact=True).fill(broker.websocket)
    assert not scrolls_sideways(page)
    start_new_class(page)
    soon(page.get_by_text("refused the login"))

    form.get_by_label("Password").fill(LOGIN[1])
    with Subscriber(broker.port, login=LOGIN) as listener:
        press(page, START)
        console = stage(page)
        console.locator("#players input").fill("Otter")
        page.keyboard.press("Enter")
        with page.expect_popup() as popup:
            console.get_by_role("link", name="Open the projector").click()
        soon(popup.value.frame_locator("iframe").locator("#arrivals").get_by_text("Otter"))
        popup.value.close()
        console.get_by_label("Wait for me").check()
        console.get_by_role("button", name="Start", exact=True).click()
        wait(page, lambda: any(event["type"] == "result" for event in listener.events()))
        assert listener.latest("status")["online"] and listener.payloads("radio")
        assert "Otter" not in str(listener.messages)
        published = [event for event in listener.events() if event["type"] == "result"]
    assert any(
        packet.data[frames.KIND_AT] & ~frames.LOCKED in (frames.TWIST, frames.STICK)
        for packet in usb.heard
    )

    page.evaluate("unplug()")
    soon(console.get_by_text("The bridge is unplugged"))
    page.evaluate("plugIn()")
    soon(page.locator("#tools .live").get_by_text("Bridge"))

    press(page, "Link to watch")
    link = page.get_by_label("The link").input_value()
    assert "school%2F1" in link and "club" not in link and "horse" not in link
    watcher = page.context.new_page()
    watcher.goto(link)
    watcher.locator("#watch-form").get_by_label("User name").fill(LOGIN[0])
    watcher.locator("#watch-form").get_by_label("Password").fill(LOGIN[1])
    press(watcher, "Watch")
    soon(stage(watcher).locator('.place[data-seat="1"] .card'))
    expect(stage(watcher).locator("#title")).to_have_text("school · Table 1")
    assert "horse" not in page.evaluate("JSON.stringify(localStorage)")

    # No script gets to say goodbye, so what is there afterwards was saved in play.
    page.close(run_before_unload=False)
    soon(stage(watcher).get_by_text("gateway has gone quiet"))
    page = watcher
    page.evaluate("location.hash = '#class'")
    (tmp_path / "log.jsonl").write_bytes(downloaded(page, "Download"))
    events = run(tmp_path, "replay", "log.jsonl", "--json", "--key", "bittable.key").stdout
    assert [e for e in map(json.loads, events.splitlines()) if e["type"] == "result"] == published
    (tmp_path / "7.bittable").write_bytes(downloaded(page, "Download the class"))
    marks = run(tmp_path, "marks", "7.bittable", "--csv").stdout.splitlines()
    assert marks[1:] == [f"Otter,,{published[0]['balance']}"]

    # The saved lesson has its names, and its key, without which the audit would say it has none.
    assert KEY.hex() not in page.evaluate("JSON.stringify(localStorage)") + str(stored(page))
    press(page, "Open")
    with page.expect_file_chooser() as chooser:
        press(page, "Load the key file")
    chooser.value.set_files(tmp_path / "bittable.key")
    soon(stage(page).locator('.place[data-seat="1"]').get_by_text("Otter"))
    assert b"Otter" in downloaded(page, "Download results")
    press(page, "Audit")
    lines = run(tmp_path, "audit", "log.jsonl", "--key", "bittable.key").stdout
    assert lines != run(tmp_path, "audit", "log.jsonl").stdout
    expect(page.locator(".audit li")).to_have_text(lines.splitlines())
    press(page, "Markbook")
    soon(stage(page).locator("#marks").get_by_text("Otter"))


def test_with_a_dealer_board_it_shows_the_projector(open_app, tmp_path):
    usb = Usb()
    usb.room.add_dealer()
    usb.room.add_player()
    page = open_app("#class", script=SCRIPT, prepare=usb.attach)
    page.get_by_label("A dealer board deals").check()
    page.evaluate("unplug()")
    start_new_class(page)
    expect(page.locator("#problem")).to_contain_text("Try again: no bridge was chosen")
    expect(page.locator("#no-serial")).to_be_hidden()
    page.evaluate("plugIn()")
    press(page, START)
    soon(stage(page).get_by_text("1 player"))

    second = page.context.new_page()
    second.goto(page.url)
    soon(second.get_by_text("My class carries on"))
    press(second, START)
    expect(second.locator("#problem")).to_contain_text("is open in another tab")
    second.close()

    (tmp_path / "log.jsonl").write_bytes(downloaded(page, "Download the log"))
    assert "Table 1" in run(tmp_path, "replay", "log.jsonl").stdout
    stop(page)
    press(page, "Not now")
    expect(page.locator("#saved-classes li")).to_have_count(1)
    assert downloaded(page, "Download").startswith((tmp_path / "log.jsonl").read_bytes())
