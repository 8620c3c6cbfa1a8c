"""Lesson 1's figures, from the simulator's radio and the boards' own link code."""

import re
from fractions import Fraction
from statistics import fmean

import pytest

from bittable.pages.play import hints
from tests.lessons.sheets import row, source, words
from tests.web.lesson import Lesson

GUESSES = 80
ANSWERS = "radio-answers.html"


@pytest.fixture(scope="module")
def sent():
    """For each guess at 50% loss, whether each of its frames was heard; and the turns in all."""
    lesson = Lesson(games=("bulls",), bots=0, host_seat=True)
    lesson.command("start")
    lesson.run(1000)
    table, page = lesson.session.table, lesson.boards()
    page.send("loss", percent=50)

    def turns():
        return hints.seat_state(table.host.board).play.turns

    guesses = []
    for done in range(GUESSES):
        before = lesson.pages.frame_list.counts["sent"]
        page.tap(*"1234D", board=1)
        lesson.until(lambda done=done: turns() > done)
        lesson.run(1000)
        rows = lesson.pages.frame_list.since(before)
        guesses.append([not each["lost"] for each in rows if each["kind"] == "GUESS"])
    return guesses, turns()


def test_the_coin_is_a_true_model_of_the_radio(sent):
    tries = [heard.index(True) + 1 for heard in sent[0]]
    assert f"the mean is {fmean(tries):.0f} tries" in words(ANSWERS)
    copies = row(ANSWERS, "Copies sent")
    assert copies == row("radio-worksheet.html", "Copies sent")
    for count, chance in zip(copies, row(ANSWERS, "Chance that all are lost"), strict=True):
        assert Fraction(chance) == Fraction(1, 2) ** int(count)
        seen = fmean(needed > int(count) for needed in tries)
        assert seen == pytest.approx(float(Fraction(chance)), abs=0.12)
    assert f"get through on only {Fraction(1, 2) ** 2} of tries" in words(ANSWERS)


def test_a_guess_is_sent_and_heard_several_times_and_costs_one_turn(sent):
    guesses, turns = sent
    said = words(ANSWERS)
    assert f"about {fmean(map(len, guesses)):.0f} are sent for each guess" in said
    assert f"about {fmean(map(sum, guesses)):.0f} of them are heard" in said
    assert f"costs exactly {turns / GUESSES:g} turn" in said


@pytest.mark.parametrize("name", ["radio-plan.md", "radio-worksheet.html", ANSWERS])
def test_it_has_no_betting(name):
    assert not re.search(r"blackjack|\bbet(s|ting)?\b|gambl|stake", source(name), re.I)
