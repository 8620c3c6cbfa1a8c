"""Which table a board starts at."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.settings import TABLE

if TYPE_CHECKING:
    from boardkit.hardware import Board, Node, OpenFile

TABLE_FILE = "table"  # one byte
LAST_TABLE = 16


def at_table(board: Board, open_file: OpenFile, make_node: Callable[[int], Node]) -> Node:
    """The node for the saved table, or, with A held, one that first lets a table be chosen."""
    try:
        with open_file(TABLE_FILE, "rb") as file:
            table = file.read(1)[0]
    except (OSError, IndexError):
        table = 0
    if not 0 < table <= LAST_TABLE:
        table = TABLE
    if board.button_a.is_pressed():
        from boardkit.table_choice import TableChoice

        return TableChoice(board, open_file, make_node, table)
    return make_node(table)
