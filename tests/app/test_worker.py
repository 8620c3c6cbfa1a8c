"""The Worker's Python, on CPython and a made-up clock: what it does when the page's end fails."""

import json
from collections import defaultdict

import pytest

from bittable.app.worker.calls import Calls
from bittable.app.worker.choices import describe_choices
from tests.web.servers import EVENING


class Page:
    def __init__(self):
        self.now, self.news = EVENING, defaultdict(list)
        self._calls = Calls(self._note, lambda: self.now)

    def _note(self, text):
        kind, data = json.loads(text)
        self.news[kind].append(data)

    def call(self, name, *args):
        self._calls.receive(json.dumps({"id": 1, "name": name, "args": args}))
        answer = self.news["answer"].pop()
        return answer.get("value", answer.get("refusal"))

    def run(self, ms):
        for _ in range(ms // 100):
            self.now += 100
            self._calls.tick()


@pytest.fixture
def page():
    page = Page()
    page.call("start_class", {"bots": 2}, None, "abc")
    yield page
    page.call("stop")


def test_what_the_browser_failed_to_store_is_offered_again(page):
    page.call("start_storing")
    page.call("open_page", 1, "/console/socket")
    stored = []
    for trouble in ("", "", "its storage is full", "its storage is full", "", ""):
        page.run(1500)
        (offer,) = page.news.pop("store")
        page.call("stored", trouble)
        stored += [] if trouble else [offer["log"]]
        page.call("pages_delivered")
    assert "".join(stored) + page.call("unstored")["log"] == page.call("whole_log")
    assert stored[2].count("\n") > 10
    assert "not saving the class: its storage is full" in str(page.news["pages"])


def test_events_wait_for_a_broker_that_is_away(page):
    page.run(6000)
    assert not page.news["publish"]
    page.call("broker_state", True)
    page.run(1000)
    (batch,) = page.news.pop("publish")
    events = [json.loads(m["payload"]) for m in batch if m["topic"].endswith("/event")]
    # The table's seed is random, and with it which bot's seat is heard first.
    assert sorted(event["seat"] for event in events if "seat" in event) == [1, 2]
    retained = {"bittable/v1/local/table/1/state", "bittable/v1/local/gateway/abc-1/status"}
    assert {message["topic"] for message in batch if message["retain"]} == retained

    page.call("published")
    page.call("broker_state", False)
    page.call("broker_state", True)
    page.run(100)
    assert {message["topic"] for message in page.news["publish"][0]} >= retained
    assert not any(message["topic"].endswith("/event") for message in page.news["publish"][0])
    assert json.loads(page.call("broker_goodbye")[-1]["payload"])["online"] is False


def test_a_page_that_takes_nothing_is_sent_nothing_more(page):
    page.call("open_page", 1, "/boards")
    page.run(3000)
    assert len(page.news["pages"]) == 1


def test_bad_choices_and_damaged_standings_are_refused():
    page, choices = Page(), describe_choices()["defaults"]
    assert "from 1 to 16" in page.call("hex_file", "dealer", choices | {"table": 17})
    assert "no game called" in page.call("player_card", choices | {"games": ["poker"]})
    assert "cannot be used" in page.call("start_class", {}, {"format": "other"}, None)
