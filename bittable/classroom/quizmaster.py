"""Takes the teacher's part at the laptop's dealer: asks each question of a file, and marks it.

Only numbers reach the dealer, so no text can reach the air.
"""

import re
from random import Random

from bittable.classroom.laptop_dealer import LaptopDealer
from bittable.classroom.marks import RoundFacts
from bittable.classroom.school_class import SchoolClass
from bittable.classroom.stored import BIG, QuizProgress, StoredQuiz
from bittable.sheets.quiz.question import Question, count_questions, shuffled
from dealer_node.games.quiz import QUIZ_GAME
from dealer_node.games.quiz.scene import FEWEST_ANSWERS, MOST_ANSWERS, QuizGame
from gateway.errors import UserError
from gateway.words import Json
from protocol import frames

LONGEST_NAME = 80


def title_of(file_name: str) -> str:
    """For the markbook."""
    return re.sub(r"(?<=.)\.(csv|tsv|txt|xlsx)$", "", file_name, flags=re.IGNORECASE)


class Quizmaster:
    def __init__(self, dealer: LaptopDealer | None, school_class: SchoolClass) -> None:
        self._take(school_class.stored(StoredQuiz))
        progress = school_class.stored(QuizProgress)
        self.done, self.game = min(progress.done, len(self.questions)), progress.game
        """As in QuizProgress."""
        self._dealer, self._class = dealer, school_class
        self._scene: QuizGame | None = None
        self._asking: tuple[tuple[int, int], int] | None = None  # boot and round; which question

    def _take(self, quiz: StoredQuiz) -> None:
        self.given, self.name = quiz, quiz.name
        self.questions = shuffled(quiz.questions, quiz.shuffle) if quiz.shuffle else quiz.questions
        """As they are asked."""
        self.summary = count_questions(quiz.questions)
        if quiz.shuffle:
            self.summary += ", with the answers shuffled"

    def load(self, name: str, questions: list[Question], shuffles: bool = False) -> None:
        """With none, the teacher asks aloud."""
        if not self._dealer:
            raise UserError("A dealer board runs this table, so ask the questions aloud.")
        if QUIZ_GAME not in self._dealer.games:
            raise UserError("This table does not offer the quiz.")
        if self._scene:
            raise UserError("End the quiz first.")
        seed = Random(self._dealer.slot.board.running_ms).randint(1, BIG) if shuffles else 0
        self._take(StoredQuiz(name[:LONGEST_NAME], questions, seed))
        self.done, self.game = 0, None
        with self._class.file.change():
            self._class.store(self.given)
            self._class.store(self.progress())

    def progress(self) -> QuizProgress:
        return QuizProgress(self.done, self.game)

    def complete(self, game: str, facts: RoundFacts, winners: list[int | None]) -> RoundFacts:
        """Adds what the air does not say of a round. `winners` are the picks that won."""
        if self._asking and self._asking[0] == (facts.session, facts.round):
            question = self.questions[self._asking[1]]
            return facts._replace(text=question.text, answers=question.answers)
        if game == QUIZ_GAME.name and not facts.right:  # its tally may not have been heard yet
            right = tuple({pick for pick in winners if pick})
            return facts._replace(answers=facts.answers or ("",) * MOST_ANSWERS, right=right)
        return facts

    def step(self) -> None:
        node = self._dealer and self._dealer.node
        scene, was_running = node and node.scene, self._scene
        quiz = self._scene = scene if isinstance(scene, QuizGame) else None
        if not quiz:
            self._asking = None
            if was_running and self.done == len(self.questions):  # its podium has been shown
                self.done, self.game = 0, None
        elif self.questions:
            table = quiz.table
            if table.phase in (frames.PHASE_PLAYING, frames.PHASE_DEALER):
                self._asking = (table.boot, table.round), self.done
                if table.phase == frames.PHASE_DEALER:
                    quiz.mark_several(self.questions[self.done].right)
                    self.done += 1
            quiz.queue_question(len(self._next[0].answers) if self._next else 0)
        if self._dealer:
            is_from_a_file = quiz and self.questions
            self._dealer.pace_for(sum(q.seconds for q in self._next) if is_from_a_file else None)

    @property
    def _next(self) -> list[Question]:
        """The one that is open or comes next, if there is one."""
        return self.questions[self.done : self.done + 1]

    def ask(self, answers: int) -> None:
        """Opens a question that the teacher has asked aloud."""
        if not (self._scene and self._may_ask() and FEWEST_ANSWERS <= answers <= MOST_ANSWERS):
            raise UserError("The dealer cannot do that now.")
        self._scene.ask_aloud(answers)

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
            "picture": question.picture,
        }

    def describe(self) -> Json:
        return {
            "name": self.name,
            "questions": len(self.questions),
            "summary": self.summary,
            "done": self.done,
            "running": self._scene is not None,
            "ask": list(range(FEWEST_ANSWERS, MOST_ANSWERS + 1)) if self._may_ask() else [],
            "mark": self._to_mark(),
        }

    def _aloud(self, *phases: int) -> QuizGame | None:
        quiz = self._scene
        if not quiz or self.questions or quiz.leaving or quiz.table.link.flags & frames.PAUSED:
            return None
        return quiz if quiz.table.phase in phases else None

    def _may_ask(self) -> bool:
        quiz = self._aloud(frames.PHASE_WAITING, frames.PHASE_RESULTS)
        return quiz is not None and not 0 < quiz.table.rounds_to_play <= quiz.table.rounds_played

    def _to_mark(self) -> int:
        """How many answers the closed question has, or 0."""
        quiz = self._aloud(frames.PHASE_DEALER)
        return quiz.options if quiz else 0
