"""Run a class and Watch a table: Chromium, the emulated boards and a real Mosquitto."""

import json
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bittable.kit.settings import Settings
from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from bittable.web.play.saved import read_saved
from gateway.keyfile import key_line
from protocol import frames
from tests.app.conftest import SLOW_MS, downloaded, press, scrolls_sideways, stage, websocket_broker
from tests.app.usb import SCRIPT, Usb
from tests.gateway.brokers import Subscriber
from tests.web.servers import run

KEY = bytes(range(16))
LOGIN = ("club", "correct horse")
START = "Connect the bridge and start"
STORED = Path(__file__).parents[1] / "release" / "app-storage-1.json"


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
    Bot(usb.room, usb.room.flash("player", Settings(key=KEY)), Skill.average)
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
    press(page, START)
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
    saved = read_saved(json.loads(downloaded(page, "Download as JSON")))
    assert list(saved.names.values()) == ["Otter"] and len(saved.results) == 1
    assert saved.standings[0].balance == published[0]["balance"]


def test_with_a_dealer_board_it_shows_the_projector(open_app, tmp_path):
    usb = Usb()
    usb.room.add_dealer()
    usb.room.add_player()
    page = open_app("#class", script=SCRIPT, prepare=usb.attach)
    page.get_by_label("A dealer board deals").check()
    page.evaluate("unplug()")
    press(page, START)
    expect(page.locator("#problem")).to_contain_text("Try again: no bridge was chosen")
    expect(page.locator("#no-serial")).to_be_hidden()
    page.evaluate("plugIn()")
    press(page, START)
    soon(stage(page).get_by_text("1 player"))

    second = page.context.new_page()
    second.goto(page.url)
    press(second, START)
    expect(second.locator("#problem")).to_contain_text("being played in another tab")
    second.close()

    (tmp_path / "log.jsonl").write_bytes(downloaded(page, "Download the log"))
    assert "Table 1" in run(tmp_path, "replay", "log.jsonl").stdout
    press(page, "Stop")
    press(page, "Stop it")
    expect(page.locator("#saved-classes li")).to_have_count(1)
    assert downloaded(page, "Download").startswith((tmp_path / "log.jsonl").read_bytes())


FILL_STORAGE = """async (stores) => {
    const request = indexedDB.open("bittable");
    await new Promise((resolve) => (request.onsuccess = resolve));
    const transaction = request.result.transaction(Object.keys(stores), "readwrite");
    for (const [name, records] of Object.entries(stores)) {
        for (const record of records) transaction.objectStore(name).put(record);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    request.result.close();
}"""
COUNT_PIECES = """() => new Promise((resolve) => (indexedDB.open("bittable").onsuccess = (e) => {
    const count = e.target.result.transaction("pieces").objectStore("pieces").count();
    count.onsuccess = () => resolve(count.result);
}))"""


def test_a_class_stored_as_version_1_resumes_and_can_be_deleted(open_app):
    stores = json.loads(STORED.read_text(encoding="utf-8"))
    page = open_app("#class", script=SCRIPT, prepare=Usb().attach)
    soon(page.get_by_text("Nothing yet"))
    page.evaluate(FILL_STORAGE, stores)
    page.reload()
    log = "".join(piece["text"] for piece in stores["pieces"])
    assert downloaded(page, "Download").decode() == log
    page.locator("#class-form").get_by_label("Class", exact=True).fill("Year 7")
    press(page, START)
    console = stage(page)
    expect(console.locator("#title")).to_contain_text("Table 3")
    expect(console.locator("#games button")).to_have_count(1)
    with page.expect_download() as results:
        console.get_by_role("button", name="Download results").click()
    rows = Path(results.value.path()).read_text().splitlines()[1:]
    assert rows == stores["classes"][0]["saved"]["results"] != []

    press(page, "Stop")
    press(page, "Stop it")
    expect(page.locator("#saved-classes li")).to_have_count(2)
    press(page, "Delete")
    page.locator("#question-yes").click()
    expect(page.locator("#saved-classes")).to_contain_text("Nothing yet")
    assert page.evaluate(COUNT_PIECES) == 0
