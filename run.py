#!/usr/bin/env python3
"""Runs bittable from a clone, with nothing installed but Python 3.11 or later.

    python3 run.py play         any bittable command, with its arguments
    python3 run.py test         the quick tests, or those that pytest's arguments name
    python3 run.py test --slow  the rest

The first run makes a private environment in .venv, from the pinned versions beside this file.
"""

import errno
import importlib.util
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# -P keeps the current folder, where a pupil may have a random.py, off the import path.
RUN_MODULE = [str(PYTHON), "-P", "-m"]
PIP = [*RUN_MODULE, "pip"]
OLDEST_PYTHON = (3, 11)
PIP_LINES_SHOWN = 6
PROXY_CURE = (
    "The proxy did not let pip through. Set HTTPS_PROXY to its address, with your user name and "
    "password if it needs them: http://name:password@proxy:8080"
)
NETWORK_CURE = (
    "The first run needs the internet. If your browser works, this network needs a proxy: set "
    "HTTPS_PROXY to its address, or run this once on another network."
)
# What pip says, and what to do about it. The first that matches is the cause.
PIP_FAILURES = (
    ("No space left|not enough space", "The disk is full: they need about 200 MB."),
    ("ProxyError|Proxy Authentication", PROXY_CURE),
    (
        "CERTIFICATE_VERIFY_FAILED",
        "This network inspects secure traffic, as many schools' do. Ask its manager for the "
        "certificate, and set PIP_CERT to that file.",
    ),
    ("Retrying|HTTP error 403", NETWORK_CURE),
    (
        "No matching distribution|subprocess-exited-with-error",
        "One of them has no build for this computer and this Python. Use a 64-bit Python from "
        "3.11 to 3.15, and delete .venv.",
    ),
)


def make_environment() -> None:
    """One that works is kept, since it may be the user's own."""
    if PYTHON.exists():
        has_pip = [*PIP, "--version"]
        if subprocess.run(has_pip, capture_output=True).returncode == 0:
            return
    if not os.access(ROOT, os.W_OK):
        sys.exit(f"Cannot write to {ROOT}. Copy it to a folder of your own, and run it there.")
    if os.name != "nt" and not can_make_links():
        sys.exit(
            f"{ROOT} is on a disk that has no symbolic links, as a USB stick or a shared folder "
            "often is. Copy it to this computer's own disk, and run it there."
        )
    afresh = [] if PYTHON.exists() else ["--clear"]  # the Python that it was made from has gone
    if subprocess.call([sys.executable, "-P", "-m", "venv", *afresh, str(ENVIRONMENT)]):
        cure = "On Debian or Ubuntu: sudo apt install python3-venv"
        has_venv = importlib.util.find_spec("ensurepip")
        sys.exit(f"Could not make .venv. {'The reason is above.' if has_venv else cure}")


def can_make_links() -> bool:
    link = ROOT / f".link-{os.getpid()}"
    try:
        link.symlink_to("run.py")
    except OSError as error:
        return error.errno == errno.ENOSPC  # which venv will report
    link.unlink()
    return True


def install(requirements: str) -> None:
    """Unless these very pins are installed already."""
    pins = (ROOT / requirements).read_bytes()
    installed = ENVIRONMENT / requirements
    if PYTHON.exists() and installed.exists() and installed.read_bytes() == pins:
        return
    print(f"Installing {requirements} into .venv. It takes a minute or so, once.", file=sys.stderr)
    make_environment()
    command = [*PIP, "install", "--disable-pip-version-check", "-r", str(ROOT / requirements)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as pip:
        said = show_progress(pip.stdout or (), pins.count(b"=="))
    if pip.returncode:
        cure = cure_for("".join(said))
        sys.exit(f"{''.join(said[-PIP_LINES_SHOWN:])}\nCould not install the libraries. {cure}")
    installed.write_bytes(pins)


def cure_for(said: str) -> str:
    from urllib.request import getproxies  # slow to import, and seldom needed

    cures = (cure for sign, cure in PIP_FAILURES if re.search(sign, said))
    cure = next(cures, "The reason is above.")
    # Some versions of pip do not say that it was the proxy which they could not reach.
    has_proxy = getproxies().keys() & {"http", "https", "all"}
    return PROXY_CURE if cure == NETWORK_CURE and has_proxy else cure


def show_progress(lines: "Iterable[str]", total: int) -> "list[str]":
    """Of pip, whose output it returns."""
    said, done = [], 0
    for line in lines:
        said.append(line)
        pin = re.match(r"(?:Collecting|Requirement already satisfied:) ([\w.-]+)==", line)
        if pin and done < total:
            done += 1
            news = f"Fetching {done} of {total}: {pin[1]}"
        elif line.startswith("Installing collected"):
            news = "Unpacking them"
        elif "Retrying" in line:
            news = "No answer from the package index. Trying again"
        else:
            continue
        if sys.stderr.isatty():
            print(f"\r{news:60}", end="", file=sys.stderr, flush=True)
        else:
            print(news, file=sys.stderr, flush=True)
    if sys.stderr.isatty():
        print(f"\r{'':60}\r", end="", file=sys.stderr, flush=True)
    return said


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
        # A slow test spends much of its time waiting, as for a browser.
        workers = str((os.cpu_count() or 1) + 1) if "--slow" in arguments else "auto"
        command = [*RUN_MODULE, "pytest", "-n", workers, "--dist", "worksteal", *arguments[1:]]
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
