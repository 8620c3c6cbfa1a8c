"""Which node a board starts with."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.saved_table import load_table

if TYPE_CHECKING:
    from boardkit.hardware import Board, Node, OpenFile


def at_table(board: Board, open_file: OpenFile, make_node: Callable[[int], Node]) -> Node:
    """The node for the saved table, or, with A held, one that first lets a table be chosen."""
    table = load_table(open_file)
    if board.button_a.is_pressed():
        from boardkit.table_choice import TableChoice

        return TableChoice(board, open_file, make_node, table)
    return make_node(table)
