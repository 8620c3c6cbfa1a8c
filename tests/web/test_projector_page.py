"""What a class of 32 reads from the projector, which is sent each state by the test."""

import json

import pytest
from playwright.sync_api import expect

from bittable.classroom.names import Names
from bittable.pages.page_state import table_state
from tests.gateway.brokers import wait_until
from tests.web.accessibility import faults
from tests.web.conftest import spills
from tests.web.states import seat, state
from tests.web.test_console_page import CLASS, play
from tests.web.test_watch_layout import FAULTS

NAMES = CLASS.split()
SIZES = [(1024, 768), (1366, 640), (1366, 768)]


@pytest.fixture
def show(tmp_path, visit):
    def shown(**changes):
        table = table_state(state(**changes), 1, Names())
        for each in table["seats"]:
            each["name"] = NAMES[each["seat"] - 1]
        sockets[-1].send(json.dumps({"type": "state", "state": table}))
        return page

    with play(tmp_path, "--bots", 0) as server:
        page, sockets = visit(f"{server.url}/projector"), []
        page.route_web_socket("**/live?*", lambda socket: sockets.append(socket))
        page.reload()
        wait_until(lambda: page.wait_for_timeout(50) or sockets)
        yield shown


def assert_it_fits(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(FAULTS) == [] and not spills(page)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_the_podium_gives_every_place_and_score_unless_the_game_is_private(show):
    seats = [seat(n, balance=n - 20, place=33 - n, scores={"quiz": n}) for n in range(1, 33)]
    page = show(phase="podium", seats=seats)
    expect(page.locator(".podium .name, .placings .name")).to_have_text(NAMES[::-1])
    scores = [f"{n:+}".replace("-", "−") if n else "0" for n in range(12, -20, -1)]
    expect(page.locator(".podium p, .placings b")).to_have_text(scores)
    expect(page.locator(".placings .rank").last).to_have_text("32nd")
    assert_it_fits(page)
    assert not faults(page)

    show(game="quiz", private=True, phase="podium", seats=seats)
    expect(page.locator(".podium p")).to_have_text(["32 points", "31 points", "30 points"])
    expect(page.locator(".placings li")).to_have_count(0)


def test_a_hand_that_equals_the_dealers_is_a_tie(show):
    def lost(cards, by, state="stuck"):
        result = {"winner": "dealer", "by": by, "winnings": -1}
        return {"cards": cards.split(), "total": None, "state": state, "result": result}

    for dealer, hand, said in (
        ("KH 9S", lost("10D 8C", "total"), "Lost"),
        ("AH KS", lost("AD QC", "blackjack"), "Tie"),
        ("AH KS", lost("AD 10C", "blackjack"), "Lost"),
        ("KH 6S 6D", lost("10D 8C 4C", "bust", "bust"), "Bust"),
        ("AH KS", lost("KD 5C 6C", "blackjack"), "Lost"),
        ("KH 9S", lost("10D 2C 2S 2H 3D", "total"), "Tie"),
    ):
        seats = [seat(number, **hand) for number in range(1, 33)]
        page = show(phase="results", dealer={"cards": dealer.split(), "total": None}, seats=seats)
        expect(page.locator(".status")).to_have_text([f"{said} −1"] * 32)
    assert_it_fits(page)


@pytest.mark.parametrize("digits", [3, 4])
def test_a_seat_that_has_not_guessed_has_a_question_mark_for_each_digit(show, digits):
    page = show(game="bulls", digits=digits, seats=[seat(cards=[])])
    expect(page.locator(".guesses")).to_have_attribute("data-unknown", " ".join("?" * digits))
