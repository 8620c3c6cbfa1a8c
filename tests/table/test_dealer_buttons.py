"""The dealer's buttons, which the firmware changes by interrupt, between any two reads."""

from types import SimpleNamespace

import pytest

from bittable.simulator.microbit import Switch
from boardkit.buttons import BUTTON_A, BUTTON_B
from dealer_node.buttons import DealerButtons


def gestures_of_one_tap(name, after_reads, for_reads):
    switches, reads = {"button_a": Switch(), "button_b": Switch()}, 0

    def counted(read):
        def read_once():
            nonlocal reads
            switches[name].set(after_reads <= reads < after_reads + for_reads)
            reads += 1
            return read()

        return read_once

    board = {
        key: SimpleNamespace(is_pressed=counted(it.is_pressed), get_presses=counted(it.get_presses))
        for key, it in switches.items()
    }
    buttons = DealerButtons(SimpleNamespace(**board))
    return [gesture for now in range(0, 500, 5) if (gesture := buttons.press(now))]


@pytest.mark.parametrize(("name", "button"), [("button_a", BUTTON_A), ("button_b", BUTTON_B)])
@pytest.mark.parametrize("for_reads", [1, 2, 3, 60])
def test_a_tap_counts_once_whenever_it_begins(name, button, for_reads):
    for after_reads in range(60, 70):
        assert gestures_of_one_tap(name, after_reads, for_reads) == [button], after_reads
