"""Lesson 3's programs and figures. tests/app/test_lessons.py runs the answer on the firmware."""

import ast

import pytest

from games.blackjack import total
from games.cards import PACK, card_name
from tests.emulator.tables import FirmwareRoom
from tests.emulator.test_my_player import example, paste
from tests.lessons.sheets import program, row, words
from tests.lessons.test_chance import STICK, chance_of_winning, odds_against

SHEET, ANSWERS = "bot-worksheet.html", "bot-answers.html"
CARDS = {card_name(card): card for card in range(PACK)}


def should_twist(hand):
    """As the answer's own function decides."""
    (function,) = (n for n in ast.parse(program(ANSWERS)).body if isinstance(n, ast.FunctionDef))
    names = {}
    exec(ast.unparse(function), names)
    return names["should_twist"](total(hand), [card_name(card) for card in hand])


def test_the_worksheet_shows_main_as_it_is():
    assert program(SHEET) == example("main.py")
    assert "table.total() < 16" in program(SHEET) and f"sticks at {STICK} or more" in words(SHEET)


def test_the_wins_of_each_number():
    wins = {
        int(cell): chance_of_winning(lambda hand, cell=cell: total(hand) < int(cell))
        for cell in row(ANSWERS, "Twist below")
    }
    assert row(ANSWERS, "Wins in 1,000 hands") == [f"{1000 * win:.0f}" for win in wins.values()]
    assert f"{max(wins, key=wins.get)} is the best number" in words(ANSWERS)
    for limit in (14, 16, 20):
        assert f"below {limit} wins {1000 * wins[limit]:.0f}" in words("bot-plan.md")


def test_the_answers_function_gives_its_table_and_its_wins():
    assert row(SHEET, "Cards") == row(ANSWERS, "Cards")
    hands = [bytes(CARDS[name] for name in cell.split()) for cell in row(ANSWERS, "Cards")]
    assert row(ANSWERS, "Total") == [str(total(hand)) for hand in hands]
    assert row(ANSWERS, "True or False?") == [str(should_twist(hand)) for hand in hands]
    assert f"a king makes only {total(hands[0] + bytes((CARDS['KH'],)))}" in words(ANSWERS)
    own, best = map(chance_of_winning, (should_twist, odds_against(STICK).should_twist))
    said = (
        f"It wins {1000 * own:.0f} hands in 1,000. The best possible play wins {1000 * best:.0f},"
    )
    assert said in words(ANSWERS) and best < 0.5


def test_the_blocks_answers_give_each_hands_total_and_move():
    answers = "bot-blocks-answers.html"
    assert row(answers, "Cards") == row("bot-blocks-worksheet.html", "Cards")
    hands = [
        bytes(CARDS[f"{face}H"] for face in cell.split(", ")) for cell in row(answers, "Cards")
    ]
    assert row(answers, "Total") == [str(total(hand)) for hand in hands]
    moves = ["twist" if total(hand) < 14 else "stick" for hand in hands]
    assert row(answers, "Twist or stick?") == moves


@pytest.mark.parametrize(("lines", "fits"), [(30, True), (60, False)])
def test_a_v1_has_room_for_about_30_lines(lines, fits):
    assert all("room for about 30 lines" in words(name) for name in (SHEET, "bot-plan.md"))
    main = program(ANSWERS)
    for number in range((lines - len([line for line in main.splitlines() if line])) // 2):
        rule = f"    if total == {22 + number}:\n        return False\n"
        main = main.replace("    has_ace =", rule + "    has_ace =")
    room = FirmwareRoom(seed=1)
    board = paste(room, main, version=1)
    room.run(8000)
    assert ("MemoryError" not in board.serial, "No dealer" in board.serial) == (fits, fits)
