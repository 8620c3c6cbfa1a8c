"""A game of your own, as a listener tells it."""

from datetime import datetime

import pytest

from dealer_node.game import GameEntry
from gateway.view.commentary import commentary
from tests.games.hilo.scene import HigherOrLower
from tests.gateway.recordings import Studio, of_type


class WithNoReveal(HigherOrLower):
    def new_round(self):
        options, self.reveal = super().new_round(), ""
        return options


@pytest.fixture
def play(monkeypatch):
    def two_rounds(scene):
        for module in ("dealer_node.games", "dealer_node.choosing"):
            monkeypatch.setattr(f"{module}.GAMES", (GameEntry(15, "hilo", "HI OR LO", 0, scene),))
        monkeypatch.setattr("bittable.simulator.headless.GAMES", ["hilo"])
        studio = Studio(bots=3, pace=0.1).play("hilo", 2)
        studio.room.run(3000)
        return studio.events()

    return two_rounds


def test_the_reveal_comes_before_the_end_of_its_round(play):
    events = play(HigherOrLower)
    ends = of_type(events, "round_ended")
    assert len(ends) == 2
    for end in ends:
        before = events[events.index(end) - 1]
        assert commentary(before).startswith("It was") and before["time"] == end["time"]


def test_a_round_with_no_reveal_still_ends_soon(play):
    events = play(WithNoReveal)
    ends = of_type(events, "round_ended")
    assert len(ends) == 2
    for end in ends:
        result = events[events.index(end) - 1]
        waited = datetime.fromisoformat(end["time"]) - datetime.fromisoformat(result["time"])
        assert result["type"] == "result" and waited.total_seconds() < 2.5
