"""Picking an answer on a board with no keypad."""

from boardkit import signs
from protocol import frames
from tests.leds import number, spelled
from tests.table.scenario import Scenario


def test_the_leds_point_to_the_next_button_and_the_sent_answer_stays_lit():
    table = Scenario(2).start("quiz")
    table.room.run(700)
    table.press(table.dealer, "button_b")
    child = table.players[0]
    table.expect(child, signs.YOUR_GUESS_ICON)
    table.press(child, "button_b")
    assert child.leds() == spelled(signs.PRESS_A_ICON)
    table.press(child, "button_a", "button_a")
    table.expect(child, signs.DIGIT_PICTURES[2] | signs.DIM, signs.PRESS_B_ICON)
    table.press(child, "button_b")
    table.press(table.dealer, "button_b")  # a pause
    table.press(table.dealer, "button_b", "button_a")
    table.wait_for_phase(frames.PHASE_DEALER)
    for _ in range(6):
        assert [player.leds() for player in table.players] == [
            spelled(number(2)),
            spelled(signs.WAIT_ICON),
        ]
        table.room.run(400)
