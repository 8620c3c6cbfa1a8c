"""`bittable replay --web` and `--html`, in Chromium."""

import gzip
import json
import re
import tracemalloc
from random import Random

import pytest
from playwright.sync_api import expect

from bittable.classroom.names import Names
from bittable.pages.replay.recording import make_recording
from gateway.log.reader import read_logs
from gateway.view.commentary import commentary
from gateway.view.table import watch
from protocol.frames import SEAT_SIZE
from tests.gateway.recordings import events_of, of_type, recorded, thinned
from tests.gateway.test_replay import at_site
from tests.gateway.test_replay_omissions import troubled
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

        page.locator("#rounds").select_option(index=3)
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
    (tmp_path / "names.txt").write_text(f"1,{name}", encoding="utf-8")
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


def rounds_in(log, **options):
    """Each one's summary and steps together."""
    recording = b"".join(make_recording(watch(log), Names(), **options))
    *lines, _ = map(json.loads, gzip.decompress(recording).splitlines())
    return [summary | steps for summary, steps in zip(lines[::2], lines[1::2], strict=True)]


def exported(folder, *logs, names=None):
    paths = [write_log(folder / f"log{at}.jsonl", heard) for at, heard in enumerate(logs)]
    if names:
        lines = (f"{seat},{name}" for seat, name in enumerate(names, 1))
        (folder / "names.txt").write_text("\n".join(lines), encoding="utf-8")
    done = run(
        folder, "replay", *paths, "--html", "out.html", *["--names", "names.txt"] * bool(names)
    )
    assert done.returncode == 0, done.stderr
    return (folder / "out.html").as_uri()


def test_logs_that_follow_each_other_are_one_replay(tmp_path, log):
    race = write_log(tmp_path / "race.jsonl", simulate("bulls", 1, 1, seed=2))
    rounds = [each for each in rounds_in(read_logs([log, race], print)) if each["round"]]
    assert [each["title"] for each in rounds] == 4 * ["Blackjack"] + ["Bulls and Cows"]
    assert rounds[-1]["steps"][0]["state"]["game"] == "bulls"


def test_the_idle_limit_shortens_the_replay(evening):
    lengths = [
        sum(each["length"] for each in rounds_in(evening, idle_limit_s=limit))
        for limit in (0.2, 60)
    ]
    assert lengths[0] < lengths[1] / 2 and lengths[1] > evening[-1].ms - evening[0].ms - 6000


@pytest.mark.parametrize("game", ["blackjack", "bulls"])
def test_damaged_frames_lose_no_round_of_the_page(game):
    log = recorded(game).log
    for seed in range(20):
        random, damaged = Random(seed), []
        for heard in log:
            frame = bytearray(heard.frame)
            if len(frame) > SEAT_SIZE and random.random() < 0.2:
                frame[random.randrange(SEAT_SIZE, len(frame))] ^= 1 << random.randrange(8)
            damaged.append(heard._replace(frame=bytes(frame)))
        assert {each["round"] for each in rounds_in(damaged)} >= {1, 2, 3, 4, 5, 6}, seed


def test_memory_does_not_grow_with_the_log():
    log, held = recorded("blackjack", 3, 200).log[:9000], []
    tracemalloc.start()
    for _ in make_recording(watch(log), Names()):
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    half = len(held) // 2
    assert max(held[half:]) < max(held[:half]) + 100_000


def test_a_hand_is_found_by_name_or_seat_and_its_link_survives_a_reload(tmp_path, evening, visit):
    page = visit(exported(tmp_path, evening, names=["Ada", "Zoë-Łucja", "Zo"]), offline=True)
    page.get_by_role("searchbox").fill("zoe lucja")
    page.keyboard.press("Enter")
    expect(page.locator("#hands-title")).to_have_text("Zoë-Łucja, seat 2: 4 rounds")
    page.locator("#hands").get_by_role("button", name="Round 3").click()
    for shown in (page, page, visit(page.url, PHONE, offline=True)):
        expect(shown.locator(".round")).to_have_text("Round 3")
        expect(shown.locator('.place[data-seat="2"].followed .status')).to_have_text(
            re.compile(r"\d")
        )
        assert cards(shown, 2) == results(evening)[3, 2]["player"]
        expect(shown.locator("#hands [aria-current]")).to_contain_text(
            f"Balance {results(evening)[3, 2]['balance']}."
        )
        assert not spills(shown)
        shown.reload()
    page.locator('.place[data-seat="1"]').click()
    expect(page.locator("#hands-title")).to_have_text("Ada, seat 1: 4 rounds")
    page.get_by_role("searchbox").fill("nobody")
    expect(page.locator("#hands-title")).to_have_text("Nobody has that name or seat")
    page.goto(re.sub(r"-3&", "-9&", page.url))
    expect(page.get_by_role("alert")).to_contain_text("not in this replay")
    page.keyboard.press("Escape")
    page.get_by_label("Step forward").click()
    expect(page.locator("#trouble")).to_be_empty()


def test_a_child_is_found_at_any_table_and_only_lost_results_are_warned_of(
    tmp_path, evening, visit
):
    south = write_log(tmp_path / "south", thinned(simulate("blackjack", 4, 2, seed=2), 0.2))
    logs = at_site(write_log(tmp_path / "north", evening), "north"), at_site(south, "south")
    (tmp_path / "names.txt").write_text("1,Ada\n4,Zoë", encoding="utf-8")
    run(tmp_path, "replay", *logs, "--html", "out.html", "--names", "names.txt")
    page = visit((tmp_path / "out.html").as_uri())
    expect(page.locator("#table option")).to_have_text(["Table 1 at north", "Table 1 at south"])
    page.get_by_role("searchbox").fill("zoe")
    page.get_by_role("button", name="Table 1 at south, 2 rounds").click()
    page.locator("#hands").get_by_role("button", name="Round 2").click()
    for _ in range(2):
        expect(page.locator("#title")).to_contain_text("Table 1 at south")
        expect(page.locator(".place.followed .name")).to_have_text("Zoë")
        page.reload()
    page.get_by_role("button", name="About this log").click()
    expect(page.get_by_role("dialog")).to_contain_text("frames of the dealer's that are missing")
    expect(page.locator("#notes")).to_be_hidden()


def test_every_event_of_a_full_table_can_be_seen(tmp_path, visit):
    log = simulate("blackjack", 48, 1)
    page = visit(exported(tmp_path, log), {"width": 1024, "height": 768})
    expect(page.locator(".place .standing").nth(47)).to_be_in_viewport(ratio=1)
    page.get_by_label("Position").press("End")
    after_joining = events_of(log)[len(of_type(events_of(log), "joined")) :]
    lines = page.locator(".commentary li").all_text_contents()
    assert lines[-len(after_joining) :] == [commentary(event) for event in after_joining]
    assert len(after_joining) > 150
    assert sum(len(each["comments"]) for each in rounds_in(log)) == len(events_of(log))


@pytest.mark.parametrize("game", ["blackjack", "bulls"])
def test_the_round_list_shows_its_times_whole_on_one_line_of_controls(tmp_path, visit, game):
    page = visit(exported(tmp_path, simulate(game, 2, 2)), {"width": 1280, "height": 720})
    expect(page.locator("#rounds option")).to_have_count(1 + 2)
    shown, play = page.locator("#rounds").bounding_box(), page.locator("#play").bounding_box()
    assert abs(page.locator("#search").bounding_box()["y"] - play["y"]) < play["height"] / 2
    needed = page.locator("#rounds").evaluate("""(list) => {
        const copy = document.body.appendChild(list.cloneNode(true));
        copy.style.cssText = "position: fixed; max-width: none";
        return copy.getBoundingClientRect().width;
    }""")
    assert shown["width"] == pytest.approx(needed, abs=1)


def test_late_and_lost_results_are_shown_under_their_own_round(tmp_path, visit):
    page = visit(exported(tmp_path, troubled()))
    expect(page.locator("#rounds option").nth(4)).to_contain_text("4: not heard")
    page.locator("#rounds").select_option(index=3)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".round")).to_have_text("Round 2")
    assert cards(page, 1) == results(troubled())[2, 1]["player"]
    expect(page.locator('.place[data-seat="1"] .status')).to_have_text(re.compile(r"[+−]\d"))
    expect(page.locator('.place[data-seat="2"] .status')).to_have_text("Not heard")
    expect(page.locator(".commentary")).to_contain_text("(Heard late.)")
    shown = page.locator('.standings [data-seat="1"] b').inner_text()
    assert int(shown.replace("−", "-")) == results(troubled())[2, 1]["balance"]
    page.locator("#rounds").select_option(index=5)
    expect(page.locator(".round")).to_have_text("Round 5")
    assert cards(page, 3) == results(troubled())[5, 3]["player"]


def test_a_torn_line_a_restart_and_each_day_are_named(tmp_path, log, visit):
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join([*lines[:40], '{"time":"20\n', *lines[40:]]))
    next_day = [h._replace(ms=h.ms + 86_400_000) for h in simulate("blackjack", 2, 1, seed=2)]
    run(tmp_path, "replay", log, write_log(tmp_path / "next", next_day), "--html", "out.html")
    page = visit((tmp_path / "out.html").as_uri(), locale="en-GB", timezone_id="UTC")
    page.locator("#notes summary").click()
    expect(page.locator("#notes li").first).to_have_text(
        "evening.jsonl: line 41 skipped: it is torn or damaged"
    )
    labels = page.locator("optgroup").evaluate_all("groups => groups.map(group => group.label)")
    assert labels == ["4 March 2026", "5 March 2026: the dealer started again"]
    page.locator("#rounds").select_option(index=2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".commentary")).to_contain_text("line 41 skipped")
    page.locator("#rounds").select_option(index=5)
    expect(page.locator(".commentary")).to_contain_text("The dealer has started again")
    expect(page.locator("#title")).to_contain_text("5 March 2026")


def test_space_and_the_arrows_do_the_same_after_any_control(tmp_path, evening, visit):
    page = visit(exported(tmp_path, evening))
    for control in ("#forward", "#back", "#speed", "#rounds", "#scrubber", "#link", "#play"):
        page.locator("#rounds").select_option(index=3)
        page.locator(control).focus()
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".round")).to_have_text("Round 2")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".round")).to_have_text("Round 3")
        for label in ("Pause", "Play"):
            page.keyboard.press("Space")
            expect(page.locator("#play")).to_have_text(label)
        assert page.locator("#speed").input_value() == "1"


def test_an_export_that_is_cut_short_says_so(tmp_path, evening, visit):
    url, whole = exported(tmp_path, evening), (tmp_path / "out.html").read_bytes()
    for size in (4000, len(whole) // 2, len(whole) - 100):
        (tmp_path / "out.html").write_bytes(whole[:size])
        page = visit(url)
        expect(page.get_by_role("status")).to_contain_text("cut short")
        expect(page.get_by_role("status")).to_be_visible()


def test_a_page_is_never_written_over_a_log(tmp_path, log):
    before = log.read_bytes()
    done = run(tmp_path, "replay", log, "--html", log)
    assert (done.returncode, log.read_bytes()) == (1, before)
    assert "FILE and --html both name" in done.stderr
