"""The spectator page at many sizes, measured; and finding one child on it."""

import pytest
from playwright.sync_api import expect

from tests.gateway.brokers import Mosquitto
from tests.web.conftest import PHONE, spills
from tests.web.servers import Server
from tests.web.states import full_table, seat, state
from tests.web.test_console_page import CLASS
from tests.web.test_watch_page import retain

NAMES = ["Muhammadou", "MUHAMMADOU", *CLASS.split()[2:]]
SIZES = [(320, 568), (480, 800), (600, 900), (1024, 768), (1280, 585), (1440, 760)]
FAULTS = """async () => {
    for (const _ of "123") await new Promise(requestAnimationFrame);
    const seen = (selector) => [...document.querySelectorAll(selector)]
        .filter((part) => part.checkVisibility() && !part.closest(".unseen"));
    const size = (part) => parseFloat(getComputedStyle(part).fontSize)
        * (part.getScreenCTM?.().a ?? 1);
    const hasText = (part) => [...part.childNodes].some((node) => node.data?.trim());
    const isCut = (part) => part.scrollWidth > part.clientWidth + 1
        || part.scrollHeight > part.clientHeight + 2;
    const boxes = seen(".place, .felt > header, .panel").map((p) => p.getBoundingClientRect());
    const felt = document.querySelector(".felt").getBoundingClientRect();
    const overlap = (a, b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1
        && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    const say = (fault, parts) => parts.slice(0, 2)
        .map((part) => `${fault} ${part.parentNode.textContent}`);
    return [
        ...say("small", seen("body *").filter((part) => hasText(part) && size(part) < 11.99)),
        ...say("cut", seen(".name, .guesses, .stage aside").filter(isCut)),
        ...say("broken", seen(".name").filter((name) => name.clientHeight > 2 * size(name))),
        ...say("off the felt", seen(".place").filter((place) =>
            place.getBoundingClientRect().bottom > felt.bottom)),
        ...(boxes.some((a) => boxes.some((b) => overlap(a, b))) ? ["overlap"] : []),
    ];
}"""


@pytest.fixture
def watched(tmp_path):
    rows = [f"1,{at},{name}," for at, name in enumerate(NAMES, 1)] + [f",,Renée,{'a' * 16}"]
    others = ["Sam", "Sam", "O’Neil", "Małgorzata", "Anne-Marie", "Bartholomew Featherstonehaugh"]
    rows += [f"4,{at},{name}," for at, name in enumerate(others, 1)] + ["5,1,Sam,"]
    rows += [f",,Olivia,{digit * 16}" for digit in "bc"]
    (tmp_path / "names.csv").write_text("\n".join(["table,seat,name,board", *rows]), "utf-8")
    with (
        Mosquitto(tmp_path) as broker,
        Server(tmp_path, "watch", "--mqtt", broker.url, "--names", "names.csv") as server,
    ):
        yield broker, server.url


def test_every_size_of_table_can_be_read_at_every_size_of_window(watched, visit):
    broker, url = watched
    page, faults = visit(f"{url}/#/local/1"), {}
    tables = [("blackjack", 5), ("bulls", 12), ("blackjack", 16), ("bulls", 32), ("blackjack", 32)]
    for number, (game, seats) in enumerate([*tables, ("podium", 9)], 1):
        table = full_table("blackjack" if game == "podium" else game, seats)
        phase = "podium" if game == "podium" else "results"
        retain(broker, "local/table/1/state", table | {"round": number, "phase": phase})
        expect(page.locator(".round")).to_have_text(f"Round {number}")
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            found = page.evaluate(FAULTS) + ["spills"] * spills(page)
            felt = page.locator(".felt").bounding_box()
            if width >= 1024 and felt["y"] + felt["height"] > height:
                found.append("scrolls")
            if found:
                faults[game, seats, width] = found
    assert faults == {}
    assert all(name in page.locator(".felt").inner_text() for name in NAMES[:9])


def test_the_winner_of_a_race_is_marked_and_named(watched, visit):
    broker, url = watched
    solved = {"cards": [], "result": {"secret": "1234", "solved": True}}
    seats = [seat(1, turns=6, **solved), seat(2, turns=4, **solved)]
    retain(broker, "local/table/1/state", state(game="bulls", phase="results", seats=seats))
    page = visit(f"{url}/#/local/1")
    expect(page.locator(".status")).to_have_text(["Solved in 6", "★ Won in 4"])
    expect(page.locator(".doing")).to_have_text("MUHAMMADOU wins, in 4 turns")
    retain(broker, "local/table/1/state", state(gateway="h", session=6))
    expect(page.locator("#notice")).to_contain_text("Two rooms")
    page.goto(f"{url}/#/local/9")
    expect(page.locator("#empty")).to_contain_text("Nothing has been heard from local/9")
    expect(page.locator(".top")).to_contain_text("No such table yet")
    expect(page.locator("#badge")).to_have_text("Waiting")


def test_a_parent_finds_a_child_and_follows_them_to_another_table(watched, visit):
    broker, url = watched
    retain(broker, "local/table/1/state", state())
    retain(broker, "local/table/2/state", state(seats=[seat(1), seat(2, board="a" * 16)]))
    page = visit(url, PHONE)
    page.get_by_role("button", name="Find a player").click()
    page.get_by_label("A player's name").fill("renee")
    page.get_by_role("link", name="Renée").click()
    expect(page.locator("#followed")).to_have_text("Renée · seat 2 · 1st of 2 · +120")
    page = visit(page.url, PHONE)
    expect(page.locator(".place.followed")).to_have_attribute("data-seat", "2")
    retain(broker, "local/table/2/state", state())
    expect(page.locator("#empty")).to_contain_text("Renée has not been found")
    retain(broker, "local/table/3/state", state(seats=[seat(7, board="a" * 16)]))
    expect(page.locator(".place.followed")).to_have_attribute("data-seat", "7")
    expect(page.locator("#title")).to_have_text("Table 3")


def test_a_link_stays_with_its_child_among_namesakes(watched, visit):
    broker, url = watched
    retain(broker, "local/table/4/state", state(seats=[seat(1, present=False), seat(2)]))
    retain(broker, "local/table/5/state", state(seats=[seat(1)]))
    page = visit(f"{url}/#/local/4?player=sam&seat=1", PHONE)
    expect(page.locator("#followed")).to_contain_text("Sam · away")
    page.get_by_role("button", name="Find a player").click()
    page.get_by_label("A player's name").fill("sam")
    page.get_by_role("link", name="Table 4 · seat 2").click()
    expect(page.locator("#followed")).to_contain_text("Sam · seat 2")
    retain(broker, "local/table/4/state", state(seats=[seat(2, present=False)]))
    page = visit(f"{url}/#/local/4?player=Sam", PHONE)
    expect(page.locator("#followed")).to_contain_text("Sam · away")
    retain(broker, "local/table/4/state", state(seats=[seat(3)]))
    expect(page.locator("#empty")).to_contain_text("Sam has not been found")


def test_a_link_never_moves_to_another_board_of_the_same_name(watched, visit):
    broker, url = watched
    retain(broker, "local/table/2/state", state(seats=[seat(9, board="b" * 16)]))
    retain(broker, "local/table/3/state", state(seats=[seat(8, board="c" * 16)]))
    page = visit(url, PHONE)
    page.get_by_role("button", name="Find a player").click()
    page.get_by_label("A player's name").fill("olivia")
    page.get_by_role("link", name="Table 2 · seat 9").click()
    pages = page, visit(f"{url}/#/local/2?player=Olivia", PHONE)
    for each in pages:
        expect(each.locator("#followed")).to_contain_text("Olivia · seat 9")
    retain(broker, "local/table/2/state", state(session=6, seats=[]))
    for each in pages:
        expect(each.locator("#empty")).to_contain_text("Olivia has not been found")
    both = [seat(1, board="c" * 16), seat(2, board="b" * 16)]
    retain(broker, "local/table/2/state", state(session=6, seats=both))
    for each in pages:
        expect(each.locator("#followed")).to_contain_text("Olivia · seat 2")
    expect(page.locator("#notice")).to_have_text(
        "The dealer has restarted. Round 8 was not finished."
    )


def test_a_name_is_found_as_a_plain_keyboard_spells_it(watched, visit):
    broker, url = watched
    retain(broker, "local/table/4/state", state(seats=[seat(3), seat(4), seat(5)]))
    page = visit(url, PHONE)
    spellings = {"o'neil": "O’Neil", "malgorzata": "Małgorzata", "anne marie": "Anne-Marie"}
    for typed, name in spellings.items():
        page.get_by_role("button", name="Find a player").click()
        page.get_by_label("A player's name").fill(typed)
        expect(page.locator("#found b")).to_have_text([name])
        page.keyboard.press("Enter")
        expect(page.locator("#followed")).to_contain_text(name)
        expect(page.locator("#finder")).to_be_hidden()


def test_tied_winners_stand_on_equal_steps(watched, visit):
    broker, url = watched
    retain(broker, "local/table/4/state", state(phase="podium", seats=[seat(1), seat(6)]))
    page = visit(f"{url}/#/local/4")
    expect(page.locator(".podium b")).to_have_text(["1", "1"])
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        one, other = page.locator(".podium b").evaluate_all(
            "(steps) => steps.map((step) => [step.offsetTop, step.offsetHeight])"
        )
        assert one == other
