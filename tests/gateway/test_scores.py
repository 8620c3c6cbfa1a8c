"""The host's one ranking, and what the pages and Home Assistant make of it."""

import gzip
import json

import pytest

from bittable.classroom.names import Names
from bittable.pages.page_state import table_state
from bittable.pages.replay.recording import make_recording
from gateway.mqtt.home_assistant import summary
from gateway.scores import places
from gateway.view.table import watch
from tests.gateway.recordings import recorded
from tests.web.states import seat, state


def shown(payload, standings=None):
    seats = table_state(payload, 1, Names(), standings)["seats"]
    return {each["seat"]: (each["place"], each["score"]) for each in seats}


def test_ties_share_a_place_and_no_score_has_none():
    scores = {"a": -5, "b": 7, "c": None, "d": 7, "e": 0}
    assert places(scores) == {"a": 4, "b": 1, "c": 0, "d": 1, "e": 3}


@pytest.mark.parametrize(
    ("fields", "leader"),
    [({}, 2), ({"resumed": True}, 1), ({"resumed": True, "place": 0}, 2)],
)
def test_pages_and_home_assistant_agree_on_a_seat_at_nought(fields, leader):
    payload = state(private=False, seats=[seat(1, balance=0, history=[], **fields)])
    payload["seats"].append(seat(2, balance=-10))
    assert [number for number, (place, _) in shown(payload).items() if place == 1] == [leader]
    assert summary(payload)["leader"] == f"Seat {leader}"


def test_the_dealers_places_are_used_once_all_are_heard():
    first = seat(1, balance=5, place=3)
    assert shown(state(seats=[first, seat(2, place=None)])) == {1: (2, 5), 2: (1, 120)}
    assert shown(state(seats=[first, seat(2, place=2)])) == {1: (3, 5), 2: (2, 120)}


def test_a_dealers_own_standings_say_which_seats_there_are_and_stay_private():
    seats, standings = [seat(1), seat(2), seat(3)], {1: (4, 1), 3: (1, 9), 4: (0, None)}
    assert shown(state(seats=seats), standings) == {1: (4, 1), 3: (1, 9)}
    private = state(seats=seats, game="quiz", private=True)
    assert shown(private, standings) == {1: (0, None), 3: (0, None)}
    assert shown(private | {"phase": "podium"}, standings) == {1: (0, None), 3: (1, 9)}


def test_a_replay_moves_every_seat_whose_place_another_seats_result_changes():
    recording = b"".join(make_recording(watch(recorded().log), Names()))
    orders = set()
    for line in gzip.decompress(recording).splitlines()[1::2]:
        seats = {}
        for step in json.loads(line)["steps"]:
            for number, fields in step.get("seats", {}).items():
                seats[number] = seats.get(number, {}) | fields
            sent = {number: each["place"] for number, each in seats.items()}
            assert sent == places({number: each["score"] for number, each in seats.items()})
            orders.add(tuple(sent.values()))
    assert len(orders) > 4
