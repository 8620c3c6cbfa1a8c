"""Takes the teacher's part at the laptop's dealer: asks each question of a file, and marks it.

Only the number of answers and the right one reach the dealer, so no text can reach the air.
"""

from typing import Any

from bittable.quiz.questions import MOST_QUESTIONS, Question, count_questions
from bittable.quiz.sheet import Column, Sheet
from dealer_node.games.quiz.scene import FEWEST_ANSWERS, MOST_ANSWERS, QuizGame
from dealer_node.scene import Scene
from gateway.errors import UserError
from gateway.words import Json
from protocol import frames

VERSION = 1  # of its part of a saved table
LONGEST_NAME = 80


class Quizmaster:
    def __init__(self, saved: Json | None = None) -> None:
        """Raises ValueError, TypeError or LookupError if `saved` is damaged."""
        self.name = ""
        self.questions: list[Question] = []
        self.done = 0
        """How many of them have been marked."""
        self.sheet = Sheet({}, {})
        self._scene: QuizGame | None = None
        self._asking: tuple[tuple[int, int], int] | None = None  # boot and round; which question
        if saved:
            self._resume(saved)

    def load(self, name: str, questions: list[Question]) -> None:
        """With none, the teacher asks aloud."""
        if self._scene:
            raise UserError("End the quiz first.")
        self.name, self.questions, self.done = name[:LONGEST_NAME], questions, 0

    def start_afresh(self) -> None:
        self.sheet, self.done = Sheet({}, {}), 0

    def step(self, scene: Scene | None) -> None:
        quiz = self._scene = scene if isinstance(scene, QuizGame) else None
        if not quiz:
            self._asking = None
            self.done %= len(self.questions) or 1
        elif self.questions:
            table = quiz.table
            quiz.waits_for_teacher = False
            if table.phase in (frames.PHASE_PLAYING, frames.PHASE_DEALER):
                question = self.questions[self.done]
                self._asking = (table.boot, table.round), self.done
                self.sheet.column(table.boot, table.round).question = question
                if table.phase == frames.PHASE_DEALER:
                    quiz.mark(question.right)
                    self.done += 1
            left = self.questions[self.done :]
            quiz.next_options = len(left[0].answers) if left else 0

    def ask(self, answers: int) -> None:
        """Opens a question that the teacher has asked aloud."""
        if not (self._scene and self._may_ask() and FEWEST_ANSWERS <= answers <= MOST_ANSWERS):
            raise UserError("The dealer cannot do that now.")
        self._scene.next_options = answers
        self._scene.ask()

    def mark(self, right: int) -> None:
        if not (self._scene and self._to_mark() and 0 <= right <= self._to_mark()):
            raise UserError("The dealer cannot do that now.")
        self._scene.mark(right)

    def question_in(self, state: Json) -> Json | None:
        """For the pages, of the round that a `state` payload shows. It has no right answer."""
        if not self._asking or self._asking[0] != (state["session"], state["round"]):
            return None
        number = self._asking[1]
        question = self.questions[number]
        return {
            "number": number + 1,
            "of": len(self.questions),
            "text": question.text,
            "answers": list(question.answers),
        }

    def describe(self) -> Json:
        return {
            "name": self.name,
            "questions": len(self.questions),
            "summary": count_questions(self.questions),
            "done": self.done,
            "running": self._scene is not None,
            "ask": list(range(FEWEST_ANSWERS, MOST_ANSWERS + 1)) if self._may_ask() else [],
            "mark": self._to_mark(),
            "answered": len(self.sheet.answered()),
        }

    def saved(self) -> Json | None:
        if not self.questions and not self.sheet.columns:
            return None
        return {
            "version": VERSION,
            "name": self.name,
            "questions": [_question_data(question) for question in self.questions],
            "done": self.done,
            "columns": {
                key: {
                    "question": each.question and _question_data(each.question),
                    "right": each.right,
                    "picks": dict(each.picks),
                }
                for key, each in self.sheet.columns.items()
            },
            "seats": dict(self.sheet.seats),
        }

    def _aloud(self, *phases: int) -> QuizGame | None:
        quiz = self._scene
        running = quiz and not quiz.leaving and not quiz.table.link.flags & frames.PAUSED
        return (
            quiz if quiz and running and not self.questions and quiz.table.phase in phases else None
        )

    def _may_ask(self) -> bool:
        quiz = self._aloud(frames.PHASE_WAITING, frames.PHASE_RESULTS)
        return quiz is not None and not 0 < quiz.table.rounds_to_play <= quiz.table.rounds_played

    def _to_mark(self) -> int:
        """How many answers the closed question has, or 0."""
        quiz = self._aloud(frames.PHASE_DEALER)
        return quiz.options if quiz else 0

    def _resume(self, saved: Json) -> None:
        if saved["version"] != VERSION or len(saved["questions"]) > MOST_QUESTIONS:
            raise ValueError
        self.load(str(saved["name"]), [_question(data) for data in saved["questions"]])
        self.done = int(saved["done"]) % (len(self.questions) or 1)
        self.sheet.seats = {child: int(seat) for child, seat in saved["seats"].items()}
        for key, data in saved["columns"].items():
            picks = {child: int(pick) for child, pick in data["picks"].items()}
            question = _question(data["question"]) if data["question"] else None
            self.sheet.columns[key] = Column(question, int(data["right"]), picks)


def _question_data(question: Question) -> Json:
    return {"text": question.text, "answers": list(question.answers), "right": question.right}


def _question(data: Any) -> Question:
    return Question(str(data["text"]), tuple(map(str, data["answers"])), int(data["right"]))
