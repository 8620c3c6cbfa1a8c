"""`bittable build`, as a teacher runs it."""

import json
import os
import stat
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import pytest
import typer
from typer.testing import CliRunner
from universal_hex import BoardId, separate_uhex

from bittable.build.hex_files import ROLES, build_hex
from bittable.build.settings import BuildSettings
from bittable.cli.build_options import with_settings
from bittable.kit.card.files import prepared_files
from bittable.kit.teacher_kit import pack_kit
from bittable.outputs import write_files
from boardkit.signs import ALONE_ICON, DIGIT_PICTURES, NO_DEALER_ICON
from gateway.errors import UserError
from gateway.keyfile import read_key
from tests.boardrig import Keypad, Room
from tests.leds import spelled


def bittable(folder, *arguments, hash_seed="1", stdin=""):
    return subprocess.run(
        [sys.executable, "-m", "bittable", *arguments],
        cwd=folder,
        # With no npm the kit has no app, which saves a minute. tests/app has the kit with one.
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "PATH": "", "BITTABLE_CACHE": str(folder)},
        input=stdin,
        capture_output=True,
        text=True,
        check=True,
    )


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    return folder, bittable(folder, "build", "--out", "out", "--table", "3", "--lock", "--zip")


@pytest.mark.slow
def test_it_writes_universal_hex_files_and_says_what_room_is_left(kit):
    folder, run = kit
    for role, line in zip(ROLES, run.stdout.splitlines(), strict=False):
        assert f"{role}.hex: " in line and "bytes of room left" in line
        halves = separate_uhex((folder / "out" / f"{role}.hex").read_text())
        assert [half.board_id for half in halves] == [BoardId.V1, BoardId.V2]
    assert len(list((folder / "out").iterdir())) == 4
    assert "Made a key in bittable.key" in run.stderr
    assert "The kit will have no bittable.html: the app needs npm" in run.stderr


@pytest.mark.slow
def test_another_process_gives_the_same_bytes(kit):
    folder, _ = kit
    bittable(folder, "build", "--out", "again", "--table", "3", "--lock", "--zip", hash_seed="2")
    for path in (folder / "out").iterdir():
        assert path.read_bytes() == (folder / "again" / path.name).read_bytes(), path.name


def test_the_zip_holds_all_that_a_teacher_needs_and_not_the_key_file(kit):
    out = kit[0] / "out"
    with ZipFile(BytesIO((out / "bittable-kit.zip").read_bytes())) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    page = files.pop("START-HERE.html").decode()
    assert "its table, <b>3</b>" in page and "This table is locked" in page
    assert "bittable.html" not in page
    assert b"Your guesses" in files.pop("player-card.html")
    hex_files = {f"{role}.hex": (out / f"{role}.hex").read_bytes() for role in ROLES}
    assert files == hex_files | {f"sd-card/{path}": data for path, data in prepared_files().items()}


def test_an_open_tables_kit_has_a_makecode_starter_for_that_table():
    with ZipFile(BytesIO(pack_kit({}, BuildSettings(table=3)))) as archive:
        assert b"bittable-starter.mkcd" in archive.read("START-HERE.html")
        files = json.loads(json.loads(archive.read("bittable-starter.mkcd"))["source"])
    assert "bittable.join(3)" in files["main.ts"] and '"SLIDER">3<' in files["main.blocks"]


@pytest.mark.parametrize("version", [1, 2])
def test_the_written_bridge_runs_on_either_board_at_the_table_asked_for(kit, version):
    room = Room()
    bridge = room.add(kit[0] / "out" / "bridge.hex", version=version)
    room.run_until(lambda: "table 03" in bridge.serial)


def test_the_dealer_on_a_v1_says_that_it_needs_a_v2(kit):
    room = Room()
    dealer = room.add(kit[0] / "out" / "dealer.hex", version=1)
    for letter in ("90009:99009:90909:90099:90009", "90009:90009:90009:09090:00900"):  # N, V
        room.run_until(lambda letter=letter: dealer.leds() == letter)
    assert "needs a micro:bit V2" in dealer.serial


def test_explain_names_the_functions_in_a_traceback(tmp_path):
    short = build_hex("bridge", BuildSettings()).names.spellings["boardkit.runner:run"]
    line = f'  File "<string>", line 1, in {short}'
    told = bittable(tmp_path, "build", "--explain", "bridge", stdin=line).stdout
    assert told.startswith(line) and "run (boardkit/runner.py:" in told
    assert not list(tmp_path.iterdir())


def test_a_failed_write_leaves_the_last_build_whole(tmp_path):
    write_files(tmp_path, {"dealer.hex": b"old"}, force=False)
    with pytest.raises(UserError, match="no folder"):
        write_files(tmp_path, {"dealer.hex": b"new", "no/such/folder": b""}, force=False)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"dealer.hex": b"old"}
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        bittable(tmp_path, "build", "--out", "dealer.hex")
    assert "is a file" in refusal.value.stderr


@pytest.fixture
def choose(tmp_path, monkeypatch):
    """Runs the shared options alone. Gives the settings, or else the usage error's text."""
    monkeypatch.chdir(tmp_path)
    chosen, app = [], typer.Typer(rich_markup_mode=None)

    @app.command()
    @with_settings
    def command(settings):
        chosen.append(settings)

    def run(*arguments):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == (0 if chosen else 2)
        return chosen.pop() if chosen else result.stderr

    return run


def test_lock_makes_a_private_key_once(choose, tmp_path):
    assert choose() == BuildSettings() and not list(tmp_path.iterdir())
    key = choose("--lock").key
    path = tmp_path / "bittable.key"
    assert len(key) == 16 and key == read_key(path) == choose("--lock").key
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert choose("--key", "bittable.key").key == key != choose("--lock", "--key", "other").key


def test_lock_in_another_folder_warns_before_it_makes_a_second_key(choose, tmp_path, monkeypatch):
    choose("--lock")
    (other := tmp_path / "other").mkdir()
    monkeypatch.chdir(other)
    main, terminal = pytest.importorskip("pty").openpty()
    with open(main, "wb", buffering=0) as keyboard, open(terminal) as stdin:
        keyboard.write(b"n\n")
        command = [sys.executable, "-m", "bittable", "build", "--lock"]
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, timeout=60)
    assert f'--key "{tmp_path / "bittable.key"}"' in done.stderr
    assert done.returncode == 1 and not list(other.iterdir())
    assert choose("--lock").key != read_key(tmp_path / "bittable.key")  # a script goes on


def test_a_damaged_or_mistyped_key_file_is_never_replaced(choose, tmp_path):
    (tmp_path / "bittable.key").write_text("my notes")
    with pytest.raises(UserError, match="not a key file"):
        choose("--lock")
    with pytest.raises(UserError, match="cannot read the key file"):
        choose("--key", "bitable.key")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my notes"]


def test_each_option_reaches_its_setting(choose):
    options = "--table 16 --turn-seconds 45 --sound --card-select 9 --sh1106 --upside-down"
    options += " --rounds 7 --games bulls,blackjack --ties push --blackjack-pays 3:2 --digits 3"
    pins = ["--keypad-rows", "P16, p15, 14, pin13", "--keypad-columns", "8 2 1 0"]
    assert choose(*options.split(), *pins).constants() == {
        "TABLE": 16,
        "KEY": b"",
        "ROUNDS": 7,
        "GAME_NAMES": ("bulls", "blackjack"),
        "TURN_SECONDS": 45,
        "SOUND": True,
        "HOUSE": 3,
        "DIGITS": 3,
        "CARD": True,
        "KEYPAD_ROWS": ("pin16", "pin15", "pin14", "pin13"),
        "KEYPAD_COLUMNS": ("pin8", "pin2", "pin1", "pin0"),
        "KEYPAD_LEGEND": "123A456B789C*0#D",
        "CARD_SELECT": "pin9",
        "OLED_SH1106": True,
        "OLED_UPSIDE_DOWN": True,
    }
    assert choose("--no-card").constants()["CARD"] is False


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--games quiz,bulls --ties dealer", "--ties: it is a rule of blackjack"),
        ("--games quiz --blackjack-pays 3:2", "--blackjack-pays: it is a rule of blackjack"),
        ("--games blackjack --digits 3", "--digits: it is a rule of bulls"),
        ("--no-card --card-select P16", "--card-select: --no-card leaves out the card"),
    ],
)
def test_an_option_for_what_is_left_out_is_refused(choose, tmp_path, options, why):
    assert why in choose(*options.split(), "--lock")
    assert not list(tmp_path.iterdir())


def test_a_telephone_keypad_deletes_with_star_and_enters_with_hash(choose):
    settings = choose("--keypad-layout", "123 456 789 *0#")
    assert settings == choose("--keypad-columns", "13,14,15")
    assert settings.constants()["KEYPAD_LEGEND"] == "123456789C*D"
    assert [settings.key_for(action) for action in "CD*A"] == ["*", "#", "0", None]


def test_a_keypad_wired_another_way_works_once_the_build_is_told(choose):
    settings = choose("--keypad-rows", "16,15,14,13", "--keypad-columns", "2,1,0")
    room = Room()
    player = room.add_hex(build_hex("player", settings, board=1).hex_text, version=1)
    wired = Keypad(("P16", "P15", "P14", "P13"), ("P2", "P1", "P0"), ("123", "456", "789", "*0#"))
    keys = player.attach_pins(wired)
    room.run_until(lambda: player.leds() == spelled(NO_DEALER_ICON))
    keys.hold("#")  # as D does, it starts a game alone
    room.run_until(lambda: player.leds() == spelled(ALONE_ICON))
    keys.release("#")
    keys.hold("7")
    room.run_until(lambda: player.leds() == spelled(DIGIT_PICTURES[7] | 1 << 20))  # and one dot


@pytest.mark.parametrize(
    ("option", "value", "why"),
    [
        ("--keypad-rows", "0,1,2,13", "uses P13 twice"),
        ("--keypad-rows", "0,1,2,3", "P3, which drives the LED display"),
        ("--keypad-rows", "0,1,2,9", "LED display on a micro:bit V1"),
        ("--keypad-rows", "0,1,2,5", "is button A"),
        ("--keypad-rows", "0,1,2,12", "accessibility"),
        ("--keypad-rows", "0,1,2,19", "I2C"),
        ("--keypad-rows", "0,1,2,21", "does not exist"),
        ("--keypad-rows", "0-3", "not a list of pins"),
        ("--keypad-rows", "", "not a list of pins"),
        ("--keypad-rows", "0,1,2", "16 keys, but the pins make 3 x 4"),
        ("--keypad-layout", "123A 456B 789C", "3 rows of 4, but there are 4 row pins"),
        ("--keypad-layout", "123A 456B 789C *0#", "rows of one length"),
        ("--keypad-layout", "123A 456B 789C *0#1", "has 1 twice"),
        ("--keypad-layout", "123A 456B 789C *0#E", "lacks D"),
        ("--keypad-layout", "123A 456B 789C é0#D", "only ASCII"),
        ("--card-select", "P14", "is the card's SPI bus"),
        ("--card-select", "P20", "I2C"),
        ("--card-select", "1,2", "one pin"),
        ("--table", "17", "16"),
        ("--turn-seconds", "0", "5"),
        ("--rounds", "0", "1"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_reason(
    choose, tmp_path, option, value, why
):
    assert why in choose(option, value, "--lock")
    assert not list(tmp_path.iterdir())
