"""Runs the manual's examples, and holds its numbers to what they print."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def test_the_figures_on_why_the_house_wins_come_from_their_commands(lab):
    page = (DOCS / "lab.md").read_text("utf-8")
    section = page.partition("### Why the house wins")[2].partition("\n## ")[0]
    runs = [lab(*line.split()) for line in re.findall(r"^    bittable lab (.*)", section, re.M)]
    assert {run.status for run in runs} == {0}
    figures = re.findall(r"[+-]\d+\.\d+", section)
    assert figures and set(figures) <= set("".join(run.out for run in runs).split())


def test_the_stacked_hand_gives_the_result_shown(lab):
    section = (DOCS / "formats.md").read_text("utf-8").partition("## The lab's JSON")[2]
    hand, result = re.findall(r"```json\n(.*?)```", section, re.S)
    Path("hands.jsonl").write_text(hand)
    assert lab("score", "hands.jsonl").out == result


@pytest.mark.slow
def test_the_bots_and_commands_on_the_programming_page_work(lab):
    page = (DOCS / "programming.md").read_text("utf-8")
    _, *bots = re.findall(r"```python\n(.*?)```", page, re.S)
    Path("class").mkdir()
    for name in ("ada.py", "class/ada.py", "class/ben.py"):
        Path(name).write_text("\n".join(bots))
    commands = re.findall(r"^    bittable lab (.*)", page, re.M)
    assert len(commands) == 4
    for command in commands:
        run = lab(*command.split())
        assert run.status == 0 and "ada" in run.out and "Did not finish" not in run.out
    guesser = lab("bulls", "--strategy", "ada.py", "--json").json
    assert f"for about {guesser['unsolved'] / guesser['secrets']:.0%} of secrets" in page
