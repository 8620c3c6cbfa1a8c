"""Every form of replay tells what it left out, and each result under its own round."""

import re
from functools import cache

import pytest
from openpyxl import load_workbook

from bittable.audit.run import audit_log
from gateway.errors import UserError
from gateway.log.idle import IdleFilter
from gateway.view.table import watch
from protocol.decode import decode
from protocol.messages import SeatMessage
from tests.gateway.recordings import Studio, of_type, recorded, thinned, write_log
from tests.gateway.test_replay import events_in, replay


def without_seat(log, seat, is_lost):
    def is_kept(heard):
        message = decode(heard.frame)
        return not (isinstance(message, SeatMessage) and message.seat == seat and is_lost(message))

    return list(filter(is_kept, log))


def has_result(message, number):
    return message.result and message.result.round == number


@cache
def troubled():
    """In round 2, seat 1's result is late and seat 2's is lost. An outage takes rounds 4 and 5."""
    log = recorded("blackjack", 3, 7).log
    steps = [(heard.ms, of_type(events, "round_started")) for heard, _, events in watch(log)]
    ms = {event["round"]: at for at, events in steps for event in events}
    log = without_seat(log, 1, lambda message: has_result(message, 2) and not message.play)
    log = without_seat(log, 2, lambda message: has_result(message, 2))
    return [heard for heard in log if not ms[4] <= heard.ms < ms[6] + 1]


def by_round(text):
    return {int(part.split(":")[0]): part for part in re.split(r"\n\n.{10}Round ", text)[1:]}


def test_a_late_result_is_told_under_its_own_round_and_a_lost_one_is_named(tmp_path):
    rounds = by_round(replay(write_log(tmp_path / "log", troubled())).stdout)
    assert list(rounds) == [1, 2, 3, 4, 5, 6, 7]
    assert re.search(r"Seat 1 .* Balance \S+ \(Heard late\.\)", rounds[2])
    assert "Not heard: the result of round 2 for Seat 2." in rounds[2]
    assert rounds[3].count("Balance") == 3 and "late" not in rounds[3]
    assert rounds[4].startswith("4: not heard.") and "Balance" not in rounds[4]
    assert rounds[5].count("Balance") == 3 == rounds[6].count("Balance")


@pytest.mark.parametrize(
    "form", ["", "--json", "--csv", "--summary", "--seat 1", "--xlsx", "--html"]
)
def test_every_form_tells_of_torn_missing_and_repeated_lines(tmp_path, form):
    path = write_log(tmp_path / "log.jsonl", troubled())
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:50], lines[50][:30] + "\n", *lines[51:], lines[-1]]))
    out = [tmp_path / f"out.{form[2:]}"] if form in ("--xlsx", "--html") else []
    done = replay(path, *form.split(), *out, "--all-notes")
    places = [done.stderr]
    if form == "--xlsx":
        places.append("\n".join(str(row[0]) for row in load_workbook(*out)["Standings"].values))
    elif form not in ("--json", "--csv", "--html"):
        places.append(done.stdout)
    for text in places:
        assert "log.jsonl: line 51 skipped" in text and "that are missing" in text
        assert "repeated or late, and were passed over: 1." in text
    assert all(str(tmp_path) not in text for text in places[1:])


def test_frames_that_cost_no_result_are_told_of_only_on_request(tmp_path):
    path = write_log(tmp_path / "log", thinned(recorded().log, 0.2))
    done = replay(path, "--summary")
    assert done.stderr == "" and "gap" not in done.stdout and "missing" not in done.stdout
    notes = replay(path, "--summary", "--all-notes").stderr
    assert "frames of the dealer's that are missing" in notes and "gap" not in notes


@pytest.mark.parametrize("number", [2, 6])
def test_a_lost_result_is_a_warning_even_in_the_last_round(tmp_path, number):
    log = without_seat(recorded().log, 2, lambda message: has_result(message, number))
    assert replay(write_log(tmp_path / "log", log), "--json").stderr == (
        "Table 1: gaps in the results that no later frame filled: 1.\n"
    )


def test_a_restart_and_each_day_are_named_in_the_commentary(tmp_path):
    first = recorded().log
    second = [h._replace(ms=h.ms + 86_400_000) for h in Studio(2, 2).play("blackjack", 1).log]
    text = replay(write_log(tmp_path / "a", first), write_log(tmp_path / "b", second)).stdout
    _, monday, tuesday = re.split(r"Table 1, 2000-01-0[12] \(times are UTC\)", text)
    assert "Round 6" in monday and "started again" in tuesday.split("Round 1")[0]


def test_a_seat_is_listed_with_cards_moves_time_outs_and_results(tmp_path):
    studio = Studio(bots=1)
    studio.room.run(3000)
    studio.players.append(studio.room.add_player())  # it never presses a key
    path = write_log(tmp_path / "log", studio.play("blackjack", 1).stop().log)
    (tmp_path / "names.txt").write_text("1. Ada\n2. Zoë\n", encoding="utf-8")
    (result,) = [event for event in of_type(studio.events(), "result") if event["seat"] == 2]
    lines = replay(path, "--seat", 2, "--names", tmp_path / "names.txt").stdout.splitlines()
    assert lines[0].startswith("Table 1, seat 2, Zoë, board ")
    assert lines[2].startswith("Round 1: Blackjack, 2000-01-01 00:00:")
    mine, theirs = " ".join(result["player"]), " ".join(result["dealer"])
    assert lines[3] == f"  Dealt {mine}, ran out of time. The dealer had {theirs}."
    assert lines[4].startswith("  Zoë ") and lines[4].endswith(f"Balance {result['balance']}.")
    assert {event["seat"] for event in events_in(replay(path, "--seat", 2, "--json"))} == {2}
    assert replay(path, "--seat", 2, "--summary").exit_code == 2
    with pytest.raises(UserError, match="no round of seat 3; the seats that played are: 1, 2"):
        replay(path, "--seat", 3)


def test_a_seat_is_listed_for_the_rounds_that_were_not_heard(tmp_path):
    text = replay(write_log(tmp_path / "log", troubled()), "--seat", 2).stdout
    rounds = re.split(r"\nRound ", text)[1:]
    assert ["The result was not heard." in each for each in rounds] == [0, 1, 0, 1, 0, 0, 0]


def test_the_repeats_that_an_idle_gateway_leaves_out_are_not_called_missing(tmp_path):
    studio, idle = Studio(bots=3).play("blackjack", 1).stop(), IdleFilter()
    studio.room.run(200_000)
    kept = [each for heard in studio.play("blackjack", 1).stop().log for each in idle.take(heard)]
    assert sum(heard.left_out for heard in kept) > 256
    path = write_log(tmp_path / "log", kept)
    done = replay(path, "--json")
    assert (events_in(done), done.stderr) == (studio.events(), "")
    assert audit_log(kept).is_whole()
    path.write_bytes(2 * path.read_bytes())
    assert events_in(replay(path, "--json")) == studio.events()
