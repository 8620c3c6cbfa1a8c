"""An idle table does little work, and misses nothing for it."""

import pytest

from bittable.classroom.session import RESTING_REFRESH_MS
from bittable.pages.play.phones import SeatClient
from protocol import frames
from tests.web.lesson import STEP_MS, Lesson


@pytest.fixture(params=[b"", bytes(range(16))], ids=["open", "locked"])
def lobby(request):
    lesson = Lesson(key=request.param)
    lesson.pages.address = "http://192.0.2.9"
    phones = [lesson.phone(name) for name in ("Otter", "Heron")]
    lesson.run(8000)
    return lesson, phones


def test_through_repeats_and_keep_alives_a_seat_is_described_twice_a_second(lobby, monkeypatch):
    lesson, _ = lobby
    described, describe = [], SeatClient._describe
    monkeypatch.setattr(
        SeatClient, "_describe", lambda *each: described.append(1) or describe(*each)
    )
    lesson.run(30_000)
    assert len(described) == 2 * 30_000 // RESTING_REFRESH_MS
    assert [seat["signal"] for seat in lesson.seats] == ["good", "good"]


def test_an_idle_phone_hears_its_own_seat_and_no_other(lobby):
    lesson, _ = lobby
    heard = []
    lesson.session.room.ether.taps.append(heard.append)
    lesson.run(12_000)
    name = lesson.session.table.with_role("phone")[0].board.name
    seats = [
        packet.data[frames.SEAT_AT]
        for packet in heard
        if packet.data[frames.KIND_AT] & ~frames.LOCKED == frames.SEAT_FRAME
        and name in packet.heard_by
    ]
    assert seats.count(1) >= 9 and seats.count(2) <= 1  # it is awake for a keep-alive


@pytest.mark.parametrize("cause", ["command", "class file", "air"])
def test_news_of_any_kind_is_shown_at_once(lobby, cause):
    lesson, (otter, _) = lobby
    session = lesson.session
    while not session.advance(session.now + STEP_MS):
        pass  # until the next refresh at rest is as far off as it can be
    before = otter["seat"], lesson.console["joining"]
    if cause == "command":
        lesson.console.send("joining", open=False)
    elif cause == "class file":
        session.players.name_board(lesson.seats[0]["board"], "Ottoline")
    else:
        session.dealer.command("start")
    lesson.run(RESTING_REFRESH_MS // 2)
    assert not session.is_resting and (otter["seat"], lesson.console["joining"]) != before
