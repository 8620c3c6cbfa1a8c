"""`bittable flash`, on folders that vanish and return as the drives do."""

import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bittable.build.hex_files import build_universal
from bittable.build.settings import BuildSettings
from bittable.cli.app import app
from bittable.kit import flash_run
from tests.gateway.brokers import wait_until

from .interface_chip import V1, V2, InterfaceChip


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """The command sees these drives and no real ones."""
    monkeypatch.setattr(flash_run, "mount_points", lambda: sorted(tmp_path.glob("[A-Z]*")))
    chips = []

    def plug(name, *board, **faults):
        chips.append(InterfaceChip(tmp_path / name, *board, **faults).plug_in())
        return chips[-1]

    yield plug
    for chip in chips:
        chip.unplug()


def flash(*arguments):
    return CliRunner().invoke(app, ["flash", *map(str, arguments)])


def test_every_board_gets_the_build_with_its_settings(plug_in):
    chips = [plug_in("MICROBIT", V2), plug_in("MICROBIT1", V1), plug_in("MICROBIT2", None)]
    result = flash("bridge", "--table", 7)
    assert (result.exit_code, result.stdout) == (0, "3 bridges flashed\n")
    built = build_universal("bridge", BuildSettings(table=7)).hex_text.encode()
    assert all(chip.received == [("bridge.hex", built)] for chip in chips)


def test_boards_in_trouble_are_named_and_do_not_hold_up_the_rest(plug_in):
    good, old = plug_in("MICROBIT"), plug_in("MICROBIT1", V1)
    failing = plug_in("MICROBIT2", failure="The transfer timed out.")
    held = plug_in("MAINTENANCE", maintenance=True)
    result = flash("dealer")
    assert f"{good.path} (V2): flashed" in result.stderr
    assert f"{old.path} (V1): the dealer needs a V2" in result.stderr
    assert f"{failing.path} (V2): the board's FAIL.TXT says: The transfer timed" in result.stderr
    assert f"{held.path}: in maintenance mode" in result.stderr
    assert old.received == held.received == []
    assert result.stdout == "1 dealer flashed\n"
    assert str(result.exception).startswith("3 not flashed")


def test_a_path_keeps_other_boards_as_they_are(plug_in, tmp_path):
    chosen, other = plug_in("MICROBIT", returns_at=tmp_path / "MICROBIT2"), plug_in("MICROBIT1")
    assert flash("bridge", chosen.path).exit_code == 0
    assert (len(chosen.received), other.received) == (1, [])


def test_having_nothing_to_flash_is_explained(plug_in, tmp_path):
    assert "no MICROBIT drive found" in str(flash("player").exception)
    assert "has no micro:bit's DETAILS.TXT" in str(flash("player", tmp_path).exception)
    assert "is not a drive or folder" in str(flash("player", tmp_path / "absent").exception)
    assert list(tmp_path.iterdir()) == []
    plug_in("MICROBIT", V1)
    assert "the dealer needs a V2" in str(flash("dealer").exception)
    assert flash("croupier").exit_code == 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_class_set_is_counted_as_it_is_plugged_in(plug_in, tmp_path):
    messages = tmp_path / "messages"
    command = [sys.executable, "-m", "bittable", "flash", "bridge", "--class-set", "MICROBIT"]
    with messages.open("w") as stderr:
        process = subprocess.Popen(
            command,
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=stderr,
            # A shell that runs the tests in the background has Ctrl-C ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
    try:
        chips = []
        for board in (V2, V1):
            chips.append(plug_in("MICROBIT", board))
            wait_until(lambda: f"({len(chips)} so far)" in messages.read_text())
            chips[-1].unplug()
        chips[0].plug_in()
        wait_until(lambda: "already flashed" in messages.read_text())
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20)[0] == b"2 bridges flashed\n"
        assert process.returncode == 0
        assert [len(chip.received) for chip in chips] == [1, 1]
    finally:
        process.kill()
