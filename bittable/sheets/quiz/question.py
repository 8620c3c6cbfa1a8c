"""A question that can be asked, and the order of its answers."""

import re
from dataclasses import dataclass, replace
from random import Random

from dealer_node.games.quiz.scene import FEWEST_ANSWERS, MOST_ANSWERS
from gateway.words import counted

MOST_QUESTIONS = 5000
LONGEST_QUESTION = 1000
LONGEST_ANSWER = 300
MOST_LINES = 24
SECONDS = range(5, 601)
LONGEST_PICTURE = 400_000  # characters of its URL
MOST_PICTURE_MEGABYTES = 8
TRUE_OR_FALSE = (("True", "False"), ("Yes", "No"))

PICTURE = re.compile(r"data:image/(png|jpeg|webp|gif);base64,[A-Za-z0-9+/]+=*")
_NAMES_OTHERS = re.compile(r"(?i:\b(above|both|neither|(all|none) of))\b|\b[A-D] (and|or) [A-D]\b")


@dataclass(frozen=True)
class Question:
    """It raises ValueError, in words for the teacher."""

    text: str
    answers: tuple[str, ...]
    right: tuple[int, ...]
    """Counted from 1. Any one of them scores; with none, it is a vote."""
    seconds: int = 0
    """0 for the table's usual time."""
    picture: str = ""
    """A `data:` URL, so that showing it fetches nothing."""

    def __post_init__(self) -> None:
        if not self.text:
            raise ValueError("the question is missing")
        if len(self.text) > LONGEST_QUESTION:
            raise ValueError(f"a question has at most {LONGEST_QUESTION:,} characters")
        if not FEWEST_ANSWERS <= len(self.answers) <= MOST_ANSWERS:
            needed = f"{FEWEST_ANSWERS} to {MOST_ANSWERS}"
            raise ValueError(f"a question needs {needed} answers, and this has {len(self.answers)}")
        for number, answer in enumerate(self.answers, 1):
            if not answer:
                raise ValueError(f"answer {number} is empty")
            if len(answer) > LONGEST_ANSWER:
                raise ValueError(f"answer {number} has over {LONGEST_ANSWER} characters")
            if self.answers.count(answer) > 1:
                raise ValueError(f'two answers are "{answer}"')
        if "\n".join((self.text, *self.answers)).count("\n") >= MOST_LINES:
            raise ValueError(f"a question and its answers have at most {MOST_LINES} lines")
        if list(self.right) != sorted({*self.right} & {*range(1, len(self.answers) + 1)}):
            raise ValueError("the right answer is none of the answers")
        if self.seconds and self.seconds not in SECONDS:
            raise ValueError(f"its time must be from {SECONDS[0]} to {SECONDS[-1]} seconds")
        picture = self.picture
        if picture and (len(picture) > LONGEST_PICTURE or not PICTURE.fullmatch(picture)):
            raise ValueError("its picture is damaged or too big")

    @property
    def may_be_shuffled(self) -> bool:
        """Not if its answers have an order of their own, or one such as "All of the above"."""
        is_ordered = tuple(each.capitalize() for each in self.answers) in TRUE_OR_FALSE
        return (
            bool(self.right) and not is_ordered and not any(map(_NAMES_OTHERS.search, self.answers))
        )


def check_quiz(questions: list[Question]) -> None:
    if len(questions) > MOST_QUESTIONS:
        raise ValueError(f"it has over {MOST_QUESTIONS:,} questions")
    if sum(len(each.picture) for each in questions) > MOST_PICTURE_MEGABYTES << 20:
        raise ValueError(f"its pictures come to over {MOST_PICTURE_MEGABYTES} MB")


def is_right_always_first(questions: list[Question]) -> bool:
    marked = [each for each in questions if each.may_be_shuffled]
    return len(marked) > 1 and all(each.right[0] == 1 for each in marked)


def shuffled(questions: list[Question], seed: int) -> list[Question]:
    """Their answers, so that the right one is not always first. A seed gives one order."""
    random = Random(seed)

    def mixed(question: Question) -> Question:
        order = random.sample(range(1, len(question.answers) + 1), len(question.answers))
        answers = tuple(question.answers[at - 1] for at in order)
        right = tuple(at for at, was in enumerate(order, 1) if was in question.right)
        return replace(question, answers=answers, right=right)

    for _ in range(50):  # every answer may be right, and then no order will do
        asked = [mixed(each) if each.may_be_shuffled else each for each in questions]
        if not is_right_always_first(asked):
            break
    return asked


def count_questions(questions: list[Question]) -> str:
    """With the votes, so that a teacher sees at once if marks have gone missing."""
    votes = sum(not question.right for question in questions)
    which = {0: "none is a vote", 1: "1 is a vote"}.get(votes, f"{votes} are votes")
    return f"{counted(len(questions), 'question')}, of which {which}"
