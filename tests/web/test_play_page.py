"""`bittable play`, in Chromium."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from bittable.strategy.skills import Skill, next_guess
from tests.gateway.brokers import Mosquitto, Subscriber, wait_until
from tests.web.accessibility import faults
from tests.web.conftest import LAPTOP, PHONE, cards, spills
from tests.web.servers import Server, run

DEALER, YOU = '[data-board="0"]', '[data-board="1"]'


class Mouse:
    def __init__(self, page):
        self.page = page

    def press(self, keys):
        for key in keys:
            self.page.locator(YOU).get_by_role("button", name=f"Key {key}").click()

    def dealer(self, button):
        self.page.locator(DEALER).get_by_role("button", name=f"Button {button}").click()


class Keyboard(Mouse):
    def press(self, keys):
        for key in keys:
            self.page.keyboard.press({"D": "Enter", "C": "Backspace"}.get(key, key.lower()))

    def dealer(self, button):
        self.page.keyboard.press({"A": "q", "B": "w"}[button])


def wait_for_turn(page):
    """Until the LEDs show the total at full brightness: while it is dim, a press is ignored."""
    ready = """board => {
        const total = document.getElementById("hint").textContent.match(/^You have (\\d+)/)?.[1];
        const shown = total === "20" ? "2" : total; // its digits come in turn
        return board.firstChild.ariaLabel === `LEDs: ${shown}` && board.dataset.leds.includes("9");
    }"""
    wait_until(
        lambda: page.wait_for_timeout(50) or page.locator(f"{YOU} .microbit").evaluate(ready)
    )


def logged_events(folder, kind):
    printed = run(folder, "replay", "game.jsonl", "--json").stdout
    events = map(json.loads, printed.splitlines())
    return [event for event in events if event["type"] == kind and event.get("seat") == 1]


def play(folder, *options):
    return Server(folder, "play", "--no-open", "--log", "game.jsonl", *options)


@pytest.mark.parametrize("hand", [Mouse, Keyboard])
def test_a_hand_of_blackjack_is_played_watched_and_logged(tmp_path, visit, hand):
    with play(tmp_path) as server:
        page, spectator = visit(server.url), visit(f"{server.url}/watch")
        hands, place = hand(page), spectator.locator('.place[data-seat="1"]')
        expect(page.locator("#hint")).to_contain_text("to start Blackjack")
        expect(page.locator(".slot.bot")).to_have_count(2)
        expect(spectator.locator(".place")).to_have_count(3)
        hands.dealer("B")
        wait_for_turn(page)
        expect(place.locator(".card")).to_have_count(2)
        dealt = cards(spectator, 1)

        for reloaded in (page, spectator):
            reloaded.reload()
            expect(reloaded.locator('.place[data-seat="1"]')).to_contain_text("Deciding")
            assert cards(reloaded, 1) == dealt

        wait_for_turn(page)
        hands.press("A")
        expect(place.locator(".card")).to_have_count(3)
        expect(page.locator('.place[data-seat="1"] .card')).to_have_count(3)
        held = cards(spectator, 1)
        if "Bust" not in place.inner_text():
            wait_for_turn(page)
            hands.press("B")
        result = spectator.locator('.commentary [data-kind="result"]', has_text="Seat 1")
        expect(result).to_have_count(1)
        balance = spectator.locator('.standings [data-seat="1"] b')
        expect(balance).not_to_have_text("0")
        shown = int(balance.inner_text().replace("−", "-"))
    logged = logged_events(tmp_path, "result")[0]
    assert (logged["player"], logged["balance"]) == (held, shown)


@pytest.mark.parametrize("hand", [Mouse, Keyboard])
def test_a_round_of_bulls_and_cows_is_won_from_what_the_page_shows(tmp_path, visit, hand):
    with play(tmp_path, "--bots", 0) as server:
        page, spectator = visit(server.url), visit(f"{server.url}/watch")
        hands, history = hand(page), []
        expect(page.locator("#hint")).to_contain_text("to start Blackjack")
        hands.dealer("A")
        expect(page.locator("#hint")).to_contain_text("to start Bulls and Cows")
        hands.dealer("B")
        expect(page.locator("#hint")).to_contain_text("Find your secret")
        hands.press("98C")
        expect(page.locator("#hint")).to_contain_text("9 _ _ _")
        hands.press("C")
        while not history or history[-1][1] < 4:
            guess = next_guess(Skill.average, history, Random(1))
            hands.press(guess.decode() + "D")
            row = spectator.locator(".guesses li").nth(len(history))
            expect(row.locator(".code")).to_have_text(guess.decode())
            history.append((guess, row.locator(".bull").count(), row.locator(".cow").count()))
        expect(spectator.locator(".commentary")).to_contain_text(f"Seat 1 cracks {guess.decode()}")
    guesses = logged_events(tmp_path, "guess")
    assert [(g["guess"].encode(), g["bulls"], g["cows"]) for g in guesses] == history


def test_the_table_is_a_networking_lesson_on_another_broker(tmp_path, visit):
    with (
        Mosquitto(tmp_path) as broker,
        Subscriber(broker.port, "bittable/v1/club/table/1/event") as subscriber,
        play(tmp_path, "--mqtt", broker.url, "--site", "club") as server,
    ):
        page = visit(server.url)
        expect(page.locator(".place")).to_have_count(3)  # or a newcomer may get seat 1
        page.get_by_role("button", name="Add a bot").click()
        page.get_by_role("button", name="Add a player").click()
        expect(page.locator(".place")).to_have_count(5)
        wait_until(lambda: len({e["seat"] for e in subscriber.events()}) == 5)
        page.locator(".slot.bot").first.get_by_role("button", name="Remove").click()
        expect(page.locator(".slot.bot")).to_have_count(2)

        Mouse(page).dealer("B")
        wait_for_turn(page)
        page.locator(YOU).get_by_role("button", name="Cut power").click()
        expect(page.locator(f"{YOU} .microbit")).to_have_attribute(
            "data-leds", ":".join(["00000"] * 5)
        )
        page.locator(YOU).get_by_role("button", name="Power on").click()
        wait_for_turn(page)

        page.get_by_label("Radio loss").fill("100")
        expect(page.locator("#loss-shown")).to_have_text("100%")
        page.locator(YOU).get_by_role("button", name="Button B").press("Space")
        expect(page.locator("#frames tr.lost", has_text="STICK").first).to_contain_text("try")
        page.get_by_label("Radio loss").fill("0")
        moves = wait_until(
            lambda: [e for e in subscriber.events() if e.get("move") and e["seat"] == 1]
        )
        assert [event["move"] for event in moves] == ["stick"]

        lit = "c => c.getContext('2d').getImageData(0, 0, 128, 64).data.some(Boolean)"
        assert page.locator("canvas").evaluate(lit)
        with page.expect_download() as download:
            page.get_by_role("link", name="bridge.hex").click()
        assert download.value.path().read_text().rstrip().endswith(":00000001FF")


def test_a_link_opens_one_seat_on_a_phone(tmp_path, visit):
    with play(tmp_path, "--game", "bulls") as server:
        page = visit(server.url, PHONE)
        page.get_by_role("button", name="Open on a phone").click()
        expect(page.get_by_role("dialog")).to_contain_text("--host 0.0.0.0")
        phone = visit(page.locator("#invite-link").inner_text(), PHONE, has_touch=True)
        page.get_by_role("button", name="Close").click()
        phone.get_by_role("button", name="More").tap()
        phone.get_by_role("button", name="Use the micro:bit").tap()
        expect(phone.locator(".slot")).to_be_visible()
        expect(page.locator("#hint")).to_contain_text("to start Bulls and Cows")
        page.keyboard.press("b")  # in the lobby, that is the dealer's
        expect(phone.locator("#hint")).to_contain_text("Find your secret")
        for key in "1234D":
            phone.get_by_role("button", name=f"Key {key}").tap()
        for either in (page, phone):
            expect(either.locator('.place[data-seat="1"] .code, .tries .code')).to_have_text("1234")
            assert not spills(either)
        phone.get_by_role("button", name="More").tap()
        phone.get_by_role("button", name="Give up").tap()
        expect(phone.locator("#hint")).to_contain_text("Your secret was")


def test_the_hosts_keys_stay_with_the_hosts_board_and_one_phone_holds_a_link(tmp_path, visit):
    with play(tmp_path, "--bots", 0) as server:
        page, child = visit(server.url), '[data-board="2"]'
        expect(page.locator("#hint")).to_contain_text("to start Blackjack")
        page.get_by_role("button", name="Add a player").click()
        expect(page.locator(".place")).to_have_count(2)
        page.keyboard.press("w")
        wait_for_turn(page)
        page.locator(child).get_by_role("button", name="Open on a phone").click()
        link = page.locator("#invite-link").inner_text()
        page.get_by_role("button", name="Close").click()
        page.keyboard.press("b")
        expect(page.locator("#hint")).to_contain_text("Now the others finish")
        expect(page.locator('.place[data-seat="2"]')).to_contain_text("Deciding")

        first = visit(link, PHONE)
        expect(first.get_by_role("button", name="Stick")).to_be_enabled()
        second = visit(link, PHONE)
        expect(first.get_by_text("open somewhere else")).to_be_visible()
        first.get_by_role("button", name="Play here instead").click()
        expect(second.get_by_text("open somewhere else")).to_be_visible()

        page.locator(child).get_by_role("button", name="Remove").click()
        expect(page.locator(".place")).to_have_count(1)
        expect(page.locator("#hint")).to_contain_text("and have", timeout=20_000)  # of 30
        first.reload()
        first.get_by_role("link", name="Join again").click()
        expect(first.get_by_role("button", name="Take a seat")).to_be_visible()


def test_enter_is_the_keypads_d_and_every_hint_is_true(tmp_path, visit):
    with play(tmp_path, "--game", "bulls", "--bots", 0) as server:
        page = visit(server.url)
        hint, codes = page.locator("#hint"), page.locator(".place .code")
        expect(hint).to_contain_text("to start Bulls and Cows")
        page.keyboard.press("w")
        expect(hint).to_contain_text("Find your secret")
        for keys, said in (("0", "0 is never"), ("11", "used 1 already"), ("D", "needs four")):
            Keyboard(page).press(keys)
            expect(hint).to_contain_text(said)

        link = page.get_by_role("link", name="bridge.hex")
        link.evaluate("a => a.onclick = (e) => (e.preventDefault(), a.dataset.clicks += 'x')")
        link.evaluate("a => a.dataset.clicks = ''")
        link.click()
        Keyboard(page).press("234D")
        expect(codes).to_have_text(["1234"])
        expect(link).to_have_attribute("data-clicks", "x")
        page.locator(YOU).get_by_role("button", name="Key 9").focus()
        Keyboard(page).press("5678D")
        expect(codes).to_have_text(["1234", "5678"])

        page.get_by_role("button", name="Freeze").press("Enter")  # which leaves the focus on it
        Keyboard(page).press("1357D")
        expect(codes).to_have_count(3)
        frozen_out = page.locator("#frames tr", has_text="1357")
        expect(frozen_out).to_have_count(0)
        page.get_by_role("button", name="Freeze").click()
        expect(frozen_out.first).to_be_attached()

        page.get_by_role("button", name="Fill the page").click()
        box = page.locator(".frames").bounding_box()
        assert box["width"] > 0.9 * LAPTOP["width"] and box["height"] > 0.6 * LAPTOP["height"]
        assert frozen_out.first.evaluate("row => parseFloat(getComputedStyle(row).fontSize)") > 20
        assert not faults(page)
        page.get_by_role("button", name="Fill the page").click()

        page.get_by_label("Radio loss").fill("100")
        expect(page.locator("#loss-shown")).to_have_text("100%")
        Keyboard(page).press("2468D")
        expect(hint).to_contain_text("your move waits")
        page.get_by_label("Radio loss").fill("0")
        expect(hint).to_contain_text("2468 has")
        page.keyboard.press("w")
        expect(hint).to_contain_text("Paused")
        page.locator(DEALER).get_by_role("button", name="Hold A+B").click()
        expect(hint).to_contain_text("you won none this time")
        expect(page.locator(".felt")).to_contain_text("Nobody has a score")
        page.keyboard.press("w")
        expect(hint).to_contain_text("to start Bulls and Cows")
        page.locator(DEALER).get_by_role("button", name="Hold A+B").click()
        expect(hint).to_contain_text("Clear every score?")
