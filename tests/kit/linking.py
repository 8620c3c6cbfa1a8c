"""Builds small programs, and runs them on the firmware."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from bittable.build.hex_files import PROJECT, build_entry
from bittable.build.settings import BuildSettings
from tests.boardrig import Room
from tests.emulator.snippets import BANNER, printed

PROGRAMS = Path(__file__).parent / "programs"
DEFAULTS = BuildSettings()


def write(folder, **modules):
    """Each keyword is the source of a module of the package `app`, whose entry is `main`."""
    (folder / "app").mkdir(exist_ok=True)
    for name, source in modules.items():
        (folder / "app" / f"{name}.py").write_text(dedent(source).lstrip(), encoding="utf-8")


def link(folder, board=2, settings=DEFAULTS, **modules):
    write(folder, **modules)
    return build_entry("app.main", settings, [folder], board)


def on_cpython(folder, entry):
    """The lines that it prints. It must not fail."""
    done = subprocess.run(
        [sys.executable, "-S", "-B", "-X", "utf8", "-m", entry],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(PROJECT)])},
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def start(built):
    room = Room()
    return room, room.add_hex(built.hex_text, version=built.firmware.board)


def output(built, timeout_ms=10_000):
    """The lines printed before the program ends. It must not fail."""
    room, board = start(built)
    room.run_until(lambda: BANNER in board.serial or "Error" in board.serial, timeout_ms)
    assert "Traceback" not in board.serial, built.names.explain(board.serial)
    return printed(board.serial)
