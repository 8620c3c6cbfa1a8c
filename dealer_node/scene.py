"""A scene is what the dealer is doing: the lobby, a game, the podium. One is loaded at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardkit.signs import WAIT_ICON

if TYPE_CHECKING:
    from dealer_node.display.canvas import Canvas
    from dealer_node.table import Table
    from protocol.seat import Seat

TO_LOBBY = 1
TO_PODIUM = 2
TO_GAME = 3  # the one in `table.game`
TO_SOLO = 4  # the same, on the dealer's own buttons
TO_WIRING_CHECK = 5

ARRIVALS_MS = 5000  # those turned away keep asking more often than this


class Scene:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.leaving = 0  # set to one of the TO_ values to leave

    def step(self) -> None:
        """Called often, except in a pause."""

    def press(self, button: int, down_at: int) -> None:
        """The dealer's own buttons."""

    def move(self, seat: Seat, frame: bytes) -> None:
        """A player's answer to its open prompt. The scene must ask the seat anew."""

    def draw(self, canvas: Canvas, page: int) -> None:
        """One eighth of the screen."""

    def led_pictures(self) -> list[int]:
        return [WAIT_ICON]


def page_of(rows: Sequence[int], size: int, beat: int) -> Sequence[int]:
    """The part of a long list to show at this beat."""
    first = beat % ((len(rows) + size - 1) // size or 1) * size
    return rows[first : first + size]
