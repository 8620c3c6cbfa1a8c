"""A board's main loop, and its restart after an error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from boardkit.settings import V1

if TYPE_CHECKING:
    from boardkit.hardware import Board, Firmware, Node

REST_MS = 2  # after a step that left nothing to do
V2_REST_MS = 1  # which finds a key half a millisecond sooner
TICKS_MASK = (1 << 30) - 1  # the board's clock wraps after 12 days


def steps(board: Board, make_node: Callable[[], Node]) -> Iterator[object]:
    """Step the node once for each item, with a time that starts at 0 and never wraps."""
    node = make_node()
    now = 0
    ticks = board.running_time()
    while True:
        yield node.step(now)
        before, ticks = ticks, board.running_time()
        elapsed = ticks - before & TICKS_MASK
        if elapsed < TICKS_MASK // 2:  # a V1's clock sometimes steps back 65 ms, which is no wrap
            now += elapsed


def run(
    board: Firmware,
    make_node: Callable[[], Node],
    after_step: Callable[[object], None] | None = None,
) -> None:
    """`after_step` is told whether the step was busy, and takes the place of the rest."""
    try:
        for busy in steps(board, make_node):
            if after_step:
                after_step(busy)
            elif not busy:
                board.sleep(REST_MS if V1 else V2_REST_MS)
    except BaseException as error:  # Ctrl-C too: the REPL would obey whatever came next by USB
        sys.print_exception(error)  # type: ignore[attr-defined]
        board.display.scroll("E1" if isinstance(error, MemoryError) else "E2")
    finally:
        board.reset()
