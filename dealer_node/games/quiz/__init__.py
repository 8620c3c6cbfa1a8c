"""The quiz, as the list of games has it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.artwork import led_pictures
from dealer_node.game import Game, GameEntry

if TYPE_CHECKING:
    from dealer_node.table import Table
    from protocol.seat import Seat

QUIZ = 3
(QUIZ_ICON,) = led_pictures("""
    .##..
    #..#.
    #..#.
    .###.
    ....#
""")


def load_quiz(table: Table) -> Game:
    from dealer_node.games.quiz.scene import QuizGame

    return QuizGame(table)


def points_of(seat: Seat) -> int | None:
    """Nobody is given a place for having none right."""
    return seat.scores.get(QUIZ) or None


QUIZ_GAME = GameEntry(QUIZ, "quiz", "QUIZ", QUIZ_ICON, load_quiz, points_of, private=True)
