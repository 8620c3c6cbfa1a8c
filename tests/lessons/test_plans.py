"""What holds for every lesson."""

import re

import pytest

from tests.lessons.sheets import FOLDER, LESSONS, source
from tests.web.conftest import browser as browser

SHEETS = sorted(path.name for path in FOLDER.glob("*.html"))


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_minutes_add_up_to_50(lesson):
    assert sum(map(int, re.findall(r"^\| (\d+) \|", source(f"{lesson}-plan.md"), re.M))) == 50


@pytest.mark.parametrize("lesson", [*LESSONS, "bot-blocks"])
def test_every_question_has_an_answer(lesson):
    asked, answered = (
        re.findall(r"<h2>.*</h2>|<ol.*>|<li>", source(f"{lesson}-{kind}.html"))
        for kind in ("worksheet", "answers")
    )
    assert asked == answered != []


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_prints_on_one_side(browser, name):
    with browser.new_page() as page:
        page.goto((FOLDER / name).as_uri())
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, paper
