"""Builds small programs, and runs them on the firmware."""

from pathlib import Path
from textwrap import dedent

from bittable.kit.build import build_entry
from bittable.kit.settings import Settings
from tests.boardrig import Room
from tests.emulator.snippets import BANNER, printed

PROGRAMS = Path(__file__).parent / "programs"
DEFAULTS = Settings()


def link(folder, board=2, settings=DEFAULTS, **modules):
    """Each keyword is the source of a module of the package `app`, whose entry is `main`."""
    (folder / "app").mkdir(exist_ok=True)
    for name, source in modules.items():
        (folder / "app" / f"{name}.py").write_text(dedent(source).lstrip(), encoding="utf-8")
    return build_entry("app.main", settings, [folder], board)


def start(built):
    room = Room()
    return room, room.add_hex(built.hex_text, version=built.firmware.board)


def output(built, timeout_ms=10_000):
    """The lines printed before the program ends. It must not fail."""
    room, board = start(built)
    room.run_until(lambda: BANNER in board.serial or "Error" in board.serial, timeout_ms)
    assert "Traceback" not in board.serial, built.names.explain(board.serial)
    return printed(board.serial)
