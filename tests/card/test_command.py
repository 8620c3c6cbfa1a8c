"""bittable card"""

import errno
import os
import sys

import pytest
from PIL import Image, ImageDraw

from bittable.cli.app import main
from bittable.kit.card.files import empty_log, prepared_files
from dealer_node.display.card_art import BUILT_IN_PICTURES
from games.house import DEFAULT_BETS
from tests.card.bench import Bench
from tests.card.samples import CONFIG, original_files, sample_files

SQUARE = [b"0" * 22] * 4 + [b"0" * 2 + b"1" * 8 + b"0" * 12] * 8 + [b"0" * 22] * 10


@pytest.fixture
def card(tmp_path):
    (tmp_path / "card").mkdir()
    return tmp_path / "card"


@pytest.fixture
def run(card, monkeypatch, capsys):
    def run(*options, directory=card):
        monkeypatch.setattr(sys, "argv", ["bittable", "card", *map(str, (directory, *options))])
        with pytest.raises(SystemExit) as end:
            main()
        output, messages = capsys.readouterr()
        if isinstance(end.value.code, str):
            return 1, output, messages + end.value.code
        return end.value.code, output, messages

    return run


def contents(card):
    files = (path for path in card.rglob("*") if path.is_file())
    return {path.relative_to(card).as_posix(): path.read_bytes() for path in files}


def fill(card, files):
    for name, data in files.items():
        (card / name).parent.mkdir(exist_ok=True)
        (card / name).write_bytes(data)
    return files


def test_a_prepared_card_is_all_that_the_dealer_wants(card, run, make_image):
    status, output, _ = run("--bet", "all=5,A=250", "--bet", "king=0", "--stick-total", 16)
    assert status == 0 and "A=250 2=5" in output and "sticks at: 16" in output
    table = Bench(make_image(contents(card))).start()
    assert (table.bets, table.stick_total) == ((250, *[5] * 11, 0), 16)
    assert (table.card_status, table.notices, table.pictures) == (
        "Card ready",
        [],
        BUILT_IN_PICTURES,
    )


def test_with_no_options_it_writes_the_kits_files_once(card, run):
    assert run()[0] == 0 and contents(card) == prepared_files()
    assert "Wrote 0 files" in run(directory=card / "im01")[2]


def test_the_empty_log_fits_in_a_spreadsheet():
    assert empty_log().count(b"\n") <= 1_048_576


@pytest.mark.parametrize("folder", ["", "IM01/"])
def test_an_original_card_gains_a_log_beside_its_files_and_loses_nothing(card, run, folder):
    before = fill(card, original_files(folder))
    assert run()[0] == 0
    assert contents(card).items() > before.items()
    assert contents(card).keys() - before.keys() == {folder + "hands.csv", folder + "scores.dat"}


def test_a_users_config_changes_only_when_asked_and_only_as_asked(card, run):
    before = fill(card, {"CONFIG.TXT": CONFIG})
    status, _, messages = run("--stick-total", 19)
    assert status == 1 and "--force" in messages and contents(card) == before
    assert run("--stick-total", 19, "--replace")[0] == 0
    assert contents(card)["CONFIG.TXT"] == CONFIG[:-2] + b"19"


def test_a_misnamed_config_is_pointed_out_and_not_hidden_by_a_default(card, run):
    fill(card, {"im01/config.txt.txt": CONFIG})
    status, _, messages = run()
    assert status == 1 and "im01/config.txt.txt" in messages
    assert "im01/config.txt" not in contents(card)


def test_rows_and_standings_are_counted_and_kept(card, run, image):
    bench = Bench(image)
    bench.start()
    bench.play(7)
    files = fill(card, {name: image.read(name) for name in sample_files()})
    status, output, _ = run()
    assert status == 0 and "Log: 7 rows, with room for 62" in output
    assert "resumes with 7 seats" in output and contents(card) == files
    assert run("--new-log")[0] == 0
    assert contents(card)["im01/old-hands-1.csv"] == files["im01/hands.csv"]
    assert contents(card)["im01/hands.csv"] == empty_log()


def test_a_log_that_a_spreadsheet_saved_is_set_aside(card, run):
    for rows in (b"session,round\n1,1\n", b"session,round\n2,1\n"):
        fill(card, {"im01/hands.csv": rows})
        assert "saved by another program" in run("--check")[2]
        assert run()[0] == 0
    assert [contents(card)[f"im01/old-hands-{n}.csv"][-4:] for n in (1, 2)] == [b"1,1\n", b"2,1\n"]


def test_check_names_each_fault_and_writes_nothing(card, run):
    before = fill(card, {"im01/config.txt": b"1E+41", "config.txt": CONFIG, "suit1.txt": b"101"})
    status, output, messages = run("--check")
    assert status == 1 and contents(card) == before
    assert f"A={DEFAULT_BETS[0]} " in output and "Ignored: config.txt" in output
    for fault in ("im01/config.txt: rounded", "suit1.txt: 3 pixels", "hands.csv is missing"):
        assert fault in messages


@pytest.mark.parametrize(
    ("mode", "page", "ink", "scale"),
    [
        ("1", 0, 1, 1),
        ("L", 255, 0, 1),
        ("RGB", "white", "red", 10),
        ("RGB", "black", "blue", 3),
        ("RGBA", (0, 0, 0, 0), "black", 4),
        ("RGBA", (255, 255, 255, 0), "white", 4),
        ("I;16", 60_000, 9000, 2),
    ],
)
def test_the_drawing_in_a_png_is_what_lights_up(card, run, tmp_path, mode, page, ink, scale):
    image = Image.new(mode, (22 * scale, 22 * scale), page)
    ImageDraw.Draw(image).rectangle([2 * scale, 4 * scale, 10 * scale - 1, 12 * scale - 1], ink)
    image.save(tmp_path / "drawing.png")
    status, output, _ = run("--picture", f"spades={tmp_path / 'drawing.png'}")
    assert status == 0 and "your own: suit3.txt" in output
    assert contents(card)["im01/suit3.txt"].split() == SQUARE


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--bet", "A=1000"], 2, "0 to 999"),
        (["--bet", "joker=1"], 2, "2 to 10"),
        (["--stick-total", "22"], 2, "21"),
        (["--picture", "crown.png"], 2, "king=crown.png"),
        (["--check", "--new-log"], 2, "no other option"),
        (["--picture", "K=absent.png"], 1, "absent.png: No such file"),
        (["--picture", f"K={__file__}"], 1, "not a picture"),
    ],
)
def test_a_mistake_is_explained_before_anything_is_written(card, run, options, status, message):
    result = run(*options)
    assert result[0] == status and message in result[2] and not contents(card)


def test_a_folder_that_is_not_there_is_not_made(card, run):
    status, _, messages = run(directory=card / "typo")
    assert status == 1 and "not a folder" in messages and not list(card.iterdir())


def test_a_full_card_keeps_the_old_file(card, run, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = fill(card, sample_files())
    monkeypatch.setattr(os, "fsync", no_space)
    status, _, messages = run("--stick-total", 19, "--replace")
    assert status == 1 and "No space left" in messages and contents(card) == before
