"""A class of up to 48 on the big screens: every name whole, every score in view, no scrolling."""

import json
import re

import pytest
from playwright.sync_api import expect

from bittable.classroom.names import Names
from bittable.pages.page_state import table_state
from tests.gateway.brokers import wait_until
from tests.web.conftest import PHONE, spills
from tests.web.states import full_table, seat, state
from tests.web.test_console_page import NAMES, button, play
from tests.web.test_watch_layout import FAULTS

SCREENS = [(1024, 768), (1280, 720)]
INVITATION = {"open": True, "shared": True, "address": "192.168.1.5:8000/join", "code": "4821"}
INVITATION["qr"] = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'/>"
COVERED_TENS = """() => [...document.querySelectorAll(".place .card + .card")].filter((card) => {
    const face = document.createRange();
    face.selectNodeContents(card.previousSibling.querySelector("b"));
    return face.getBoundingClientRect().right > card.getBoundingClientRect().left + 0.5;
}).length"""
OUT_OF_VIEW = """(parts) => parts.filter((part) => {
    const { top, bottom, right, height } = part.getBoundingClientRect();
    return !height || top < 0 || bottom > innerHeight || right > innerWidth;
}).length"""


def tables(seats):
    """Each with the most that it can have to show, and the parts of which each seat has one."""
    for game in ("blackjack", "bulls"):
        table = full_table(game, seats) | {"phase": "results"}
        table["dealer"]["cards"] = ["KH", "9S"] * (game == "blackjack")
        table["rules"] |= {"ties": "push", "blackjack_pays": "3:2"}
        for each in table["seats"]:
            each |= {"balance": 100 * each["seat"] - 1500, "wins": each["seat"]}
        yield game, table, ".place .standing b"
        yield f"{game} podium", table | {"phase": "podium"}, ".podium p, .placings b"
    result = {"choice": 3, "outcome": "won", "points": 10}
    hands = [
        seat(n, cards=[], generic_result=result, scores={"hands": n}) for n in range(1, seats + 1)
    ]
    captions = {
        "prompt": "Which one beats the dealer this time?",
        "labels": ["Rock", "Paper", "Scissors"],
    }
    yield "captions", state(game="hands", captions=captions, seats=hands), ".place .standing b"
    picks = [seat(n, cards=[], state="answered", scores={"quiz": n}) for n in range(1, seats + 1)]
    tally = {"options": 4, "counts": None, "right": None}
    yield "quiz", state(game="quiz", private=True, tally=tally, seats=picks), ".place .name"


def faults_of(page, parts, seats):
    found = page.evaluate(FAULTS) + ["spills"] * spills(page)
    found += ["a 10 is covered"] * bool(page.evaluate(COVERED_TENS))
    if page.locator(parts).count() != seats or page.locator(parts).evaluate_all(OUT_OF_VIEW):
        found.append("not all in view")
    return found + ["scrolls"] * page.evaluate(
        "document.documentElement.scrollHeight > innerHeight"
    )


def invite(projector):
    projector.send(json.dumps({"type": "welcome", "table": "local/1"}))
    projector.send(json.dumps({"type": "joining", **INVITATION}))


@pytest.mark.parametrize(
    ("path", "sizes"),
    [("projector", (5, 12, 32, 48)), ("watch#/local/1", (20, 32, 48))],
    ids=["projector", "spectator"],
)
def test_every_name_and_score_is_in_view_in_every_game(tmp_path, visit, path, sizes):
    with play(tmp_path, "--bots", 0) as server:
        page, sockets, faults = visit(f"{server.url}/{path}"), [], {}
        page.route_web_socket("**/projector/socket", invite)
        page.route_web_socket("**/live?*", lambda opened: sockets.append(opened))
        page.reload()
        wait_until(lambda: page.wait_for_timeout(50) or sockets)
        cases = [(seats, *case) for seats in sizes for case in tables(seats)]
        for number, (seats, name, payload, parts) in enumerate(cases, 1):
            table = table_state(payload | {"round": number}, 1, Names()) | {"title": "Table 1"}
            for each in table["seats"]:
                each["name"] = NAMES[each["seat"] - 1]
            sockets[-1].send(json.dumps({"type": "state", "state": table}))
            expect(page.locator(".round")).to_have_text(f"Round {number}")
            for width, height in SCREENS:
                page.set_viewport_size({"width": width, "height": height})
                if found := faults_of(page, parts, seats):
                    faults[seats, name, width] = found
            if name == "quiz":
                assert page.locator(".standing:visible, .standings li, .leaders li").count() == 0
            if name == "blackjack":
                last = page.locator('.place[data-seat="1"] .standing')
                expect(last).to_have_text(re.compile(f"^{seats}..−1400$"))
            page.set_viewport_size(PHONE)
            if (
                found := page.evaluate(FAULTS)
                + ["spills"] * spills(page)
                + ["10"] * page.evaluate(COVERED_TENS)
            ):
                faults[seats, name, "phone"] = found
    assert faults == {}


@pytest.mark.parametrize("game", ["blackjack", "quiz"])
def test_48_fit_the_console_and_the_projectors_lobby(tmp_path, visit, game):
    lines = (f"{number}. {name}\n" for number, name in enumerate(NAMES, 1))
    (tmp_path / "names.txt").write_text("".join(lines), encoding="utf-8")
    cut = "names => names.filter(n => n.scrollWidth > n.clientWidth).map(n => n.value)"
    with play(tmp_path, "--bots", 47, "--game", game, "--names", "names.txt") as server:
        projector = visit(f"{server.url}/projector", {"width": 1024, "height": 768})
        expect(projector.locator("#arrivals .name")).to_have_text(NAMES)
        for width, height in SCREENS:
            projector.set_viewport_size({"width": width, "height": height})
            assert faults_of(projector, "#arrivals li", 48) == []
        console = visit(f"{server.url}/console", {"width": 1280, "height": 720})
        expect(console.locator("#players li")).to_have_count(48)
        if game == "quiz":
            button(console, "Try the sample").click()
            expect(console.locator("#questions")).to_contain_text("10 questions")
        button(console, "Start").click()
        expect(
            console.locator(".tally .words" if game == "quiz" else ".deciding").first
        ).to_be_visible()
        expect(projector.locator(".place")).to_have_count(48)
        assert console.locator("#players li").evaluate_all(OUT_OF_VIEW) == 0
        assert console.locator("#players .name").evaluate_all(cut) == []
        assert console.evaluate("document.documentElement.scrollHeight <= innerHeight")
