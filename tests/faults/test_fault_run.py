from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from dealer_node.table import Table
from protocol import frames
from tests.faults.__main__ import main, try_seed
from tests.faults.promises import Broken, Promise
from tests.faults.sabotage import SABOTAGE
from tests.faults.scenario import Scenario, plan
from tests.faults.soak import SLACK, footprint, growth, soak
from tests.faults.stage import Stage
from tests.faults.storm import FAULTS

QUICK_SEEDS = range(60)
MANUAL = Path(__file__).parents[2] / "docs" / "faults.md"


def test_every_promise_holds_for_the_quick_seeds():
    totals = Counter()
    for seed in QUICK_SEEDS:
        tally, report = try_seed(seed)
        assert not report, report
        totals += tally
    assert set(totals) >= {*FAULTS, "collisions", "moves", "moves too late", "results", "events"}
    assert set(totals) >= {"frames relayed", "serial faults", "unplug", "picks", "crowd answers"}
    assert totals["released players"]


@pytest.mark.parametrize("seed", range(4))
def test_every_promise_holds_in_a_crowd(seed):
    faults = dict.fromkeys(("stampede", "replay", "replay_run", "meddle", "reset_player"), 1)
    crowd = replace(
        plan(seed), players=12, game=frames.BULLS, faults=faults, loss=0.1, rival=False,
        storm_ms=20_000, late_dealer=False, relay=seed == 3,
    )  # fmt: skip
    assert Scenario(crowd).run()["crowd answers"] > 0


def test_the_quick_seeds_cover_every_kind_of_table():
    plans = [plan(seed) for seed in QUICK_SEEDS]
    assert len({(each.game, bool(each.key)) for each in plans}) == 6
    for extra in ("rival", "oled", "card", "late_dealer", "relay"):
        assert any(getattr(each, extra) for each in plans), extra


def test_a_seed_repeats_frame_for_frame():
    def air():
        scenario = Scenario(plan(1))
        scenario.run()
        return list(scenario.room.ether.log)

    assert air() == air()


@pytest.mark.parametrize("name", SABOTAGE)
def test_a_bug_put_in_on_purpose_is_caught(name):
    plans = (plan(seed) for seed in range(1000))
    with SABOTAGE[name].applied(), pytest.raises(Broken) as caught:
        for each in plans:
            if each.players <= 3 and not each.card and SABOTAGE[name].needs <= set(each.faults):
                Scenario(each).run()
    assert caught.value.promise in SABOTAGE[name].breaks


def test_a_failure_prints_the_command_that_repeats_it(capsys):
    assert main(["--seeds", "8", "--break", "de-duplication"]) == 1
    report = capsys.readouterr().out.split("\n\n")[0]
    assert Promise.ONCE.value in report
    assert main(report.split("python -m tests.faults ")[1].split()) == 1
    again = capsys.readouterr().out
    assert report in again
    assert "heard by" in again


def test_a_crash_in_a_node_fails_the_seed(monkeypatch):
    monkeypatch.setattr(Table, "begin_round", lambda table, ms: 1 // 0)
    assert "ZeroDivisionError" in try_seed(0)[1]


def test_the_manual_lists_every_promise_fault_and_bug():
    manual = MANUAL.read_text(encoding="utf-8")
    assert [each for each in Promise if each.value not in manual.lower()] == []
    assert [name for name in (*FAULTS, *SABOTAGE) if f"`{name}`" not in manual] == []


def test_the_boards_memory_is_level_over_a_short_soak():
    tally, sizes = soak(125)
    assert tally["results"] > 200
    for name in ("dealer", "player"):
        early, late = growth(sizes[name])
        assert late <= early * (1 + SLACK), name


def test_the_footprint_sees_what_a_node_keeps_and_not_the_room():
    stage = Stage().start("blackjack")
    before = footprint(stage.dealer.node)
    stage.room.add_player(table=2)
    assert footprint(stage.dealer.node) == before
    stage.dealer.node.table.link.seats[0].result += bytes(1000)
    assert footprint(stage.dealer.node) >= before + 1000
