"""`bittable replay --web` and `--html`, in Chromium."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from bittable.web.names import Names
from bittable.web.replay.recording import make_recording
from gateway.log.reader import read_logs
from gateway.view.table import watch
from tests.web.conftest import PHONE, cards, spills
from tests.web.servers import Server, run, simulate, write_log


@pytest.fixture
def log(tmp_path, evening):
    return write_log(tmp_path / "evening.jsonl", evening)


def results(heard):
    events = [event for *_, events in watch(heard) for event in events]
    return {(e["round"], e["seat"]): e for e in events if e["type"] == "result"}


def test_a_replay_is_scrubbed_stepped_and_played(tmp_path, log, evening, visit):
    with Server(tmp_path, "replay", log, "--web", "--no-open") as server:
        page = visit(server.url)
        expect(page.locator(".badge")).to_have_text("Replay")
        expect(page.locator(".round")).to_have_text("Round 1")
        expect(page.locator("#rounds option")).to_have_count(1 + 4)

        page.locator("#rounds").select_option(label="3: Blackjack")
        expect(page.locator(".round")).to_have_text("Round 3")
        page.get_by_label("Step back").click()
        expect(page.locator(".round")).to_have_text("Round 2")
        for seat in (1, 2, 3):
            assert cards(page, seat) == results(evening)[2, seat]["player"]
        page.keyboard.press("ArrowRight")
        expect(page.locator(".round")).to_have_text("Round 3")

        scrubber = page.get_by_label("Position")
        scrubber.press("End")
        expect(page.locator(".podium li")).to_have_count(3)
        for seat in (1, 2, 3):
            shown = page.locator(f'.standings [data-seat="{seat}"] b').inner_text()
            assert int(shown.replace("−", "-")) == results(evening)[4, seat]["balance"]
        box = scrubber.bounding_box()
        page.mouse.click(box["x"] + 1, box["y"] + box["height"] / 2)
        expect(page.locator(".commentary")).not_to_contain_text("Round")

        page.locator("#speed").select_option("16")
        page.get_by_role("button", name="Play").click()
        expect(page.locator(".commentary")).to_contain_text("Round 2")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        expect(page.locator(".podium")).to_be_visible()


def test_one_file_plays_with_no_network(tmp_path, log, visit):
    name = "</script><b>Zoë"
    (tmp_path / "names.txt").write_text(name, encoding="utf-8")
    done = run(tmp_path, "replay", log, "--html", "home.html", "--names", "names.txt")
    assert done.returncode == 0
    page = visit((tmp_path / "home.html").as_uri(), PHONE, offline=True)
    expect(page.locator(".place .name").first).to_have_text(name)
    page.keyboard.press("Space")
    expect(page.locator('.place[data-seat="3"] .card').first).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    paused_at = page.get_by_label("Position").input_value()
    page.wait_for_timeout(1200)
    assert page.get_by_label("Position").input_value() == paused_at
    assert not spills(page)


def test_logs_that_follow_each_other_are_one_replay(tmp_path, log):
    race = write_log(tmp_path / "race.jsonl", simulate("bulls", 1, 1, seed=2))
    recording = make_recording(watch(read_logs([log, race], print)), Names())
    (track,) = json.loads(gzip.decompress(recording))
    games = [step["state"]["game"] for step in track["steps"] if "game" in step.get("state", ())]
    assert (len(track["rounds"]), games[-1]) == (4 + 1, "bulls")


def test_a_page_is_never_written_over_a_log(tmp_path, log):
    before = log.read_bytes()
    done = run(tmp_path, "replay", log, "--html", log)
    assert (done.returncode, log.read_bytes()) == (1, before)
    assert "is not a web page" in done.stderr
