"""The time that the main loop hands to a node."""

from itertools import islice
from types import SimpleNamespace

import pytest

from boardkit.runner import TICKS_MASK, steps


@pytest.mark.parametrize(
    ("readings", "times"),
    [
        ([500, 503, 9503], [0, 3, 9003]),
        ([TICKS_MASK - 1, 1, 5], [0, 3, 7]),
        ([16_211, 16_217, 16_152, 16_158], [0, 6, 6, 12]),
    ],
    ids=["steady", "wraps", "steps-back-as-a-v1-does"],
)
def test_time_starts_at_zero_and_never_leaps(readings, times):
    board = SimpleNamespace(running_time=iter(readings).__next__)
    node = SimpleNamespace(step=lambda now: now)
    assert list(islice(steps(board, lambda: node), len(times))) == times
