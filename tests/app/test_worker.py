"""The Worker's Python, on CPython and a made-up clock: what it does when the page's end fails."""

import json
from collections import defaultdict

import pytest

from bittable.app.worker.calls import Calls
from bittable.app.worker.setup import describe_choices
from bittable.classroom.class_file import ClassFile
from bittable.sheets.quiz.sample import SAMPLE
from tests.web.servers import EVENING


class Page:
    def __init__(self):
        self.now, self.news = EVENING, defaultdict(list)
        self._calls = Calls(self._note, lambda: self.now)

    def _note(self, text, attached=None):
        kind, data = json.loads(
            text, object_hook=lambda each: attached if "attached" in each else each
        )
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
def start(tmp_path):
    pages = []

    def start_class(**options):
        pages.append(page := Page())
        (tmp_path / "class").write_bytes(page.call("class_files.new_class", "Year 7"))
        given = str(tmp_path / "class"), "Year 7", options, [], "abc"
        assert not page.call("start", "classroom.Classroom", *given)
        return page

    yield start_class
    for page in pages:
        page.call("stop")


@pytest.fixture
def page(start):
    return start(bots=2)


def test_what_the_browser_failed_to_store_is_offered_again(page):
    page.call("start_storing")
    page.call("open_page", 1, "/console/socket")
    stored = []
    for trouble in ("", "", "it is full", "it is full", "", ""):
        page.run(1500)
        (offer,) = page.news.pop("store")
        page.call("stored", "", trouble)
        stored += [] if trouble else [offer["log"]]
        page.call("pages_delivered")
    assert "".join(stored) + page.call("unstored")["log"] == page.call("whole_log")
    assert stored[2].count("\n") > 10
    assert "not saving the radio log: it is full" in str(page.news["pages"])


def results_in(offer):
    return bool(
        offer["bytes"] and ClassFile.from_bytes(offer["bytes"]).rows("SELECT * FROM results")
    )


@pytest.mark.parametrize("trouble", ["", "the disk is full"])
def test_a_result_is_not_on_the_air_until_its_write_has_ended(start, trouble):
    def heard():
        """The log has every frame that was sent."""
        frames = [json.loads(line).get("frame") for line in page.call("whole_log").splitlines()]
        return held & set(frames)

    page = start(bots=1)
    page.call("plug_in")
    page.call("start_storing")
    page.call("open_page", 1, "/console/socket")
    offer = {"bytes": None}
    for _ in range(900):
        if results_in(offer):
            break
        page.call("stored", "", "")
        page.call("page_text", 1, '{"do": "start"}')
        page.call("page_text", 1, '{"do": "resume"}')
        page.run(100)
        (offer,) = page.news.pop("store", [offer])
    held = set(ClassFile.from_bytes(offer["bytes"])["unlogged"])
    page.run(1000)
    assert held and not heard()
    page.call("stored", trouble, "")
    page.run(200)
    assert heard() == held
    page.run(500)
    assert results_in(page.news["store"][0])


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

    page.call("published", len(batch))
    page.call("broker_state", False)
    page.call("broker_state", True)
    page.run(100)
    assert {message["topic"] for message in page.news["publish"][0]} >= retained
    assert not any(message["topic"].endswith("/event") for message in page.news["publish"][0])
    assert json.loads(page.call("broker_goodbye")[-1]["payload"])["online"] is False


def states_in(batch):
    return [json.loads(m["payload"]) for m in batch if m["topic"].endswith("/state")]


def test_a_state_that_the_broker_hangs_up_on_is_cut_short(start):
    page = start(bots=8)
    page.run(8000)
    batches = []
    for _ in range(4):
        page.call("broker_state", True)
        page.run(100)
        batches += page.news.pop("publish")
        page.call("broker_state", False)
        page.call("published", 0)
    assert ["truncated" in states_in(batch)[0] for batch in batches] == [False] * 3 + [True]
    assert batches[0][1] == batches[3][1], "an event that was not delivered is sent again"


def test_a_state_that_has_not_changed_is_sent_again(start):
    page, states = start(), []
    page.run(10_000)
    page.call("broker_state", True)
    for _ in range(120):
        page.run(100)
        for batch in page.news.pop("publish", []):
            states += [state | {"time": None} for state in states_in(batch)]
            page.call("published", len(batch))
    assert states == [states[0]] * 3


def test_a_page_that_takes_nothing_is_sent_nothing_more(page):
    page.call("open_page", 1, "/boards")
    page.run(3000)
    assert len(page.news["pages"]) == 1


def test_bad_choices_are_refused():
    page, choices = Page(), describe_choices()["defaults"]
    assert "from 1 to 16" in page.call("setup.hex_file", "dealer", choices | {"table": 17})
    assert "no game called" in page.call("setup.card", choices | {"games": ["poker"]})


@pytest.mark.parametrize(
    ("content", "is_list"),
    [
        (b"Name,Seat,Board\nOtter,1,4ed6-8c41-c470-b1f7\n", True),
        (b"First name,Surname,Form\nSam,Jones,7B\nAda,Li,7B\n", True),
        (b"Otter\nHeron\n", True),
        (SAMPLE, False),
        (b"Is it wet?,Yes,No,A\n", False),
        (b"Is it wet?\nIs it dry?\n", False),
        (b"Name,Question,Answer 1,Answer 2,Right\nSums,2 + 2,4,5,A\n", False),
        (b"\0\1\2", False),
    ],
    ids=range(8),
)
def test_a_class_list_is_told_from_questions(tmp_path, content, is_list):
    (tmp_path / "sheet.csv").write_bytes(content)
    assert Page().call("class_files.is_class_list", str(tmp_path / "sheet.csv")) is is_list
