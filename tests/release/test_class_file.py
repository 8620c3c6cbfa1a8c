"""A class file of version 1 opens whole. It has two quizzes, a correction and each other game."""

from pathlib import Path

from bittable.classroom.class_file import ClassFile
from tests.web.lesson import Lesson

SAMPLE = Path(__file__).with_name("class-1.bittable")


def test_its_marks_results_scores_and_quiz_are_as_they_were():
    lesson = Lesson(ClassFile.from_bytes(SAMPLE.read_bytes()))
    for what in ("marks", "results"):
        expected = SAMPLE.with_name(f"class-1-{what}.csv").read_text("utf-8")
        assert lesson.download(what).splitlines() == expected.splitlines()
    assert {seat["name"]: seat["score"] for seat in lesson.seats if seat["name"]} == {
        "Vole": 1,
        "Zoë": 0,
        "Otter": 2,
    }
    assert lesson.console["console"]["quiz"]["questions"] == 3
