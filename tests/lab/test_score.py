import json
import tracemalloc
from pathlib import Path

import pytest

CLASSIC = Path(__file__).parents[1] / "data" / "classic-hands.jsonl"
INPUTS = ("config", "pack", "moves")
RESULTS = ("player", "dealer", "player_total", "dealer_total", "winner", "by", "winnings")
HAND = {"config": "007" * 13 + "017", "pack": [9, 8, 22, 7], "moves": "S"}


def write(*hands, encoding="utf-8"):
    Path("hands.jsonl").write_text("\n".join(map(json.dumps, hands)) + "\n\n", encoding)
    return "hands.jsonl"


def test_all_600_hands_of_the_original_program_match(lab):
    hands = [json.loads(line) for line in CLASSIC.read_text().splitlines()]
    run = lab("score", write(*({field: hand[field] for field in INPUTS} for hand in hands)))
    assert (run.status, run.err, len(hands)) == (0, "", 600)
    assert [json.loads(line) for line in run.out.splitlines()] == [
        {field: hand[field] for field in RESULTS} for hand in hands
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(lab, encoding):
    assert lab("score", write(HAND, encoding=encoding)).json["winnings"] == 7


def test_moves_after_the_hand_is_over_are_ignored_with_a_warning(lab):
    run = lab("score", write(HAND | {"moves": "TTS"}))
    assert run.json["player"] == [9, 8, 22]
    assert "line 1: the hand was over before the moves TS" in run.err


@pytest.mark.parametrize(
    ("hand", "cause"),
    [
        (HAND | {"pack": [9, 8, 22]}, "the pack ran out"),
        (HAND | {"pack": [9, 52]}, "pack holds 52"),
        (HAND | {"pack": [9, True]}, "pack holds true"),
        (HAND | {"moves": ""}, "the moves ran out"),
        (HAND | {"moves": "X"}, "moves holds 'X'"),
        (HAND | {"config": "1" * 41}, "config: 41 digits"),
        (HAND | {"config": 17}, "config must be 42 digits in quotes"),
        ({"pack": [], "moves": ""}, "config is missing"),
        ([1], "a hand must be an object"),
    ],
)
def test_a_bad_hand_is_named_by_line_and_cause(lab, hand, cause):
    run = lab("score", write(HAND, hand))
    assert run.status == 1
    assert f"hands.jsonl, line 2: {cause}" in run.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no hands"),
        ("{", "line 1: not JSON"),
        pytest.param("[" * 100_000, "line 1: brackets are nested too deeply", id="nested"),
    ],
)
def test_a_file_without_hands_is_refused(lab, text, cause):
    Path("hands.jsonl").write_text(text)
    assert cause in lab("score", "hands.jsonl").refusal


@pytest.mark.parametrize("command", ["score", "report"])
def test_an_endless_line_is_refused_without_being_read(lab, command):
    Path("long.txt").write_text("\n" + "x" * 30_000_000)
    lab(command, "missing.txt")  # its imports
    tracemalloc.start()
    refusal = lab(command, "long.txt").refusal
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "line 2 has over 1,000,000 characters" in refusal
    assert peak < 10_000_000
