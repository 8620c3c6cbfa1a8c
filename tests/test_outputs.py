"""No command replaces a file that is not as bittable wrote it, or names one file twice."""

import gzip
import os
import shutil
import stat
import subprocess
import sys
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import pytest
import typer
from openpyxl import Workbook, load_workbook
from typer.testing import CliRunner

from bittable.build.hex_files import build_universal
from bittable.classroom.class_file import ClassFile
from bittable.cli import options
from bittable.cli.app import app
from bittable.files import replacing
from bittable.outputs import check_output
from gateway.errors import UserError
from gateway.keyfile import key_line
from tests import released
from tests.web.servers import simulate, write_log

slow = pytest.mark.slow
build_once = cache(build_universal)
OUTPUTS = [
    ("replay log.jsonl --xlsx marks.xlsx", "marks.xlsx"),
    ("replay log.jsonl --html index.html", "index.html"),
    ("lab report log.jsonl", "report.html"),
    ("lab simulate --hands 5 --csv hands.csv", "hands.csv"),
    ("card . --stick-total 16", "config.txt"),
    pytest.param("lab exact --save config.txt", "config.txt", marks=slow),
    pytest.param("build --out .", "player.hex", marks=slow),
    pytest.param("build --out . --zip", "bittable-kit.zip", marks=slow),
    ("app", "bittable.html"),
]


@pytest.fixture(scope="module")
def heard():
    return simulate("blackjack", 2, 2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, heard):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bittable.app.bundle.build_app", lambda *_: b"an app")  # saves a minute
    monkeypatch.setattr("bittable.build.hex_files.build_universal", build_once)
    write_log(Path("log.jsonl"), heard)
    Path("names.csv").write_text("1,Otter\n")


def refusal(command):
    """None if it succeeds."""
    done = CliRunner().invoke(app, command.split())
    assert done.exit_code == 0 or isinstance(done.exception, UserError), done.output
    return done.exception and str(done.exception)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(("command", "name"), OUTPUTS)
def test_only_what_bittable_wrote_is_replaced_without_force(command, name):
    Path(name).write_text("<!doctype html><title>A term's work</title>")
    before = files()
    assert "add --force" in refusal(command)
    assert files() == before
    assert not refusal(f"{command} --force")
    assert b"A term's work" not in Path(name).read_bytes()
    assert not refusal(command.replace("16", "18"))
    with open(name, "ab") as file:
        file.write(b"edited")
    assert "add --force" in refusal(command)


def test_every_command_checks_its_files_and_offers_force_for_its_outputs():
    commands = dict(typer.main.get_command(app).commands)
    commands |= commands.pop("lab").commands
    for name, command in commands.items():
        flags = {flag for option in command.params for flag in option.opts}
        assert isinstance(command, options.FileCheckingCommand), name
        never_replaced = {"--log", "--state"}
        assert "--force" in flags or not flags & options.OUTPUT_OPTIONS - never_replaced, name


@pytest.mark.parametrize(
    "command",
    [
        "play --log year7 --state year7",
        "play --log Year7 --state ./year7",
        "play --log saved-tables/table1.bittable",
        "play --log names.csv --names names.csv",
        "play --state quiz.csv --questions quiz.csv",
        "play --state names.csv --names link.csv",
        "gateway --log names.csv --names names.csv",
        "replay log.jsonl --html log.jsonl --force",
        "replay log.jsonl --xlsx list.xlsx --names list.xlsx --force",
        "lab report log.jsonl --out names.csv --names names.csv --force",
        "lab simulate --strategy a.py --csv a.py --force",
        "lab exact --config names.csv --save names.csv --force",
    ],
)
def test_two_options_that_name_one_file_are_refused(command):
    os.link("names.csv", "link.csv")
    before = files()
    assert "both name" in refusal(command)
    assert {
        path: data
        for path, data in files().items()
        if path.parts[0] != "saved-tables" and path.suffix != ".lock"
    } == before


@pytest.mark.parametrize("name", ["log.jsonl", "old.jsonl.gz", "bittable.key", "year7.bittable"])
def test_not_even_force_replaces_a_radio_log_a_key_or_a_class(name):
    Path("year7.bittable").write_bytes(ClassFile.new().to_bytes())
    Path("old.jsonl.gz").write_bytes(gzip.compress(Path("log.jsonl").read_bytes()))
    Path("bittable.key").write_text(key_line(bytes(16)))
    before = files()
    assert "never replaced" in refusal(f"replay . --html {name} --force")
    assert files() == before


def test_one_input_may_be_named_twice():
    assert not refusal("replay log.jsonl log.jsonl --summary")


def test_a_workbook_that_was_opened_and_saved_is_the_teachers():
    assert not refusal("replay log.jsonl --xlsx season.xlsx")
    shutil.copy("season.xlsx", "copy.xlsx")
    assert not refusal("replay log.jsonl --xlsx copy.xlsx")
    book = load_workbook("season.xlsx")
    book["Results"]["Z1"] = "absent"
    book.save("season.xlsx")
    book.save("elsewhere.xlsx")
    Workbook().save("new.xlsx")
    for name in ("season.xlsx", "elsewhere.xlsx", "new.xlsx"):
        assert "add --force" in refusal(f"replay log.jsonl --xlsx {name}")


@slow
def test_what_release_1_1_wrote_is_recognised(tmp_path):

    Path("out").mkdir()
    old = os.environ | {"PYTHONPATH": str(released.folder("d902039")), "PATH": ""}
    old["BITTABLE_CACHE"] = str(tmp_path / "cache")  # with no npm, the kit has no app
    for command in (
        "replay log.jsonl --xlsx out/season.xlsx",
        "replay log.jsonl --html out/replay.html",
        "lab report log.jsonl --out out/report.html",
        "build --out out --zip",
    ):
        arguments = [sys.executable, "-m", "bittable", *command.split()]
        subprocess.run(arguments, env=old, check=True, capture_output=True, timeout=300)
    written = sorted(Path("out").iterdir())
    assert len(written) == 7
    for path in written:
        check_output(path, force=False)
    with ZipFile("out/bittable-kit.zip", "a") as kit:
        kit.write("names.csv")
    Path("out/player.hex").write_text(":020000040000FA\n" * 99 + ":00000001FF\n")
    for name in ("bittable-kit.zip", "player.hex"):
        with pytest.raises(UserError, match="add --force"):
            check_output(Path("out", name), force=False)


@slow
def test_hex_files_and_a_kit_that_hold_a_key_are_as_private_as_the_key():
    assert not refusal("build --out out --zip --lock")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in Path("out").iterdir()]
    assert modes == [0o600] * 4


def test_a_link_is_written_through_and_stays_a_link():
    Path("link.html").symlink_to("page.html")
    assert not refusal("replay log.jsonl --html link.html")
    assert Path("link.html").is_symlink() and Path("page.html").stat().st_size


def test_a_private_file_is_never_readable_by_others():
    Path("state.json").touch(0o644)
    with replacing(Path("state.json"), private=True) as draft:
        assert stat.S_IMODE(os.fstat(draft.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(Path("state.json").stat().st_mode) == 0o600
