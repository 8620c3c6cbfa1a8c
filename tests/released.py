"""The released code, taken from this clone's history, to run beside today's."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from bittable.build.linker.names import NameMap

COMMIT = "d902039"  # the last release
_CLONE = Path(__file__).parents[1]
_BUILD = """
import sys
from bittable.kit.build import build_hex
from bittable.kit.settings import Settings

role, version, key = sys.argv[1:]
print(build_hex(role, Settings(key=bytes.fromhex(key)), board=int(version)).hex_text, end="")
"""


@cache
def folder(commit=COMMIT):
    """The release's files. A shallow clone cannot have them, so this skips even in CI."""
    git = ["git", "-C", str(_CLONE)]
    ask = [*git, "rev-parse", "--verify", f"{commit}^{{commit}}"]
    found = shutil.which("git") and subprocess.run(ask, capture_output=True, text=True)
    if not found or found.returncode:
        pytest.skip(f"needs commit {commit}, which this clone lacks")
    kept = Path(tempfile.gettempdir(), f"bittable-release-{found.stdout.strip()}")
    if not (kept / "bittable" / "__main__.py").exists():
        # It appears whole or not at all, since another test process may want it at once.
        with tempfile.TemporaryDirectory() as scratch:
            archive, draft = Path(scratch, "release.zip"), Path(scratch, "release")
            subprocess.run([*git, "archive", "-o", archive, commit], check=True)
            shutil.unpack_archive(archive, draft)
            try:
                draft.rename(kept)
            except OSError:
                shutil.copytree(draft, kept, dirs_exist_ok=True)
    return kept


def environment():
    """For a Python that must import the release, from a working folder that holds no other."""
    return os.environ | {"PYTHONPATH": str(folder())}


def python(*arguments, stdin=b""):
    """Runs Python on the release's code, and returns what it printed."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, cwd=folder(), env=environment(), timeout=300
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@cache
def player():
    """Its `PlayerNode` for a simulated board, and its `signs`. Today's modules are put back."""
    packages = ("player_node", "protocol", "boardkit", "games")
    with patch.dict(sys.modules), patch.object(sys, "path", [str(folder()), *sys.path]):
        for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
            del sys.modules[name]
        node, signs = import_module("player_node.node"), import_module("boardkit.signs")
    assert Path(node.__file__).is_relative_to(folder())
    return SimpleNamespace(PlayerNode=node.PlayerNode, signs=signs)


@cache
def program(role, version=2, key=b""):
    """For `FirmwareRoom.flash(role, version=version, program=...)`."""
    return SimpleNamespace(
        hex_text=python("-c", _BUILD, role, version, key.hex()), names=NameMap([])
    )
