"""What the screens say of rounds, points and players, in Chromium."""

from playwright.sync_api import expect

from tests.web.lesson import Lesson
from tests.web.test_console_page import PROJECTOR, button, join, play
from tests.web.test_quiz_page import DROP

LONG = "Water evaporates from the sea, condenses into clouds and falls as rain again"[:75]
SPILLING = """() => [...document.querySelectorAll("#moves small")].filter((words) => {
    const [inner, outer] = [words, words.parentElement].map((each) => each.getBoundingClientRect());
    return inner.top < outer.top || inner.bottom > outer.bottom || inner.right > outer.right;
}).length"""


def test_every_screen_counts_a_second_games_rounds_from_one(tmp_path, visit):
    with play(
        tmp_path, "--bots", 0, "--no-seat", "--games", "quiz,bulls", "--game", "quiz"
    ) as server:
        console, phone = visit(f"{server.url}/console"), join(visit, server, "Otter")
        projector, spectator = (
            visit(f"{server.url}/{p}", PROJECTOR) for p in ("projector", "watch")
        )
        expect(console.locator(".doing")).to_have_text(["phone"])
        console.evaluate(DROP, ["q.csv", list(b"So?,Yes,No,1")])
        button(console, "Use this quiz").click()
        expect(console.locator("#questions")).to_contain_text("1 question")
        console.locator("#rounds").fill("5")
        console.locator("#rounds").blur()
        button(console, "Start").click()
        expect(console.locator("#status")).to_contain_text("Question 1 of 1 ·")
        button(phone, "Yes").click()
        expect(phone.locator(".score")).to_have_text("1 point")
        button(console, "Bulls and Cows").click(timeout=30_000)
        button(console, "Start").click()
        expect(console.locator("#status")).to_contain_text("Round 1 of 5 ·")
        expect(phone.locator("#round")).to_have_text("Bulls and Cows · Round 1")
        for page in (projector, spectator):
            expect(page.locator(".felt .round")).to_have_text("Round 1")
        expect(spectator.locator(".commentary")).to_contain_text("Round 1: Bulls and Cows.")


def test_long_answers_stay_inside_their_buttons_on_a_small_phone(tmp_path, visit):
    with play(tmp_path, "--bots", 0, "--no-seat", "--games", "quiz") as server:
        console, phone = visit(f"{server.url}/console"), join(visit, server, "Otter")
        phone.set_viewport_size({"width": 320, "height": 568})
        expect(console.locator(".doing")).to_have_text(["phone"])
        row = ["Why does it rain?", *(f'"{n}{LONG[1:]}"' for n in "WXYZ"), "1"]
        console.evaluate(DROP, ["q.csv", list(",".join(row).encode())])
        button(console, "Use this quiz").click()
        expect(console.locator("#questions")).to_contain_text("1 question")
        button(console, "Start").click()
        expect(phone.locator("#moves small")).to_have_count(4)
        assert phone.evaluate(SPILLING) == 0
        assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(phone.locator("#question span")).to_be_in_viewport(ratio=0.99)


def test_a_balance_of_one_is_one_point():
    lesson = Lesson(bots=0, game="blackjack")
    phone = lesson.phone("Otter")
    lesson.command("settings", settings={"bets": [1] * 13})
    lesson.command("start")
    lesson.run(1500)
    phone.tap("B")
    lesson.until(lambda: "and have" in phone.hint)
    assert "1 point." in phone.hint
