"""The manual's commands and examples work, its links lead somewhere, and help is helpful."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from bittable.cli.app import app
from protocol.frames import TWIST
from tests import needs
from tests.gateway.brokers import wait_until
from tests.gateway.cable import StandInBridge
from tests.kit.interface_chip import InterfaceChip
from tests.web.servers import BITTABLE, Server, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SHOWN = [
    shlex.split(line, comments=True)
    for line in re.findall(r"^python3 run\.py (.*)", PAGES[0].read_text(encoding="utf-8"), re.M)
]
GIVES = {
    "build": "bittable-kit.zip",
    "card": "Log: 0 rows",
    "replay": "Round 1",
    "audit": "no mismatch",
    "lab": "-0.138024",
}


def shown(*names):
    commands = [arguments for arguments in SHOWN if arguments[0] in names]
    return pytest.mark.parametrize("arguments", commands, ids=" ".join)


def test_every_command_in_the_readme_is_run_here():
    assert {arguments[0] for arguments in SHOWN} == {*GIVES, "play", "gateway", "flash", "test"}
    assert "python3 run.py test\n" in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


@pytest.mark.slow
@shown(*GIVES)
def test_a_command_that_ends_gives_its_result(tmp_path, arguments):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "SDCARD").mkdir()
    done = run(tmp_path, *(word.removeprefix("/media/") for word in arguments))
    assert done.returncode == 0, done.stderr
    assert GIVES[arguments[0]].lower() in (done.stdout + done.stderr).lower()


@pytest.mark.slow
@shown("play", "gateway")
def test_a_command_that_serves_a_page_does(tmp_path, arguments):
    with StandInBridge(tmp_path / "port") as bridge:
        own = ["--no-open"] if arguments[0] == "play" else ["--serial", bridge.path]
        with Server(tmp_path, *arguments, *own) as server:
            page = build_opener(ProxyHandler({})).open(server.url, timeout=10).read()
    assert b"bittable" in page


@pytest.mark.slow
@shown("flash")
def test_flashing_gives_a_drive_its_hex_file(tmp_path, arguments):
    """The drive is named, so that a real board on this computer is left alone."""
    chip = InterfaceChip(tmp_path / "MICROBIT").plug_in()
    command = [*BITTABLE, *arguments, chip.path]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        try:
            wait_until(lambda: chip.received, 60)
        finally:
            process.kill()
            chip.unplug()
    assert chip.received[0][0] == f"{arguments[1]}.hex"


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)[
        1
    ]


def printed_by(source, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(folder)}
    command = [sys.executable, "-c", source]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).splitlines()


def test_the_small_board_program_runs(tmp_path):
    assert printed_by(example("board-code.md", "python"), tmp_path) == ["['42']"]


@pytest.mark.slow
def test_in_the_emulators_example_the_player_twists(tmp_path):
    for line in example("emulator.md", "sh").splitlines():
        program, *arguments = line.split()
        start = BITTABLE if program == "python3" else [needs.program(Path(program).name)]
        arguments = [word for word in arguments if word != "run.py"]
        subprocess.run([*start, *arguments], cwd=tmp_path, check=True)
    twisted = f"print(any(packet.data[2] == {TWIST} for packet in room.ether.log))"
    assert printed_by(example("emulator.md", "python") + twisted, tmp_path)[-1] == "True"
    assert (tmp_path / "build" / "dealer.png").exists()


def command_paths(command, path=()):
    if not hasattr(command, "commands"):
        return [path]
    return [
        found
        for name, inner in command.commands.items()
        for found in command_paths(inner, (*path, name))
    ]


@pytest.mark.parametrize("path", command_paths(get_command(app)), ids=" ".join)
def test_each_commands_help_has_an_example(path):
    words = " ".join(CliRunner().invoke(app, [*path, "--help"]).stdout.split())
    assert f"Example: bittable {' '.join(path)}" in words


def test_help_loads_no_heavy_library():
    probe = "import sys, bittable.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], cwd=ROOT, text=True).split()
    assert "typer" in loaded
    assert not {"aiohttp", "amqtt", "paho", "PIL", "rich", "serial"} & set(loaded)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings_that_exist(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_pages_that_the_code_names_exist():
    sources = [path for path in ROOT.glob("[a-z]*/**/*") if path.suffix in (".py", ".js")]
    text = "".join(path.read_text("utf-8") for path in sources)
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", text))
    assert named and not [name for name in named if not (ROOT / name).exists()]


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text("utf-8")))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}
