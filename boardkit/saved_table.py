"""The table number that a board keeps in its own flash."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boardkit.settings import TABLE
from protocol.frames import TABLES

if TYPE_CHECKING:
    from boardkit.hardware import OpenFile

TABLE_FILE = "table"  # one byte


def load_table(open_file: OpenFile) -> int:
    """The one that was saved, or else the one that was built in."""
    try:
        with open_file(TABLE_FILE, "rb") as file:
            table: int = file.read(1)[0]
    except (OSError, IndexError):
        table = 0
    return table if 0 < table <= TABLES else TABLE


def save_table(open_file: OpenFile, table: int) -> bool:
    """False if the file system is full."""
    try:
        with open_file(TABLE_FILE, "wb") as file:
            file.write(bytes((table,)))
    except OSError:
        return False
    return True
