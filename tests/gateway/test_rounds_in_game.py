"""People count rounds from 1 in each game, while events keep the dealer's count."""

import gzip
import io
import json
import re

import pytest

from bittable.classroom.names import Names
from bittable.pages.replay.recording import make_recording
from gateway.pacing import Pacer
from gateway.replay import print_commentary, print_seat
from gateway.view.table import watch
from protocol import frames
from protocol.decode import decode
from tests.gateway.recordings import Studio, of_type


@pytest.fixture(scope="module")
def studio():
    studio = Studio(bots=2)
    for game, rounds in (("blackjack", 2), ("blackjack", 2), ("bulls", 1)):
        studio.play(game, rounds).stop()
    return studio


def counts(log):
    print_commentary(watch(log), Pacer(0, 0), out := io.StringIO())
    started, ended = (re.findall(rf"Round (\d+){end}", out.getvalue()) for end in (":", " is over"))
    assert started == ended
    return "".join(started)


def test_every_form_of_replay_counts_within_the_game(studio):
    assert [each["round"] for each in of_type(studio.events(), "round_started")] == [1, 2, 3, 4, 5]
    assert counts(studio.log) == "12121"
    print_seat(watch(studio.log), 1, out := io.StringIO())
    assert "".join(re.findall(r"Round (\d+)", out.getvalue())) == "12121"
    recording = gzip.decompress(b"".join(make_recording(watch(studio.log), Names())))
    *rounds, _ = map(json.loads, recording.splitlines())
    assert [each["game_round"] for each in rounds[2::2]] == [1, 2, 1, 2, 1]
    assert [each["steps"][0]["state"]["game_round"] for each in rounds[3::2]] == [1, 2, 1, 2, 1]


@pytest.mark.parametrize(
    ("unheard", "due"),
    [({frames.PHASE_LOBBY}, "12121"), ({frames.PHASE_LOBBY, frames.PHASE_PODIUM}, "12341")],
)
def test_with_no_lobby_a_podium_or_another_game_starts_the_count(studio, unheard, due):
    def is_heard(heard):
        message = decode(heard.frame)
        return not (getattr(message, "phase", None) in unheard and message.round)

    assert counts(list(filter(is_heard, studio.log))) == due
