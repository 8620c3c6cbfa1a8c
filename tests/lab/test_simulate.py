import csv
import os
import statistics
import zlib
from pathlib import Path

import pytest

from bittable.lab.blackjack.hands import play_hand
from bittable.lab.blackjack.house import House
from bittable.lab.blackjack.simulate import play_hands, shoe_deals
from bittable.lab.sheet import COLUMNS
from dealer_node.storage.formats import LOG_HEADER
from games.blackjack import payout
from tests import released

ONES = "001" * 13 + "017"


def with_strategy(lab, source, *arguments):
    Path("mine.py").write_text(source)
    return lab("simulate", "--strategy", "mine.py", "--seed", 1, "--hands", 500, *arguments)


@pytest.mark.parametrize(
    ("stick_at", "dealer"), [("best", 17), (15, 17), (19, 13), ("best", 2), (12, 21)]
)
def test_simulation_agrees_with_the_exact_value_within_its_interval(lab, stick_at, dealer):
    settings = ("--config", ONES, "--stick-at", stick_at, "--dealer-stick-at", dealer, "--json")
    run = lab("simulate", *settings, "--pack", "fresh", "--hands", 50_000, "--seed", 1)
    low, high = run.json["interval"]
    assert low < lab("exact", *settings).json["value"] < high < low + 0.02


def test_a_run_prints_the_seed_that_repeats_it(lab):
    first = lab("simulate", "--hands", 300, "--json").json
    again, other = (
        lab("simulate", "--hands", 300, "--json", "--seed", first["seed"] + step).json
        for step in (0, 1)
    )
    assert again == first
    assert other["by_first_card"] != first["by_first_card"]


@pytest.mark.parametrize("fresh", [False, True])
def test_cards_come_again_at_once_only_from_a_fresh_pack(fresh):
    hands = play_hands(shoe_deals(7, 1, fresh), House(), lambda hand: False)
    cards = b"".join(player + dealer for player, dealer, _ in hands)
    assert (len(set(cards)) < len(cards)) == fresh


@pytest.mark.parametrize("stick_total", range(2, 22))
def test_the_state_machine_plays_as_the_rules_do(stick_total):
    def twists(hand):  # anything, so long as it comes from the cards alone
        return zlib.crc32(hand) % 5 < 2

    def by_the_rules():
        for deal, _ in shoe_deals(4000, stick_total, False):
            player, dealer = play_hand(deal, House(stick_total=stick_total), twists)
            yield player, dealer, payout(player, dealer, 0)

    learned = play_hands(
        shoe_deals(4000, stick_total, False), House(stick_total=stick_total), twists
    )
    assert list(learned) == list(by_the_rules())


@pytest.mark.parametrize("pack", ["dealt-on", "fresh"])
@pytest.mark.parametrize("own", [False, True])
def test_a_seed_gives_what_it_gave_in_the_last_release(lab, pack, own):
    mine = Path("mine.py").resolve()
    mine.write_text("import random\ndef twist(h): return h.total - h.soft < random.gauss(15, 3)")
    arguments = ["simulate", "--hands", 3000, "--seed", 7, "--pack", pack, "--json"]
    arguments += ["--strategy", mine] if own else []
    then = released.python("-m", "bittable", "lab", *arguments, "--csv", mine.with_name("old.csv"))
    assert lab(*arguments, "--csv", "new.csv").out == then
    assert Path("new.csv").read_bytes() == Path("old.csv").read_bytes()


def test_the_csv_has_the_cards_columns_and_adds_up_to_the_summary(lab):
    result = lab("simulate", "--hands", 400, "--seed", 5, "--csv", "run.csv", "--json").json
    assert Path("run.csv").read_bytes().startswith(LOG_HEADER)
    rows = list(csv.DictReader(Path("run.csv").read_text().splitlines()))
    assert all(list(row) == COLUMNS.split(",") and row["turns"] == "" for row in rows)
    winnings = [int(row["winnings"]) for row in rows]
    assert (len(rows), int(rows[-1]["balance"])) == (400, result["winnings"])
    margin = 1.959964 * statistics.stdev(winnings) / 400**0.5
    mean = statistics.mean(winnings)
    assert result["interval"] == pytest.approx([mean - margin, mean + margin])
    for figures in result["by_first_card"]:
        its = [row for row in rows if row["player"].split()[0][:-1] == figures["card"]]
        assert sum(int(row["winnings"]) for row in its) == figures["winnings"]


def test_one_hand_claims_no_interval(lab):
    assert "An interval needs at least 30 hands." in lab("simulate", "--hands", 1).out


def test_an_existing_file_is_kept_unless_a_forced_run_finishes(lab):
    Path("hands.csv").write_text("a term's results")
    assert "already exists" in lab("simulate", "--csv", "hands.csv").refusal
    assert with_strategy(lab, "def twist(hand): 1 / 0", "--csv", "hands.csv", "--force").refusal
    assert Path("hands.csv").read_text() == "a term's results"
    assert sorted(os.listdir()) == ["hands.csv", "mine.py"]


def test_a_users_function_plays_as_the_built_in_rule_that_it_copies(lab):
    mine = with_strategy(lab, "def twist(hand):\n    return hand.total < 15", "--json").json
    built_in = lab("simulate", "--stick-at", 15, "--seed", 1, "--hands", 500, "--json").json
    assert mine == built_in | {"strategy": "mine.py"}


def test_a_users_function_sees_its_hand_and_may_print(lab):
    run = with_strategy(lab, "def twist(hand):\n    print(*hand)\n    return False", "--json")
    assert run.json["hands"] == 500
    lines = run.err.splitlines()
    aces = [line for line in lines if line.startswith("['A")]
    assert aces and all(line.endswith(" True 100 17") for line in aces)
    assert all(" False " in line for line in lines if "A" not in line)


def test_a_function_that_tosses_coins_is_seeded_too(lab):
    source = "import random\ndef twist(hand):\n    return random.random() < 0.5"
    assert with_strategy(lab, source, "--json").json == with_strategy(lab, source, "--json").json


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def twist(hand)\n    return True", "SyntaxError"),
        ("def play(hand): return True", "has no function named twist"),
        ("def twist(hand):\n    return hand.totl < 15", "mine.py, line 2: AttributeError"),
        ("def twist(): return True", "takes 0 positional arguments"),
        ("def twist(hand): return 'stick'", "must return True or False, but gave 'stick'"),
    ],
)
def test_a_mistake_in_a_users_function_is_explained(lab, source, cause):
    assert cause in with_strategy(lab, source).refusal


def test_a_mistake_names_the_hand_that_led_to_it(lab):
    source = "def twist(h):\n    assert 'AH' not in h.cards, ' '.join(h.cards)\n    return True"
    cause, held = (
        with_strategy(lab, source).refusal.split("AssertionError: ")[1].split(" (holding ")
    )
    assert f"{cause})" == held


def test_a_strategy_with_a_stick_total_is_wrong_usage(lab):
    assert with_strategy(lab, "", "--stick-at", 15).status == 2


def test_a_file_that_cannot_be_written_is_named_as_it_was_given(lab):
    name = "x" * 250 + ".csv"  # too long, once it is marked as partial
    assert f"cannot write {name}: " in lab("simulate", "--hands", 1, "--csv", name).refusal
