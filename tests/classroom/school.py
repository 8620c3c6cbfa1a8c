"""Four children, a box of four boards, and a quiz of three questions."""

from bittable.classroom.board_slot import board_id
from tests.web.lesson import Lesson
from tests.web.test_roll_call import press

LIST = "Forename,Surname,UPN\nOtter,Avon,A1\nHeron,Brook,A2\nWren,Cliff,A3\nVole,Dale,A4"
CHILDREN = "Otter", "Heron", "Wren", "Vole"
QUIZ = "First?,Red,Green,1\nSecond?,Red,Green,1\nThird?,Red,Green,1\n"
PICKS = {"Otter": "111", "Heron": "112", "Wren": "122", "Vole": "222"}


def board_from_the_box(lesson, number):
    board = lesson.session.room.add_player()
    board.unique_id = board_id(f"box {number}")
    lesson.until(lambda: board.node and board.node.link.state)
    lesson.run(300)
    return board


def hand_out(lesson, numbers):
    """By child, their board. `numbers` are the boards in the list's order; None is an absence."""
    boards = {n: board_from_the_box(lesson, n) for n in sorted(set(numbers) - {None})}
    lesson.command("roll_call", open=True)
    if not lesson.console["roll_call"]["pupils"]:
        lesson.send_file("names", "7.csv", LIST, keep_ids=True)
    for number in numbers:
        if number is None:
            lesson.command("roll_call", absent=True)
        else:
            press(lesson, boards[number])
    lesson.command("roll_call", open=False)
    return {name: boards[n] for name, n in zip(CHILDREN, numbers, strict=True) if n is not None}


def answer(lesson, boards, question):
    lesson.until(lambda: lesson.state["phase"] == "playing")
    lesson.run(800)
    for name, board in boards.items():
        board.tap(PICKS[name][question])
    lesson.until(lambda: lesson.state["phase"] != "playing")
    lesson.run(500)


def finish(lesson):
    lesson.until(lambda: lesson.state["phase"] == "podium")
    lesson.run(1500)


def take_quiz(lesson, boards):
    lesson.send_file("questions", "Colours.csv", QUIZ)
    lesson.command("start")
    for question in range(3):
        answer(lesson, boards, question)
    finish(lesson)
    return lesson


def first_week():
    lesson = Lesson()
    return take_quiz(lesson, hand_out(lesson, [0, 1, 2, 3]))


def scores(lesson):
    """By name. The console, the air and the podium must agree."""
    lesson.run(3500)
    shown = {seat["seat"]: seat for seat in lesson.seats if seat["name"]}
    for seat in lesson.state["seats"]:
        if own := shown.get(seat["seat"]):
            assert seat["scores"].get("quiz", 0) == (own["score"] or 0), own
            ahead = sum((other["score"] or 0) > (own["score"] or 0) for other in lesson.seats)
            if lesson.state["phase"] == "podium" and own["score"]:
                assert seat["place"] == ahead + 1, own
    return {seat["name"]: seat["score"] for seat in shown.values()}


def marks(lesson):
    """By name, from the download."""
    headings, *rows = lesson.sheet("marks")
    return {row[0]: row[3 if "School id" in headings else 2 :] for row in rows}
