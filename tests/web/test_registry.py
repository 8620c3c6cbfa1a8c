"""What comes from MQTT is untrusted."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bittable.classroom.names import Names
from bittable.pages.page_state import chart
from bittable.pages.watch import registry as limits
from bittable.pages.watch.registry import THE_LIST, TableRegistry
from bittable.pages.watch.sources import GATEWAY_QUIET_SECONDS
from gateway.view.table import watch
from protocol.decode import decode
from protocol.messages import TableMessage
from tests.gateway.recordings import Studio
from tests.web.states import full_table, seat, state

STATE, EVENT = "bittable/v1/local/table/1/state", "bittable/v1/local/table/1/event"
STATUS = "bittable/v1/local/gateway/g/status"


@pytest.fixture
def registry():
    return TableRegistry(Names())


def send(registry, topic, payload, now=0):
    registry.on_mqtt_message(
        topic, payload if isinstance(payload, bytes) else json.dumps(payload).encode(), now
    )


def first_sight(registry, wanted="local/1"):
    """What a page that opens now is sent."""
    with registry.admit(wanted) as viewer:
        messages = map(json.loads, viewer.take().splitlines())
        return {field: value for message in messages for field, value in message.items()}


def test_nothing_that_a_gateway_sends_is_dropped(registry, evening):
    registry.on_mqtt_message = registry._take_message  # which raises for what would be dropped
    for heard, view, events in watch(evening):
        for event in events:
            send(registry, EVENT, event)
        send(registry, STATE, last := view.state(heard.ms, "g"))
    seen = first_sight(registry)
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
        state(seats=[seat(49)]),
        state(seats=[seat(cards=["<b>"])]),
        state(seats=[seat(cards=["AH"] * 6)]),
        state(seats=[seat(result={"secret": "<hr>", "solved": True})]),
        state(seats=[seat(history=[[1, 2, 3]])]),
        state(padding="x" * limits.MAX_PAYLOAD_BYTES),
    ],
    ids=lambda junk: str(junk)[:8],
)
def test_junk_leaves_the_last_good_state(registry, junk):
    send(registry, STATE, state(round=7))
    before = first_sight(registry)
    send(registry, STATE, junk)
    assert first_sight(registry) == before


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
    registry = TableRegistry(Names())
    send(registry, EVENT if kind == "event" else STATE, payload)
    registry.tick(0)
    assert "<b>" not in json.dumps(first_sight(registry), allow_nan=False)


def test_words_and_fields_of_a_later_release_are_tolerated(registry):
    send(registry, STATE, state(game="Snap 2!", mood="good", seats=[seat(state="asleep")]))
    shown = first_sight(registry)["state"]
    assert (shown["game"], shown["seats"][0]["cards"]) == (None, ["8D", "5C"])


def test_a_repeated_event_is_told_once(registry):
    for identity in "aab":
        send(registry, EVENT, GUESS | {"id": identity})
    assert len(first_sight(registry)["comments"]) == 2


def test_a_gateway_that_falls_silent_without_a_will_is_noticed(registry):
    send(registry, STATE, state())
    send(registry, STATUS, {"online": True}, now=10)
    quiet = []
    for now in (9 + GATEWAY_QUIET_SECONDS, 11 + GATEWAY_QUIET_SECONDS):
        registry.tick(now)
        quiet.append(first_sight(registry)["state"]["quiet"])
    assert quiet == [None, "gateway"]


def test_a_replay_is_marked_and_kept_apart(registry):
    send(registry, STATE, state())
    send(registry, STATE.replace("bittable", "bittable-replay"), state())
    registry.tick(0)
    listed = [(table["id"], table["replay"]) for table in first_sight(registry, THE_LIST)["tables"]]
    assert listed == [("local/1", False), ("replay/local/1", True)]


def test_clearing_the_retained_state_removes_the_table(registry):
    send(registry, STATE, state())
    send(registry, STATE, b"")
    assert first_sight(registry)["state"] is None


def test_at_the_limit_only_a_quiet_table_makes_way(registry):
    for site in range(limits.MAX_TABLES):
        send(registry, STATE.replace("local", f"s{site}"), state())
    send(registry, STATE, state())
    assert first_sight(registry)["state"] is None
    send(registry, STATE.replace("local", "s7"), state(heard=False))
    send(registry, STATE, state())
    registry.tick(0)
    listed = {table["id"] for table in first_sight(registry, THE_LIST)["tables"]}
    assert (len(listed), "local/1" in listed, "s7/1" in listed) == (limits.MAX_TABLES, True, False)


def test_the_chart_keeps_its_order_when_round_numbers_wrap():
    drawn = chart({1: [[65535, 10], [1, 20]], 2: [[1, -5]]}, latest_round=2)
    assert drawn == {"rounds": [65535, 1], "balances": {1: [10, 20], 2: [None, -5]}}


@pytest.mark.parametrize("other", ["g", "h"])
def test_two_rooms_at_one_table_number_are_not_mixed(registry, other):
    rooms = state(), state(gateway=other, session=6, game="bulls")
    shown = []
    for turn in range(12):
        send(registry, STATE, rooms[turn % 2], now=turn / 4)
        registry.tick(turn / 4)
        shown.append(first_sight(registry)["state"])
    assert {(each["game"], each["two_rooms"]) for each in shown[2:]} == {(shown[1]["game"], True)}
    for session in (5, 6):
        send(registry, EVENT, GUESS | {"id": str(session), "session": session})
    assert len(first_sight(registry)["comments"]) == 1


def test_the_other_room_is_shown_when_the_first_goes_quiet(registry):
    send(registry, STATE, state())
    send(registry, STATE, state(gateway="h", session=6, game="bulls"))
    send(registry, STATUS, {"online": False})
    registry.tick(1)
    shown = first_sight(registry)["state"]
    assert (shown["game"], shown["two_rooms"], shown["quiet"]) == ("bulls", False, None)


@pytest.mark.parametrize("second", [state(session=6, round=9), state(gateway="h", round=9)])
def test_neither_a_restart_nor_a_second_listener_is_a_second_room(registry, second):
    send(registry, STATE, state())
    send(registry, STATE, second)
    registry.tick(0)
    shown = first_sight(registry)["state"]
    assert (shown["two_rooms"], shown["round"]) == (False, 9 if second["session"] == 6 else 8)


def test_a_restart_is_told_with_what_it_cost_until_a_round_has_ended(registry):
    def news(now=1, **changes):
        send(registry, STATE, state(**changes), now)
        return first_sight(registry)["state"]["restart"]

    afresh = [seat(balance=0, history=[])]
    assert news() is None
    assert news(session=6, phase="lobby", round=0) == {"round": 8, "lost": []}
    assert news(session=7, round=1, seats=afresh) == {"round": 8, "lost": ["scores"]}
    assert news(session=7, round=1, phase="results") is None
    assert news(now=3600, session=8, round=1, seats=afresh) is None  # another lesson


def test_a_quiz_is_private_from_its_first_result_even_if_no_table_frame_said_so(registry):
    def is_kept(heard):
        message = decode(heard.frame)
        return not (isinstance(message, TableMessage) and message.private)

    *_, (heard, view, _) = watch(filter(is_kept, Studio(bots=4).play("quiz", 3).log))
    send(registry, STATE, payload := view.state(heard.ms, "g"))
    assert payload["game"] == "quiz" and any(
        each["scores"].get("quiz") for each in payload["seats"]
    )
    assert [each["score"] for each in first_sight(registry)["state"]["seats"]] == [None] * 4


def test_after_an_outage_a_table_is_live_only_once_its_state_has_come_again(registry):
    def quiet():
        send(registry, STATUS, {"online": True})
        registry.tick(1)
        return first_sight(registry)["state"]["quiet"]

    send(registry, STATE, state())
    registry.set_connected(False)
    registry.set_connected(True)
    assert quiet() == "outdated"
    send(registry, STATE, state())
    assert quiet() is None
