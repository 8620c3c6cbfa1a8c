"""Logs that hold the same play count it once, and fill each other's gaps."""

import gzip
from functools import cache

import pytest

from gateway.log.reader import read_logs
from tests.gateway.recordings import (
    Studio,
    events_of,
    facts,
    of_type,
    read_piped,
    recorded,
    thinned,
    write_log,
)


def read(*paths):
    notes = []
    return list(read_logs(paths, notes.append)), notes


def later(log, ms):
    return [heard._replace(ms=heard.ms + ms) for heard in log]


@cache
def two_boots():
    studio = Studio(bots=3).play("blackjack", 3)
    studio.dealer.reset()
    studio.room.run(100)
    return studio.play("blackjack", 3).stop().log


def test_a_log_beside_its_compressed_copy_is_read_once(tmp_path):
    path = write_log(tmp_path / "a.jsonl", two_boots())
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(path.read_bytes()))
    log, (note,) = read(tmp_path)
    assert events_of(log) == events_of(two_boots())
    assert f"Repeated frames: {len(two_boots()):,}. Frames that filled a gap: 0." in note


def test_a_log_pasted_twice_is_read_once_even_from_a_pipe(tmp_path):
    data, notes = write_log(tmp_path / "a", two_boots()).read_bytes(), []
    log = read_piped(2 * data, notes.append)
    assert events_of(log) == events_of(two_boots())
    (note,) = notes
    assert note.endswith(f"which count once: {len(two_boots()):,}")


@pytest.mark.parametrize("clock_error_ms", [0, 40, -7000, 3_600_000])
def test_two_listeners_fill_each_others_gaps_whatever_their_clocks(tmp_path, clock_error_ms):
    whole = two_boots()
    one = [heard for at, heard in enumerate(whole) if at % 400 < 250]
    other = [heard for at, heard in enumerate(whole) if at % 400 >= 150 or at % 7 == 0]
    assert len(of_type(events_of(one), "result")) < 18
    paths = write_log(tmp_path / "a", one), write_log(tmp_path / "b", later(other, clock_error_ms))
    for order in (paths, paths[::-1]):
        log, (note,) = read(*order)
        assert facts(events_of(log)) == facts(events_of(whole))
        assert not of_type(events_of(log), "gap") and "read as one" in note
        assert log[-1].ms - log[0].ms == pytest.approx(whole[-1].ms - whole[0].ms, abs=1500)


def test_a_listener_that_came_after_a_restart_may_be_given_first(tmp_path):
    whole = two_boots()
    early, late = whole[: len(whole) * 4 // 5], whole[len(whole) * 2 // 3 :]
    log, _ = read(write_log(tmp_path / "a", late), write_log(tmp_path / "b", early))
    assert facts(events_of(log)) == facts(events_of(whole))


def test_two_gateways_with_many_files_each_are_one_evening(tmp_path):
    whole = recorded().log
    for gateway, size in (("a", 31), ("b", 47)):
        heard = thinned(whole, 0.3, seed=size)
        for at in range(0, len(heard), size):
            write_log(tmp_path / f"{gateway}{at:05}.jsonl", heard[at : at + size])
    results = of_type(events_of(read(tmp_path)[0]), "result")
    assert facts(results) == facts(of_type(events_of(whole), "result"))


def test_files_of_one_run_lose_nothing_in_any_order_or_if_the_clock_goes_back(tmp_path):
    whole = recorded().log
    parts = [whole[:200], later(whole[200:400], -90_000), whole[400:]]
    paths = [write_log(tmp_path / str(at), part) for at, part in enumerate(parts)]
    for order in ((0, 1, 2), (2, 0, 1)):
        log, notes = read(*(paths[at] for at in order))
        assert (facts(events_of(log)), notes) == (facts(events_of(whole)), [])


def test_copies_that_disagree_are_reported(tmp_path):
    log = recorded().log
    at = next(at for at in range(300, 400) if log[at].frame[2] == 3)
    edited = [*log[:at], log[at]._replace(frame=log[at].frame[:-1] + b"\x07"), *log[at + 1 :]]
    _, notes = read(write_log(tmp_path / "a", log), write_log(tmp_path / "b", edited))
    assert notes[-1].endswith("disagree about what the dealer sent, in 1 of its frames")


def test_two_games_with_one_seed_are_both_told_even_on_different_days(tmp_path):
    first, second = recorded().log, later(recorded("bulls", 3, 2).log, 86_400_000)
    log, notes = read(write_log(tmp_path / "a", first), write_log(tmp_path / "b", second))
    assert (events_of(log), notes) == (events_of(first) + events_of(second), [])


def test_an_empty_file_in_a_folder_is_reported_and_stops_nothing(tmp_path):
    (tmp_path / "a.jsonl").touch()
    write_log(tmp_path / "b.jsonl", recorded().log)
    assert read(tmp_path) == (recorded().log, [f"{tmp_path / 'a.jsonl'} is empty"])


def test_progress_runs_up_to_the_size_of_all_the_files(tmp_path):
    paths, calls = [write_log(tmp_path / name, recorded().log) for name in "ab"], []
    list(read_logs(paths, lambda note: None, lambda *call: calls.append(call)))
    size = sum(path.stat().st_size for path in paths)
    assert calls == sorted(calls) and calls[0][0] < calls[-1][0] == calls[-1][1] == size


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
def test_logs_joined_with_cat_are_read_as_the_files_would_be(tmp_path, packed):
    whole = two_boots()
    parts = whole[300:], thinned(whole[:350], 0.3), whole[:300]
    joined = b"".join(
        write_log(tmp_path / str(at), part).read_bytes() for at, part in enumerate(parts)
    )
    (tmp_path / "all").write_bytes(packed(joined + b'{"ti'))
    log, notes = read(tmp_path / "all")
    assert facts(events_of(log)) == facts(events_of(whole))
    assert (
        f"{tmp_path / 'all'}: line {sum(map(len, parts)) + 4} skipped: it is torn or damaged"
        in notes
    )


def test_a_pipe_that_goes_back_to_earlier_play_is_warned_of(tmp_path):
    whole, notes = recorded().log, []
    late, early = (write_log(tmp_path / "a", whole[300:]), write_log(tmp_path / "b", whole[:300]))
    read_piped(late.read_bytes() + early.read_bytes(), notes.append)
    assert "may count twice" in notes[-1]
