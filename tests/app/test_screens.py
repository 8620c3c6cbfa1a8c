"""Try it now, Set up and Open a log, in Chromium, from a file and from a server."""

import json
import subprocess
from pathlib import Path

from openpyxl import Workbook
from playwright.sync_api import expect

from bittable.build.hex_files import ROLES, build_universal
from bittable.build.settings import BuildSettings
from bittable.classroom.names import read_names
from bittable.kit.handouts.player_card import player_card
from bittable.kit.makecode import STARTER_NAME
from gateway.keyfile import read_key
from tests.app.conftest import downloaded, press, scrolls_sideways, stage
from tests.app.plain_browsers import STAGE, chromium
from tests.gateway.recordings import recorded
from tests.sheets.test_questions import FILES
from tests.web import accessibility
from tests.web.servers import BITTABLE, run, write_log


def test_a_hand_is_played_from_a_static_host_and_leaving_asks_first(open_app, hosted, tmp_path):
    page = open_app(url=hosted)
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="Try it now").click()
    table = stage(page)
    table.get_by_text("to start Blackjack").wait_for()
    page.keyboard.press("w")
    table.locator("#hint").get_by_text("You have").wait_for()
    while not table.locator("#frames").get_by_text("STICK").count():
        page.keyboard.press("x", delay=100)
    with page.expect_popup() as popup:
        table.get_by_role("link", name="Watch").click()
    popup.value.frame_locator("iframe").locator('.place[data-seat="1"] .card').first.wait_for()

    page.get_by_role("link", name="Home").click()
    press(page, "Cancel")
    expect(page).to_have_url(f"{hosted}#try")
    press(page, "Choose the games")
    page.locator("#try-games").get_by_label("Blackjack").uncheck()
    press(page, "Start a new table")
    table.get_by_text("to start Bulls and Cows").wait_for()
    assert popup.value.is_closed()

    workbook = Workbook()
    for row in (["Question", "Answer 1", "Answer 2", "Right"], ["Is 7 prime?", "Yes", "No", "A"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "primes.xlsx")
    table.get_by_role("link", name="Console").click()
    table.locator("#players input").first.wait_for()
    table.get_by_role("button", name="Name the class").click()
    table.locator("#roll-text").fill("Otter\nHeron")
    table.get_by_role("button", name="Read these names").click()
    table.get_by_role("button", name="Use this list").click()
    table.get_by_role("dialog").get_by_role("button", name="Seat 1").click()
    with page.expect_download() as download:
        table.get_by_role("button", name="Save the names file").click()
    assert [entry.name for entry in read_names(download.value.path()).entries] == ["Otter", "Heron"]
    table.get_by_role("button", name="Close").click()
    table.locator("#questions-file").set_input_files(FILES / "q-greek-code-page.csv")
    expect(table.get_by_label("Answer 2 in row 2", exact=True)).to_have_value("Ερωδιός")
    table.get_by_role("button", name="Cancel").click()
    table.locator("#questions-file").set_input_files(tmp_path / "primes.xlsx")
    table.get_by_role("button", name="Use this quiz").click()
    table.get_by_text("primes.xlsx").wait_for()
    table.get_by_role("button", name="Start", exact=True).click()
    table.get_by_text("Is 7 prime?").first.wait_for()
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.accept()


def test_the_game_goes_on_in_a_hidden_tab(app_file, tmp_path):
    with chromium(tmp_path) as browser:
        browser.open(f"{app_file.as_uri()}#try")
        browser.see("to start Blackjack", STAGE)
        # Slowed timers would tick once a second, and the room never catches up more than 250 ms.
        assert browser.pace_while_hidden(seconds=5) > 0.3


def test_its_hex_files_are_those_of_the_build(open_app, tmp_path):
    page = open_app("#setup")
    assert not scrolls_sideways(page)
    for role in ROLES:
        expected = build_universal(role, BuildSettings()).hex_text.encode()
        assert downloaded(page, f"Download {role}.hex") == expected

    form = page.locator("#setup-form")
    form.get_by_label("Table number").select_option("3")
    form.get_by_role("checkbox", name="Blackjack").uncheck()
    form.get_by_label("Lock the table").check()
    form.get_by_text("More choices").click()
    form.get_by_label("Seconds for a turn").fill("45")
    form.get_by_label("Keypads have 12 keys").check()
    (tmp_path / "bittable.key").write_bytes(downloaded(page, "Save the key"))
    games = [box.input_value() for box in form.locator("[name=games]:checked").all()]
    options = ["--table", "3", "--lock", "--turn-seconds", "45", "--games", ",".join(games)]
    command = [*BITTABLE, "build", *options, "--keypad-layout", "123 456 789 *0#"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)

    press(page, "New key")
    press(page, "Replace it")
    expect(form).to_contain_text("A new key is ready")
    form.get_by_label("Key file").set_input_files(tmp_path / "build" / "bridge.hex")
    expect(page.locator("#problem")).to_contain_text("bridge.hex is not a key file")
    form.get_by_label("Key file").set_input_files(tmp_path / "bittable.key")
    press(page, "Replace it")
    expect(form).to_contain_text("Using the key from bittable.key")
    for role in ROLES:
        expected = (tmp_path / "build" / f"{role}.hex").read_bytes()
        assert downloaded(page, f"Download {role}.hex") == expected

    card = downloaded(page, "Save it as a file").decode()
    assert (
        "Your guesses" in card and "Twist" in player_card(BuildSettings()) and "Twist" not in card
    )
    press(page, "Print the card")
    page.frame_locator("#card-frame").get_by_text("Your guesses").wait_for(state="attached")
    page.reload()
    expect(form.get_by_label("Table number")).to_have_value("3")
    press(page, "Download player.hex")  # and not with a new key, or with none
    expect(page.locator("#problem")).to_contain_text("Load the key file")
    form.get_by_label("Key file").set_input_files(tmp_path / "bittable.key")
    assert read_key(tmp_path / "bittable.key").hex() in downloaded(page, "Save the key").decode()


def test_a_log_gives_what_the_commands_give(open_app, evening, tmp_path):
    log = write_log(tmp_path / "año 7.jsonl", evening)
    page = open_app("#log", script="delete Navigator.prototype.serial")
    assert not scrolls_sideways(page)
    page.get_by_label("Radio logs").set_input_files(Path(__file__))
    page.get_by_text("test_screens.py is not a radio log").wait_for()

    dropped = page.evaluate_handle(
        """([text, name]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [log.read_text(), log.name],
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    stage(page).locator('.place[data-seat="3"]').wait_for()
    too_much = page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(Array(201).fill(new Blob([new Uint8Array(1e6)])), "big"));
            return transfer;
        }"""
    )
    page.dispatch_event("body", "drop", {"dataTransfer": too_much})  # the replay stays open
    expect(page.locator("#problem")).to_contain_text("up to 200 MB")
    csv = run(tmp_path, "replay", log.name, "--csv").stdout
    assert downloaded(page, "Download results").decode() == csv and csv.count("\n") == 13
    press(page, "Audit")
    lines = run(tmp_path, "audit", log.name).stdout.splitlines()
    expect(page.locator(".audit li")).to_have_text(lines)
    press(page, "Report")
    run(tmp_path, "lab", "report", log.name)
    assert downloaded(page, "Save this page") == (tmp_path / "report.html").read_bytes()

    page.evaluate("location.hash = '#class'")
    expect(page.locator("#no-serial")).to_contain_text("This browser has no Web Serial")
    expect(page.locator("#no-serial")).to_contain_text("A dealer board needs no laptop at all")
    expect(page.locator("#class-form")).to_be_hidden()
    page.evaluate("location.hash = '#watch'")
    for address, advice in (("mqtt://127.0.0.1", "WebSocket port"), ("ws://a:b@127.0.0.1", "@")):
        page.get_by_label("Link or broker").fill(address)
        press(page, "Watch")
        expect(page.locator("#problem")).to_contain_text(advice)
    page.evaluate("location.hash = '#about'")
    for held in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "MQTT.js", "segno"):
        expect(page.locator("#licences")).to_contain_text(held)


NOTE_PROGRESS = """() => {
    window.seen = {};
    new MutationObserver((changes) => {
        for (const { target: bar } of changes) {
            if (!bar.matches("progress") || !bar.checkVisibility()) continue;
            (seen[bar.dataset.job] ??= []).push(bar.value);
        }
    }).observe(document.body, { subtree: true, attributeFilter: ["value"] });
}"""


def test_work_on_long_logs_shows_how_far_it_has_got(open_app, tmp_path):
    heard = recorded("blackjack", 3, 40).log
    half = len(heard) // 2
    logs = (
        write_log(tmp_path / "1.jsonl", heard[:half]),
        write_log(tmp_path / "2.jsonl", heard[half:]),
    )
    page = open_app("#log")
    page.evaluate(NOTE_PROGRESS)
    page.get_by_label("Radio logs").set_input_files(logs)
    stage(page)
    downloaded(page, "Download results")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    press(page, "Report")
    page.locator('iframe[title="Report"]').wait_for()
    seen = page.evaluate("seen")
    assert seen.keys() == {"replay", "results", "report"}
    for percents in seen.values():
        assert percents == sorted(percents) and percents[0] < 25 and percents[-1] > 75


def test_a_copy_that_was_cut_short_says_so(open_app, app_file, tmp_path):
    (tmp_path / "cut.html").write_bytes(app_file.read_bytes()[:1_000_000])
    page = open_app(url=(tmp_path / "cut.html").as_uri())
    expect(page.locator("#problem")).to_contain_text("cut short")
    assert json.loads(page.locator("#facts").text_content())["games"]


def test_every_screen_passes_axe_and_can_be_reached_by_keyboard(open_app):
    page, found = open_app(), []
    for name in ("home", "setup", "class", "lessons", "marks", "log", "watch", "about"):
        if name != "home":
            accessibility.tab_to(page, page.locator(f'#home-screen a[href="#{name}"]'))
            page.keyboard.press("Enter")
        expect(page.locator(f"#{name}-screen")).to_be_visible()
        found += [f"{name}: {fault}" for fault in accessibility.faults(page)]
        if name != "home":
            page.go_back()
    page.evaluate(f"location.hash = '#lessons?file={STARTER_NAME}'")
    expect(stage(page).locator("h1")).to_have_text(STARTER_NAME)
    found += [f"starter: {fault}" for fault in accessibility.faults(page)]
    assert not found, "\n".join(found)
