"""Runs the manual's examples, and holds its numbers to what they print."""

import re
import shutil
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_every_figure_in_the_lesson_comes_from_its_commands(lab):
    lesson = (DOCS / "lesson.md").read_text("utf-8")
    shutil.copy(Path(__file__).with_name("hands.csv"), ".")
    runs = [lab(*line.split()) for line in re.findall(r"^    bittable lab (.*)", lesson, re.M)]
    assert {run.status for run in runs} == {0}
    figures = re.findall(r"[+-]\d+\.\d+", lesson)
    assert figures and set(figures) <= set("".join(run.out for run in runs).split())


def test_the_references_examples_work(lab):
    blocks = re.findall(r"```\w+\n(.*?)```", (DOCS / "lab.md").read_text("utf-8"), re.S)
    strategy, hand, result = blocks
    Path("mine.py").write_text(strategy)
    Path("hands.jsonl").write_text(hand)
    assert lab("simulate", "--strategy", "mine.py", "--hands", 100, "--json").json["hands"] == 100
    assert lab("score", "hands.jsonl").out == result
