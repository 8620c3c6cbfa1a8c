"""run.py, and what every command does the same way."""

import errno
import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from bittable import __version__
from bittable.cli.app import app
from bittable.messages import COMMAND_VARIABLE, as_typed
from tests.gateway.brokers import wait_until
from tests.web.servers import run

ROOT = Path(__file__).parents[1]
posix = pytest.mark.skipif(os.name == "nt", reason="the stand-in .venv is a shell script")


def clone(folder, python, installed):
    """A copy of run.py, whose .venv holds that shell command in place of Python."""
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / ".venv/bin/python").write_text(f"#!/bin/sh\n{python}\n")
    (folder / ".venv/bin/python").chmod(0o755)
    shutil.copy(ROOT / "run.py", folder)
    for place in (folder, folder / ".venv")[: 1 + installed]:
        (place / "requirements.txt").write_text("")
    return [sys.executable, "clone/run.py"]


@pytest.fixture
def run_py(tmp_path):
    command = clone(tmp_path / "clone", f'PYTHONPATH="{ROOT}" exec "{sys.executable}" "$@"', True)
    return lambda *arguments: subprocess.run(
        [*command, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )


@posix
def test_help_and_errors_name_commands_as_this_user_types_them(run_py, tmp_path):
    example = "python3 clone/run.py lab exact --stick-at best --lowest-bet 1 --highest-bet 20"
    assert f"  Example: {example}\n" in run_py("lab", "exact", "-h").stdout
    (tmp_path / "empty").touch()
    refusal = run_py("audit", "-", "--key", "empty").stderr
    assert "`python3 clone/run.py build --lock` makes one" in refusal


@posix
def test_a_pupils_file_does_not_stand_in_for_a_library(run_py, tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('homework')")
    done = run_py("--help")
    assert (done.returncode, done.stderr) == (0, "")


@posix
def test_ctrl_c_while_installing_is_quiet_and_keeps_the_users_own_environment(tmp_path):
    slow_pip = 'case "$*" in *install*) touch begun; exec sleep 5;; esac'
    command = clone(tmp_path / "clone", slow_pip, False)
    (own := tmp_path / "clone/.venv/own").touch()
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        start_new_session=True,
    ) as process:
        wait_until((tmp_path / "begun").exists)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=20)[1]
    assert said.splitlines()[1:] == ["Stopped. Run it again to finish installing."]
    assert own.exists()


def test_every_command_is_respelt_and_nothing_else(monkeypatch):
    monkeypatch.setenv(COMMAND_VARIABLE, r"py C:\club\run.py")
    for name in get_command(app).commands:
        assert as_typed(f"run bittable {name}") == rf"run py C:\club\run.py {name}"
    for text in ("upgrade bittable to read it", "/home/bittable lab/x", "bittable player's card"):
        assert as_typed(text) == text


def test_no_summary_is_cut_short_in_the_list_of_commands(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for arguments in (["--help"], ["lab", "--help"]):
        assert "..." not in run(tmp_path, *arguments).stdout.split("Commands:")[1]


def test_a_name_that_the_console_cannot_spell_is_escaped(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (tmp_path / "Łucja.py").write_text("def twist(hand): return False")
    done = run(tmp_path, "lab", "simulate", "--hands", 1, "--strategy", "Łucja.py")
    assert r"Player: \u0141ucja.py" in done.stdout


def test_the_version_is_printed(tmp_path):
    assert run(tmp_path, "--version").stdout == f"bittable {__version__}\n"


@pytest.mark.slow
@posix
@pytest.mark.parametrize(
    ("trouble", "cure"),
    [
        ({"http_proxy": "{nobody}"}, "The proxy did not let pip through"),
        ({}, "The first run needs the internet"),
        ({"PIP_NO_INDEX": "1"}, "has no build for this computer"),
    ],
)
def test_a_first_run_that_fails_shows_progress_and_the_true_cure(tmp_path, trouble, cure):
    command = clone(tmp_path / "clone", f'exec "{sys.executable}" "$@"', False)
    (tmp_path / "clone/requirements.txt").write_text(f"pytest=={pytest.__version__}\nnone-such==1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nobody = f"http://127.0.0.1:{closed.getsockname()[1]}"
        environment = {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": nobody, "PIP_RETRIES": "1"}
        environment |= {name: value.format(nobody=nobody) for name, value in trouble.items()}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
        )
    assert done.returncode == 1 and cure in done.stderr.splitlines()[-1]
    assert "Fetching 1 of 2: pytest" in done.stderr


@posix
def test_a_disk_with_no_links_is_named_as_the_cause(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")  # as FAT and exFAT answer

    make_environment = runpy.run_path(shutil.copy(ROOT / "run.py", tmp_path))["make_environment"]
    monkeypatch.setattr(Path, "symlink_to", refuse)
    with pytest.raises(SystemExit, match="no symbolic links.*own disk"):
        make_environment()
