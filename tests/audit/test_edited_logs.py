"""No edit changes a log's results in silence, and a standing cannot be made up."""

import struct
from pathlib import Path

import pytest

from bittable.audit.run import audit_files, audit_log
from bittable.games.findings import ALL_CHECKED, PART_CHECKED
from gateway.log.reader import read_logs
from gateway.log.record import LogRecord
from protocol import frames
from protocol.decode import decode
from protocol.messages import SeatMessage
from tests.audit import edits
from tests.faults.__main__ import try_seed
from tests.faults.spectator import Spectator
from tests.gateway.recordings import recorded, thinned, write_log

CLUB_NIGHT = list(read_logs([Path(__file__).parents[2] / "examples/club-night.jsonl"], pytest.fail))
_WINS_AT, _BALANCE_AT = 27, 28


@pytest.mark.parametrize("edit", edits.EDITS, ids=lambda edit: edit.__name__)
@pytest.mark.parametrize("game", edits.ROUNDS)
def test_results_stay_the_same_or_something_is_said(game, edit):
    seeds = range(120 if edit is edits.change_a_digit else 25)
    assert [seed for seed, kind in edits.try_edits(game, edit, seeds) if kind == "silent"] == []


@pytest.mark.parametrize("game", edits.ROUNDS)
def test_an_honest_log_is_never_accused_however_lossy(game):
    log = recorded(game, 3, 5).log
    for seed in range(24):
        findings = audit_log(thinned(log, (0.1, 0.5, 0.8, 0.97)[seed % 4], seed))
        assert not findings.mismatches and not findings.is_whole(), seed


def seat_1(heard):
    message = decode(heard.frame)
    return message if isinstance(message, SeatMessage) and message.seat == 1 else None


def rewritten(starts, layout, at, change):
    """Every frame of seat 1, from the first that `starts` is true of."""
    log, has_started = [], False
    for heard in CLUB_NIGHT:
        message = seat_1(heard)
        has_started = has_started or message and starts(message)
        if message and has_started:
            frame = bytearray(heard.frame)
            struct.pack_into(layout, frame, at, change(*struct.unpack_from(layout, frame, at)))
            heard = heard._replace(frame=bytes(frame))
        log.append(heard)
    return log


STARTS = {
    "its first frame": lambda seat: True,
    "its first hand": lambda seat: seat.play,
    "its first result": lambda seat: seat.result,
    "its second hand": lambda seat: seat.result and seat.play,
    "the race": lambda seat: seat.play and seat.play.round == 4,
    "its last result": lambda seat: seat.results == 4,
}


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize(
    ("complaint", "change"),
    [
        ("the balance", (">i", _BALANCE_AT, lambda balance: balance + 500)),
        ("the count of wins", (">B", _WINS_AT, lambda wins: 9)),
        ("the count of wins", (">B", _WINS_AT, lambda wins: wins + 1)),
    ],
)
def test_points_or_wins_from_nowhere_are_a_mismatch(start, complaint, change):
    mismatches = audit_log(rewritten(STARTS[start], *change)).mismatches
    assert any(place.seat == 1 and complaint in what for place, what in mismatches)


def test_a_win_that_is_withheld_is_a_mismatch():
    log = rewritten(STARTS["its first frame"], ">B", _WINS_AT, lambda wins: 0)
    ((place, what),) = audit_log(log).mismatches
    assert (place.round, what) == (4, "the count of wins is 0, but the rules give 1")


def test_a_seat_that_was_cut_out_is_named_with_the_frames_that_are_missing():
    log = [heard for heard in CLUB_NIGHT if not seat_1(heard)]
    *lines, last = audit_log(log).lines()
    assert "Table 1: nothing was heard of 1 seat (1) that the dealer had given out." in lines
    cut = sum(bool(seat_1(heard)) for heard in CLUB_NIGHT[: CLUB_NIGHT.index(last_of_dealer(log))])
    assert f"Table 1: frames of the dealer's that are missing: {cut}." in lines
    assert (last, [*audit_log(CLUB_NIGHT).lines()][-1]) == (PART_CHECKED, ALL_CHECKED)


def last_of_dealer(log):
    return [heard for heard in log if heard.frame[frames.KIND_AT] <= frames.SEAT_FRAME][-1]


def test_a_doctored_copy_is_caught_beside_the_honest_log_in_either_order(tmp_path):
    doctored = rewritten(STARTS["its last result"], ">i", _BALANCE_AT, lambda balance: 500)
    paths = write_log(tmp_path / "a", CLUB_NIGHT), write_log(tmp_path / "b", doctored)
    for order in (paths, paths[::-1]):
        places = {place for place, _ in audit_files(order, b"", print).mismatches}
        assert {(place.round, place.seat) for place in places} == {(4, 1)}


@pytest.mark.parametrize(("more", "is_caught"), [(0, False), (5000, True)])
def test_a_deleted_result_hides_no_more_than_the_highest_bet(more, is_caught):
    log = rewritten(lambda seat: seat.results == 3, ">i", _BALANCE_AT, lambda at: at + more)
    findings = audit_log([h for h in log if not (seat_1(h) and seat_1(h).results == 2)])
    assert any("more than the bets" in what for _, what in findings.mismatches) == is_caught
    assert "was not heard: 1 (round 3, seat 1)" in "\n".join(findings.lines())


@pytest.mark.parametrize("seed", [128, 146, 155, 180, 185, 250])
def test_resets_replays_and_noise_on_the_air_are_never_taken_for_cheating(seed, monkeypatch):
    log, keys, receive = [], set(), Spectator.receive_frame

    def record(spectator, frame):
        log.append(LogRecord(spectator._ms(), 1, frame, -50))
        keys.add(spectator.view.follower.key)
        receive(spectator, frame)

    monkeypatch.setattr(Spectator, "receive_frame", record)
    try_seed(seed)
    findings = audit_log(log, *keys)
    assert len(log) > 100 and not findings.mismatches
