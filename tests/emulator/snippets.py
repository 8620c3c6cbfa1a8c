"""Runs a few lines of MicroPython on an emulated board."""

from textwrap import dedent

import pytest

from tests.boardrig import Room
from tests.boardrig.firmware import build_hex

BOOT_MS = 550  # by then main.py is running, on either board
BANNER = "MicroPython v1."  # the REPL prints it once main.py has ended
DARK = "00000:00000:00000:00000:00000"

both_versions = pytest.mark.parametrize("version", [1, 2], ids=["v1", "v2"])


def program(source, version=2):
    return build_hex({"main.py": "from microbit import *\n" + dedent(source)}, version)


def flash(room, source, version=2):
    return room.add_hex(program(source, version), version=version)


def printed(serial):
    return serial.split(BANNER)[0].splitlines()


def finish(room, board):
    """Run until main.py ends; return the lines that it printed."""
    room.run_until(lambda: board.serial.endswith(">>> "))
    return printed(board.read().decode())


def output(source, version=2):
    room = Room()
    return finish(room, flash(room, source, version))
