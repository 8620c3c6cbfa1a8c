#!/usr/bin/env python3
"""Runs bittable from a clone, with nothing installed but Python 3.11 or later.

    python3 run.py play        any bittable command, with its arguments
    python3 run.py test        the tests, with any arguments for pytest

The first run makes a private environment in .venv, from the pinned versions beside this file.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# -P keeps the current folder, where a pupil may have a random.py, off the import path.
RUN_MODULE = [str(PYTHON), "-P", "-m"]
PIP = [*RUN_MODULE, "pip"]
OLDEST_PYTHON = (3, 11)


def make_environment() -> None:
    """One that works is kept, since it may be the user's own."""
    if PYTHON.exists():
        has_pip = [*PIP, "--version"]
        if subprocess.run(has_pip, capture_output=True).returncode == 0:
            return
    if not os.access(ROOT, os.W_OK):
        sys.exit(f"Cannot write to {ROOT}. Copy it to a folder of your own, and run it there.")
    afresh = [] if PYTHON.exists() else ["--clear"]  # the Python that it was made from has gone
    if subprocess.call([sys.executable, "-P", "-m", "venv", *afresh, str(ENVIRONMENT)]):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")


def install(requirements: str) -> None:
    """Unless these very pins are installed already."""
    pins = (ROOT / requirements).read_bytes()
    installed = ENVIRONMENT / requirements
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == pins:
        return
    print(f"Installing {requirements} into .venv. It takes a minute or so, once.", file=sys.stderr)
    make_environment()
    quietly = ["--quiet", "--disable-pip-version-check"]
    if subprocess.call([*PIP, "install", *quietly, "-r", ROOT / requirements], stdout=sys.stderr):
        sys.exit("Could not install the libraries. The first run needs the internet.")
    installed.write_bytes(pins)


def as_typed() -> str:
    """How the user starts this file, for the commands that messages suggest."""
    script = f'"{sys.argv[0]}"' if " " in sys.argv[0] else sys.argv[0]
    return f"{'py' if os.name == 'nt' else 'python3'} {script}"


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"bittable needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        os.chdir(ROOT)
        command = [*RUN_MODULE, "pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]]
    else:
        command = [*RUN_MODULE, "bittable", *arguments]
        os.environ["BITTABLE_COMMAND"] = as_typed()
    os.environ["PYTHONPATH"] = str(ROOT)
    if os.name != "nt":
        os.execv(command[0], command)  # so that signals go straight to the command
    with subprocess.Popen(command) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # the command has the Ctrl-C too, and is tidying up


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run it again to finish installing.")
