"""A seat on the smallest phone."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from bittable.classroom.names import Names
from bittable.games.generic import Generic
from bittable.pages.page_state import table_state
from protocol import frames
from protocol.messages import GenericResult
from tests.gateway.brokers import wait_until
from tests.web.states import seat, state
from tests.web.test_console_page import join, play


def test_a_game_of_your_own_shows_its_prompt_and_its_reveal(tmp_path, visit):
    with play(tmp_path, "--bots", 0) as server:
        phone, sockets = join(visit, server, "Otter"), []
        expect(phone.locator("#who")).to_contain_text("Otter")
        phone.route_web_socket("**/live?*", lambda socket: sockets.append(socket))
        phone.reload()
        wait_until(lambda: phone.wait_for_timeout(50) or sockets)
        for captions in ({"prompt": "The number is 4"}, {"reveal": "It was 7"}):
            payload = state(game="hilo", captions=captions, seats=[seat(cards=[])])
            table = table_state(payload, 1, Names())
            sockets[-1].send(json.dumps({"type": "state", "state": table}))
            expect(phone.locator("#question")).to_have_text(*captions.values())


def test_a_long_name_is_whole_and_on_one_line_there_and_on_the_console(tmp_path, visit):
    with play(tmp_path, "--bots", 0, "--no-seat") as server:
        phone = join(visit, server, "Oluwadamilola")
        phone.set_viewport_size({"width": 320, "height": 568})
        name = phone.locator("#who .name")
        expect(name).to_have_text("Oluwadamilola")
        lines = "n => n.offsetHeight / parseFloat(getComputedStyle(n).fontSize)"
        assert name.evaluate(lines) < 2
        field = visit(f"{server.url}/console").get_by_label("Name of seat 1")
        expect(field).to_have_value("Oluwadamilola")
        assert field.evaluate("field => field.scrollWidth <= field.clientWidth")


@pytest.mark.parametrize(
    ("outcome", "verdict"),
    [
        (frames.OUTCOME_WON, "You won! "),
        (frames.OUTCOME_LOST, "You lost. "),
        (frames.OUTCOME_NONE, ""),
    ],
)
def test_a_game_with_no_right_answer_says_who_won(outcome, verdict):
    result = GenericResult(1, frames.STATE_ANSWERED, 15, "hilo", 1, outcome, 2, 2)
    told = Generic().outcome(result, None, SimpleNamespace(tally=None))
    assert told == f"{verdict}You picked 1, and have 2 points."
