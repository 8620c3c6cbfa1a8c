"""What comes from MQTT is untrusted."""

import asyncio
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bittable.web import gallery as limits
from bittable.web.gallery import THE_LIST, Gallery
from bittable.web.names import Names
from bittable.web.scene import chart
from gateway.view.table import watch
from tests.web.states import full_table, seat, state

STATE, EVENT = "bittable/v1/local/table/1/state", "bittable/v1/local/table/1/event"
STATUS = "bittable/v1/local/gateway/g/status"


@pytest.fixture
def gallery():
    return Gallery(Names())


def send(gallery, topic, payload, now=0):
    gallery.hear(
        topic, payload if isinstance(payload, bytes) else json.dumps(payload).encode(), now
    )


def first_sight(gallery, wanted="local/1"):
    """What a page that opens now is sent."""

    async def take():
        with gallery.admit(wanted) as viewer:
            messages = map(json.loads, (await viewer.take()).splitlines())
            return {field: value for message in messages for field, value in message.items()}

    return asyncio.run(take())


def test_nothing_that_a_gateway_sends_is_dropped(gallery, evening):
    for heard, view, events in watch(evening):
        for event in events:
            send(gallery, EVENT, event)
        send(gallery, STATE, last := view.state(heard.ms, "g"))
    seen = first_sight(gallery)
    assert gallery.dropped == 0
    assert seen["history"]["rounds"] == [0, 1, 2, 3, 4]
    ends = [line[-1] for line in seen["history"]["balances"].values()]
    assert ends == [each["balance"] for each in last["seats"]]
    assert seen["comments"][-1]["text"] == "Round 4 is over."


@pytest.mark.parametrize(
    "junk",
    [
        b"\xff\xfe\xfd",
        b"[" * 50_000,
        b"9" * 5000,
        [],
        {},
        state(round="8"),
        state(round=float("nan")),
        state(seats=[seat(), seat()]),
        state(seats=[seat(33)]),
        state(seats=[seat(cards=["<b>"])]),
        state(seats=[seat(cards=["AH"] * 6)]),
        state(seats=[seat(result={"secret": "<hr>", "solved": True})]),
        state(seats=[seat(history=[[1, 2, 3]])]),
        state(padding="x" * limits.MAX_PAYLOAD_BYTES),
    ],
    ids=lambda junk: str(junk)[:8],
)
def test_junk_leaves_the_last_good_state(gallery, junk):
    send(gallery, STATE, state(round=7))
    before = first_sight(gallery)
    send(gallery, STATE, junk)
    assert (first_sight(gallery), gallery.dropped) == (before, 1)


def fields(value):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, inner in items:
        yield value, key
        if isinstance(inner, dict | list):
            yield from fields(inner)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just("<b>"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("secret"), inner),
    max_leaves=4,
)
GUESS = {"type": "guess", "id": "a", "seat": 1, "guess": "1234", "bulls": 1, "cows": 1}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["blackjack", "bulls", "event"]), st.integers(0, 999), VALUES)
def test_no_value_in_any_field_raises_or_reaches_a_page_as_text(kind, place, value):
    payload = dict(GUESS) if kind == "event" else full_table(kind, 1)
    places = list(fields(payload))
    holder, key = places[place % len(places)]
    holder[key] = value
    gallery = Gallery(Names())
    send(gallery, EVENT if kind == "event" else STATE, payload)
    gallery.tick(0)
    assert "<b>" not in json.dumps(first_sight(gallery), allow_nan=False)


def test_words_and_fields_of_a_later_release_are_tolerated(gallery):
    send(gallery, STATE, state(game="snap", mood="good", seats=[seat(state="asleep")]))
    shown = first_sight(gallery)["state"]
    assert (shown["game"], shown["seats"][0]["cards"]) == (None, ["8D", "5C"])


def test_a_repeated_event_is_told_once(gallery):
    for identity in "aab":
        send(gallery, EVENT, GUESS | {"id": identity})
    assert len(first_sight(gallery)["comments"]) == 2


def test_a_gateway_that_falls_silent_without_a_will_is_noticed(gallery):
    send(gallery, STATE, state())
    send(gallery, STATUS, {"online": True}, now=10)
    quiet = []
    for now in (9 + limits.GATEWAY_QUIET_SECONDS, 11 + limits.GATEWAY_QUIET_SECONDS):
        gallery.tick(now)
        quiet.append(first_sight(gallery)["state"]["quiet"])
    assert quiet == [None, "gateway"]


def test_a_replay_is_marked_and_kept_apart(gallery):
    send(gallery, STATE, state())
    send(gallery, STATE.replace("bittable", "bittable-replay"), state())
    gallery.tick(0)
    listed = [(table["id"], table["replay"]) for table in first_sight(gallery, THE_LIST)["tables"]]
    assert listed == [("local/1", False), ("replay/local/1", True)]


def test_clearing_the_retained_state_removes_the_table(gallery):
    send(gallery, STATE, state())
    send(gallery, STATE, b"")
    assert first_sight(gallery)["state"] is None


def test_at_the_limit_only_a_quiet_table_makes_way(gallery):
    for site in range(limits.MAX_TABLES):
        send(gallery, STATE.replace("local", f"s{site}"), state())
    send(gallery, STATE, state())
    assert first_sight(gallery)["state"] is None
    send(gallery, STATE.replace("local", "s7"), state(heard=False))
    send(gallery, STATE, state())
    gallery.tick(0)
    listed = {table["id"] for table in first_sight(gallery, THE_LIST)["tables"]}
    assert (len(listed), "local/1" in listed, "s7/1" in listed) == (limits.MAX_TABLES, True, False)


def test_the_chart_keeps_its_order_when_round_numbers_wrap():
    drawn = chart({1: [[65535, 10], [1, 20]], 2: [[1, -5]]}, latest_round=2)
    assert drawn == {"rounds": [65535, 1], "balances": {1: [10, 20], 2: [None, -5]}}
