from pathlib import Path

import pytest

from bittable.strategy.odds import odds_against
from games.blackjack import outcome, total

ONES = "001" * 13 + "017"


@pytest.mark.parametrize(
    ("stick_at", "value"),
    [(12, -0.162266), (14, -0.152558), (15, -0.154217), (17, -0.174635), ("best", -0.138024)],
)
def test_the_reference_values_to_six_places(lab, stick_at, value):
    result = lab("exact", "--config", ONES, "--stick-at", stick_at, "--json").json
    assert round(result["value"], 6) == value


def test_only_aces_and_pictures_win_and_each_card_is_weighed_by_its_bet(lab):
    result = lab("exact", "--json").json
    rows = result["by_first_card"]
    winners = {row["card"]: round(row["unit_value"], 6) for row in rows if row["value"] > 0}
    assert winners == {"A": 0.249582, "J": 0.000205, "Q": 0.000205, "K": 0.000205}
    assert result["value"] == pytest.approx(sum(r["bet"] * r["unit_value"] for r in rows) / 13)


def sticking_by_brute_force(hand, stick_total, dealer=b""):
    if len(dealer) == 5 or (len(dealer) >= 2 and total(dealer) >= stick_total):
        return 1 if outcome(hand, dealer)[0] else -1
    out = hand + dealer
    return sum(
        (4 - out.count(face)) * sticking_by_brute_force(hand, stick_total, dealer + bytes([face]))
        for face in range(13)
        if out.count(face) < 4
    ) / (52 - len(out))


@pytest.mark.parametrize("stick_total", [2, 13])
def test_the_odds_agree_with_playing_the_dealer_out_card_by_card(stick_total):
    hand = bytes([0, 0, 0, 11])
    twisting = sum(
        (4 - hand.count(face)) / 48 * sticking_by_brute_force(hand + bytes([face]), stick_total)
        for face in range(13)
    )
    gain = twisting - sticking_by_brute_force(hand, stick_total)
    assert odds_against(stick_total).gain_by_twisting(hand) == pytest.approx(gain, abs=1e-12)


def test_the_chart_and_its_exceptions_give_best_play_for_every_hand(lab):
    chart = {(c["total"], c["soft"], c["cards"]): c for c in lab("exact", "--json").json["chart"]}
    names = ["A", *map(str, range(2, 11)), "P"]
    odds = odds_against(17)
    for hand in odds.choices():
        cell = chart[total(hand), total(hand) > sum(min(k + 1, 10) for k in hand), len(hand)]
        excepted = "-".join(names[kind] for kind in hand) in cell["except"]
        assert ((cell["move"] == "twist") != excepted) == (odds.gain_by_twisting(hand) > 0)


def test_the_best_config_is_saved_and_is_worth_what_is_claimed(lab):
    arguments = ("exact", "--lowest-bet", 1, "--highest-bet", 20, "--save", "config.txt", "--json")
    best = lab(*arguments).json["best_config"]
    assert Path("config.txt").read_text() == "020" + "001" * 9 + "020" * 3 + "017"
    assert lab("exact", "--config", "config.txt", "--json").json["value"] == best["value"] > 0
    Path("config.txt").write_text("010" * 13 + "016")
    assert "already exists" in lab(*arguments).refusal
    assert lab(*arguments, "--force").status == 0


def test_the_text_holds_the_value_the_chart_and_the_config(lab):
    text = lab("exact").out
    assert "With a bet of 1 on every hand: -0.138024" in text
    assert "* 13 in 2 cards: stick on 5-8, 6-7" in text
    assert "\n100" + "010" * 9 + "100" * 3 + "017\n" in text


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--config", ONES[1:]], 1, "41 digits, not 42"),
        (["--config", ONES[:-2] + "22"], 1, "--config: stick total"),
        (["--config", "absent.txt"], 1, "absent.txt is neither 42 digits nor a file"),
        (["--stick-at", "22"], 2, "neither best nor a total from 2 to 21"),
        (["--lowest-bet", 9, "--highest-bet", 8], 2, "--lowest-bet 9 is above --highest-bet 8"),
        (["--save", "absent/config.txt"], 1, "there is no folder absent"),
    ],
)
def test_bad_settings_are_named(lab, arguments, status, cause):
    run = lab("exact", *arguments)
    assert (run.status, run.out) == (status, "")
    assert cause in run.err
