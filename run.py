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
OLDEST_PYTHON = (3, 11)


def install(requirements: str) -> None:
    """Unless these very pins are installed already."""
    pins = (ROOT / requirements).read_bytes()
    installed = ENVIRONMENT / requirements
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == pins:
        return
    print(f"Installing {requirements} into .venv. This happens once.", file=sys.stderr)
    make = [sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)]
    if not (PYTHON.exists() and any(ENVIRONMENT.glob("*.txt"))) and subprocess.call(make):
        sys.exit("Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(ROOT / requirements)], stdout=sys.stderr):
        sys.exit("Could not install the libraries. The first run needs the internet.")
    installed.write_bytes(pins)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"bittable needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install("requirements.txt")
    command = [str(PYTHON), "-m", "bittable", *arguments]
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]]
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
    sys.exit(main(sys.argv[1:]))
