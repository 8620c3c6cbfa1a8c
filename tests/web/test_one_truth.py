"""Whatever a listener misses, the replay page, `--json`, the live page and `--summary` agree."""

import gzip
import io
import json
from functools import cache
from random import Random

import pytest

from bittable.classroom.names import Names
from bittable.pages import page_state
from bittable.pages.replay.recording import make_recording
from bittable.pages.watch.registry import TableRegistry
from bittable.simulator.headless import GAMES
from gateway.replay import print_json
from gateway.view.commentary import commentary
from gateway.view.people import identified
from gateway.view.summary import Summary
from gateway.view.table import watch
from protocol.decode import decode
from protocol.messages import SeatMessage
from tests.gateway.recordings import Studio, of_type
from tests.web.lesson import Lesson
from tests.web.test_registry import STATE, first_sight, send

SEEDS = range(10)
SEATS = 4
SUMMARY_SCORES = {"blackjack": "Balance", "bulls": "Rounds won", "quiz": "Score"}


@cache
def evening(last_game):
    """Another game and then that one, a restart in mid-round, and the same again to the podium."""
    other = list(GAMES)[list(GAMES).index(last_game) - 1]
    studio = Studio(seed=3, bots=SEATS, pace=0.3)
    studio.play(other, 1).stop().play(last_game, 2)
    studio.room.run(7000)
    studio.dealer.reset()
    return studio.play(other, 1).stop().play(last_game, 4).stop(stays_on_podium=True).log


def lossy(log, seed):
    """Single frames go missing, and so do stretches of up to 12 s. The end is heard."""
    random, heard, deaf_until = Random(seed), [], 0
    loss = random.choice((0.2, 0.5, 0.8))
    for record in log:
        if random.random() < 0.004:
            deaf_until = record.ms + random.randrange(12_000)
        if record.ms > log[-1].ms - 4000 or record.ms > deaf_until and random.random() > loss:
            heard.append(record)
    return heard


def json_events(log):
    print_json(watch(log), printed := io.StringIO())
    return list(map(json.loads, printed.getvalue().splitlines()))


def page_rounds(log):
    """Each round's summary, and for each step what recording.js makes of it."""
    packed = b"".join(make_recording(watch(log), Names()))
    *lines, _ = map(json.loads, gzip.decompress(packed).splitlines())
    for summary, body in zip(lines[::2], lines[1::2], strict=True):
        state, seats, chart, steps = {}, {}, None, []
        for step in body["steps"]:
            state, chart = state | step.get("state", {}), step.get("history", chart)
            changes = {int(seat): fields for seat, fields in step.get("seats", {}).items()}
            seats = seats | {n: new and (seats.get(n) or {}) | new for n, new in changes.items()}
            shown = {number: seat for number, seat in seats.items() if seat}
            steps.append(
                (state, shown, chart, list(filter(None, body["comments"][: step["said"]])))
            )
        assert [step["at"] for step in body["steps"]] == sorted({s["at"] for s in body["steps"]})
        assert body["steps"][-1]["said"] == len(body["comments"])
        yield summary, steps


def wins_heard(log):
    """By session, round and seat: the last word on its wins while that round's was its result."""
    wins, changes = {}, 0
    for heard, view, _ in watch(log):
        message = decode(heard.frame)
        is_believed, changes = view.changes != changes, view.changes
        if is_believed and isinstance(message, SeatMessage) and message.result:
            wins[view.follower.boot.number, message.result.round, message.seat] = message.wins
    return wins


def assert_places_follow_scores(seats):
    scores = [seat["score"] for seat in seats.values() if seat["score"] is not None]
    for seat in seats.values():
        if seat["score"] is not None:
            assert seat["place"] == 1 + sum(other > seat["score"] for other in scores)


@pytest.mark.parametrize("game", GAMES)
def test_every_step_of_the_page_shows_the_scores_of_the_results_told_so_far(game):
    late = 0
    for seed in SEEDS:
        print("seed", seed)
        log = lossy(evening(game), seed)
        results = {
            (e["session"], e["round"], e["seat"]): e for e in of_type(json_events(log), "result")
        }
        wins, told = wins_heard(log), {}  # the latter by session, game and seat: the last result
        for summary, steps in page_rounds(log):
            session, number = summary["session"], summary["round"]
            for state, seats, chart, comments in steps:
                for _, seat, text in (each for each in comments if each[0] == "result"):
                    result = results.get((session, number, seat))
                    if text.startswith("From round"):  # over a minute late, so told as it came
                        earlier = (e for key, e in results.items() if key[::2] == (session, seat))
                        result = next(e for e in earlier if text.endswith(commentary(e)))
                    assert commentary(result) in text
                    told[session, result["game"], seat] = result
                    late += text.endswith("(Heard late.)")
                if state["private"]:
                    is_podium = state["phase"] == "podium"
                    assert all(seat["score"] is None for seat in seats.values()) or is_podium
                    assert not any(seat["result"] for seat in seats.values())
                    continue
                assert state["game"] != "quiz" or not any(seat["score"] for seat in seats.values())
                if state["phase"] != "podium":
                    assert_places_follow_scores(seats)
                for seat, shown in seats.items() if number else ():
                    result = told.get((session, state["game"], seat))
                    if not result or "balance" not in result:
                        continue
                    assert shown["score"] == result["balance"], (number, seat)
                    if result["round"] < number:
                        line = chart["balances"][str(seat)]
                        assert line[chart["rounds"].index(result["round"])] == result["balance"]
            # A race's win comes after its result, so it is judged where the round is last shown.
            ends = [step for step in steps if step[0]["phase"] == "results"]
            if ends and ends[-1][0]["game"] == "bulls" and ends[-1][0]["round"] == number:
                for seat, shown in ends[-1][1].items():
                    if shown["result"]:
                        assert (shown["score"] or 0) == wins[session, number, seat], (number, seat)
    assert late or game == "quiz"  # whose results are never told


@pytest.mark.parametrize("game", GAMES)
def test_at_the_end_the_live_page_the_replay_and_the_summary_agree(game):
    whole = 0
    for seed in SEEDS:
        print("seed", seed)
        log = lossy(evening(game), seed)
        *_, (heard, view, _) = watch(log)
        send(registry := TableRegistry(Names()), STATE, view.state(heard.ms, "g"))
        live = first_sight(registry)
        *_, (_, steps) = page_rounds(log)
        state, seats, chart, _ = steps[-1]
        assert (state["phase"], state["game"]) == ("podium", game)
        assert ([seats[n] for n in sorted(seats)], chart) == (
            live["state"]["seats"],
            live["history"],
        )

        summary, session = Summary(), view.follower.boot.number
        last_boot = [event for event, _ in identified(watch(log)) if event["session"] == session]
        for event in last_boot:
            summary.add(event)
        (rows,) = [grid.rows for grid in summary.grids() if grid.game == game]
        if game == "bulls" and sum(row["Played"] for row in rows) < 4 * SEATS:
            assert any("not heard" in note for note in summary.notes())
            continue
        whole += 1
        scores = {row["Seat"]: row[SUMMARY_SCORES[game]] for row in rows}
        shown = {n: seat["score"] for n, seat in seats.items() if seat["score"] is not None}
        assert shown and shown.items() <= scores.items()
        assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert whole > len(SEEDS) // 3


def test_the_seats_that_nobody_has_come_back_to_are_on_no_page():
    last_week = Lesson(bots=3)
    token = last_week.phone("Otter").token
    last_week.play(rounds=1)
    lesson = last_week.again(bots=0)
    lesson.phone(token=token)
    lesson.command("settings", settings={"turn_seconds": 5})
    lesson.play(rounds=1)
    assert len(lesson.state["seats"]) == 4
    assert [seat["seat"] for seat in page_state.table_state(lesson.state, 1, Names())["seats"]] == [
        4
    ]
    assert {n for _, steps in page_rounds(lesson.log) for _, seats, *_ in steps for n in seats} == {
        4
    }


def test_the_chart_does_not_start_last_weeks_balance_at_0():
    last_week = Lesson(bots=2)
    last_week.play(rounds=1)
    lesson = last_week.again(bots=2)
    lesson.play(rounds=2)
    payload = lesson.state
    live = page_state.chart(
        page_state.histories(payload), payload["round"], page_state.resumed_seats(payload)
    )
    *_, (_, steps) = page_rounds(lesson.log)
    assert live["rounds"] == steps[-1][2]["rounds"] == [1, 2]
