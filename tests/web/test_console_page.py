"""The console, the projector and the phones, in Chromium."""

import csv
import os
import re

import pytest
from playwright.sync_api import expect

from bittable.build.hex_files import PROJECT
from bittable.classroom.school_class import SchoolClass
from tests.gateway.brokers import Mosquitto, Subscriber, wait_until
from tests.web.conftest import spills
from tests.web.lesson import Lesson, new_class, with_scores
from tests.web.servers import Server, run
from tests.web.test_session import hands

SMALL_PHONE = {"width": 360, "height": 640}
PROJECTOR = {"width": 1024, "height": 768}
ELSEWHERE = "phone.localhost"  # Chromium sends it to loopback, and the server takes it for a guest
CLASS = """Alexandria Muhammad Olivia Konstantin Zoë Oluwaseun Isabella Maximilian Amelia Noah
Siobhán Aleksander Priyanka George Charlotte Mohammed Freya Benjamin Evangeline Arthur Anastasia
Leo Wilhelmina Harry Poppy Sebastian Xiaoming Ava Theodore Florence Jayden Gwendolyn"""
MORE = """Chukwuemeka, Olivia B, Oluwadamilola, Christopher, Anne-Marie, Muhammad Ali, Małgorzata,
Abdulrahman, Niamh, Thandiwe, Mohammed K, Bartholomew, Yusuf, Alexander, Mei Ling, Annabelle"""
NAMES = [name.strip() for name in MORE.split(",")] + [
    name.replace("Olivia", "Olivia W") for name in CLASS.split()
]


def play(folder, *options, port=0):
    arguments = "--no-open", "--log", "game.jsonl", "--allow-host", ELSEWHERE, *options
    return Server(folder, "play", *arguments, port=port)


def button(page, name):
    return page.get_by_role("button", name=name, exact=name == "Start")


def join(visit, server, name, **options):
    phone = visit(f"{server.url}/join", SMALL_PHONE, **options)
    phone.get_by_label("Your first name").fill(name)
    button(phone, "Take a seat").click()
    return phone


def assert_all_in_view(phone, *selectors):
    for selector in selectors:
        for part in phone.locator(selector).all() or [phone.locator(selector)]:
            expect(part).to_be_in_viewport(ratio=0.99)
    assert phone.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert not spills(phone)
    for harmful in ("power", "Give up", "Hold A+B"):
        expect(button(phone, harmful)).to_have_count(0)


def test_a_lesson_from_joining_to_the_results(tmp_path, visit):
    name = "<i>Otter</i>"
    with (
        Mosquitto(tmp_path) as broker,
        Subscriber(broker.port, "bittable/#") as subscriber,
        play(tmp_path, "--bots", 0, "--mqtt", broker.url) as server,
    ):
        console = visit(f"{server.url}/console")
        projector = visit(f"{server.url}/projector", PROJECTOR)
        button(console, "Remove Seat 1").click()
        console.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(console.locator("#nobody")).to_be_visible()
        expect(button(console, "Start")).to_be_disabled()

        phone = visit(f"http://{ELSEWHERE}:{server.port}/join", SMALL_PHONE, has_touch=True)
        console.get_by_label("Joining is open").uncheck()
        expect(phone.get_by_text("Joining is closed")).to_be_visible()
        console.get_by_label("Joining is open").check()
        phone.get_by_label("Your first name").fill(name)
        phone.get_by_label("The code").fill("1")
        button(phone, "Take a seat").tap()
        expect(phone.get_by_role("alert")).to_contain_text("not the code")
        phone.get_by_label("The code").fill(projector.locator(".lobby .join-code").inner_text())
        button(phone, "Take a seat").tap()
        expect(projector.locator("#arrivals .name")).to_have_text([name])
        expect(projector.locator("button, a, input")).to_have_text(["Full screen"])
        expect(console.get_by_label("Name of seat 1")).to_have_value(name)
        console.get_by_label("Name of seat 1").fill("Heron")
        console.keyboard.press("Enter")
        expect(phone.locator("#who")).to_contain_text("Heron")

        button(console, "House rules").click()
        console.get_by_label("Same bet for every card").fill("7")
        assert [bet.input_value() for bet in console.locator("#bets input").all()] == ["7"] * 13
        button(console, "Use these rules").click()
        console.get_by_label("Rounds before the podium").fill("2")
        console.get_by_label("Seconds for a turn").fill("300")
        console.get_by_label("Wait for me").check()
        button(console, "Start").click()
        expect(console.locator("#status")).to_have_text("Round 1 of 2 · Waiting for Heron")
        expect(console.locator("#timer")).to_have_text(re.compile(r"^[45]:"))
        button(console, "Pause").click()
        expect(phone.locator("#hint")).to_have_text("The game is paused.")
        button(console, "Resume").click()
        expect(button(phone, "Stick")).to_be_enabled()
        assert_all_in_view(phone, "#points", "#own-hand .total", "#own-hand .card", "#moves button")
        button(phone, "Stick").tap()
        expect(phone.locator("#points")).to_have_text(re.compile("^[+−]7$"))
        button(console, "Next round").click()
        button(console, "End the round").click()
        expect(projector.locator(".podium")).to_contain_text("Heron")
        expect(phone.locator("#hint")).to_contain_text("You came 1st")
        with console.expect_download() as download:
            button(console, "Download results").click()
        results = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
        wait_until(lambda: sum(event["type"] == "result" for event in subscriber.events()) == 2)
        published = str(subscriber.messages)
    replayed = run(tmp_path, "replay", "game.jsonl", "--csv").stdout
    assert hands(results) == hands(csv.DictReader(replayed.splitlines()))
    assert [row["name"] for row in results] == ["Heron"] * 2
    assert "No mismatch" in run(tmp_path, "audit", "game.jsonl").stdout
    assert not re.search("Otter|Heron", published + (tmp_path / "game.jsonl").read_text())


def test_a_seat_and_its_score_outlast_a_reload_and_a_restart(tmp_path, visit):
    refused = "WebSocket connection"
    with play(tmp_path, "--bots", 0) as server:
        console = visit(f"{server.url}/console", tolerate=refused)
        expect(console.locator("#players li")).to_have_count(1)
        phone = join(visit, server, "Otter", tolerate=refused)
        expect(phone.locator("#hint")).to_contain_text("You have seat 2")
        console.get_by_label("Wait for me").check()
        button(console, "Start").click()
        button(console, "End the round").click()
        expect(phone.locator("#points")).not_to_have_text("0")
        points = phone.locator("#points").inner_text()
        phone.goto(f"{server.url}/join")
        expect(phone.locator("#points")).to_have_text(points)
    expect(phone.locator("#notice")).to_contain_text("cannot be reached")
    with play(tmp_path, "--bots", 0, port=server.port):
        expect(phone.locator("#hint")).to_contain_text("You have seat 2")
        expect(phone.locator("#who")).to_contain_text("Otter")
        expect(phone.locator("#points")).to_have_text(points)
        expect(console.locator("#doubt")).to_contain_text("The last one here had Otter")
        button(console, "Same class").click()
        expect(console.locator("#doubt")).to_be_hidden()
        button(console, "Clear the scores").click()
        button(console, "Clear them").click()
        expect(phone.locator("#points")).to_have_text("0")
        expect(button(console, "Download results")).to_be_enabled()
    with play(tmp_path, "--bots", 0, "--state", "other.bittable", port=server.port):
        phone.get_by_role("link", name="Join again").click()
        phone.get_by_label("Your first name").fill("Heron")
        button(phone, "Take a seat").click()
        expect(phone.locator("#who")).to_contain_text("Heron")
        expect(button(console, "Class: other")).to_be_visible()
    assert b"Otter" not in (tmp_path / "other.bittable").read_bytes()


def test_the_first_to_go_bust_does_not_lead_those_who_are_still_playing(tmp_path, visit):
    leaders = """async (seats) => (await import("/static/play/projector.js"))
        .leaders({ game: "blackjack", phase: "playing", seats }).map(({ seat }) => seat)"""
    bust = {"seat": 1, "place": 1, "score": -10, "cards": ["KH", "9C", "5D"]}
    other = {"seat": 2, "cards": ["KC", "9H"]}
    with play(tmp_path, "--bots", 0) as server:
        projector = visit(f"{server.url}/projector", PROJECTOR)
        assert projector.evaluate(leaders, [bust, other | {"place": 0, "score": None}]) == []
        assert projector.evaluate(leaders, [bust, other | {"place": 2, "score": -20}]) == [1, 2]


def test_a_full_class_fits_every_page(tmp_path, visit):
    lines = (f"{seat}. {name}\n" for seat, name in enumerate(NAMES, 1))
    (tmp_path / "names.txt").write_text("".join(lines), encoding="utf-8")
    cut_short = "names => names.filter(n => n.scrollWidth > n.clientWidth).map(n => n.textContent)"
    with play(tmp_path, "--bots", 46, "--game", "bulls", "--names", "names.txt") as server:
        console = visit(f"{server.url}/console", {"width": 1280, "height": 720})
        projector = visit(f"{server.url}/projector", PROJECTOR)
        expect(console.locator("#players li")).to_have_count(47)
        phone = visit(f"{server.url}/join", SMALL_PHONE)
        button(phone, NAMES[-1]).click()
        expect(projector.locator("#arrivals .name")).to_have_text(NAMES)
        expect(projector.locator("#arrivals li").last).to_be_in_viewport(ratio=1)
        assert projector.locator("#arrivals .name").evaluate_all(cut_short) == []
        expect(console.locator("#players li").nth(47)).to_be_in_viewport(ratio=1)
        late = join(visit, server, "Wren")
        expect(late.locator("#hint")).to_contain_text("The table is full")
        late.close()

        button(console, "Start").click()
        console.close()
        expect(projector.locator(".place").nth(47)).to_be_in_viewport(ratio=1)
        assert projector.locator(".place .name").evaluate_all(cut_short) == []
        assert not spills(projector)
        projector.close()
        for guess in ("1234", "5678", "1357", "2468", "9876"):
            expect(button(phone, "Guess")).to_be_enabled()
            for key in guess + "D":
                phone.locator(f'button[data-move="{key}"]').click()
            expect(phone.locator(".tries .code").first).to_have_text(guess)
        phone.reload()
        expect(phone.locator(".tries li")).to_have_count(5)
        assert_all_in_view(phone, "#points", ".tries li", "#moves button")


@pytest.fixture
def fourth_game(tmp_path, monkeypatch):
    """The command runs with the tests' own game added to the list."""
    (tmp_path / "sitecustomize.py").write_text(
        "from dealer_node import games\n"
        "from dealer_node.game import GameEntry\n"
        "from tests.games.coin.scene import CoinGame\n"
        "games.GAMES += (GameEntry(15, 'coin', 'COIN', 0, CoinGame),)\n"
    )
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{PROJECT}")


def test_a_pick_has_a_big_button_for_each_answer(tmp_path, visit, fourth_game):
    with play(tmp_path, "--bots", 0, "--no-seat") as server:
        console = visit(f"{server.url}/console")
        phone, _ = join(visit, server, "Oluwadamilola"), join(visit, server, "Chukwuemeka")
        expect(console.locator(".doing")).to_have_text(["phone", "phone"])
        console.get_by_label("Wait for me").check()
        button(console, "Coin").click()
        button(console, "Start").click()
        expect(phone.locator("#moves button")).to_have_text(["1", "2"])
        assert_all_in_view(phone, "#moves button")
        status = console.locator("#status")
        expect(status).to_contain_text(re.compile(r"Waiting for \w+, \w+"))
        assert status.evaluate(
            "it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight + 1"
        )
        button(phone, "2").click()
        expect(phone.locator("#hint")).to_contain_text("Your answer is in")
        button(console, "End the round").click()
        expect(phone.locator("#hint")).to_contain_text("You picked 2")


def test_everyone_who_shares_a_place_on_the_podium_is_named(tmp_path, visit):
    saved = Lesson(bots=5, host_seat=True)
    saved.run(3000)
    (tmp_path / "7.bittable").write_bytes(with_scores(saved, "bulls", [2] * 5))
    with play(tmp_path, "--bots", 5, "--game", "bulls", "--state", "7.bittable") as server:
        console, projector = visit(f"{server.url}/console"), visit(f"{server.url}/projector")
        button(console, "Start").click()
        button(console, "Show the podium").click()
        expect(projector.locator(".podium li")).to_have_count(3)
        expect(projector.locator(".placings .name")).to_have_text(["Seat 4", "Seat 5", "Seat 6"])
        expect(projector.locator(".placings .rank")).to_have_text(["1st", "1st", "–"])
        tied = visit(f"{server.url}/watch").locator(".tied")
        expect(tied).to_have_text("Also 1st, with 2 wins: Seat 4, Seat 5.")


def test_a_full_console_fits_and_says_how_many_have_no_seat(tmp_path, visit, fourth_game):
    earlier = SchoolClass(new_class(), lambda: 0)
    for name in NAMES[:4]:
        earlier.register.add(name)
    (tmp_path / "saved-tables").mkdir()
    (tmp_path / "saved-tables" / "table1.bittable").write_bytes(earlier.file.to_bytes())
    with play(tmp_path, "--no-seat", "--bots", 47) as server:
        console = visit(f"{server.url}/console", {"width": 1280, "height": 720})
        expect(console.locator("#doubt")).to_contain_text("Which class is this?")
        expect(console.locator("#players-title")).to_have_text("47 players")
        phones = [join(visit, server, "Otter")]
        expect(console.locator("#players-title")).to_have_text("48 players")
        phones.append(join(visit, server, "Wren"))
        expect(console.locator("#waiting")).to_have_text("1 has no seat: Wren.")
        assert console.evaluate("document.documentElement.scrollHeight <= innerHeight")
