"""`bittable check`."""

import json

import pytest

from tests.sheets.test_questions import FILES
from tests.web.servers import run


def test_a_quiz_is_printed_unshuffled_with_its_notes_on_standard_error(tmp_path):
    (tmp_path / "q.csv").write_text(
        "Question,A,B,Right\nOne?,x,y,A\nTwo?,,,z\nThree?,x,y,A\nSo?,x,y,"
    )
    done = run(tmp_path, "check", "--questions", "q.csv", "--json")
    assert json.loads(done.stdout) == [
        {"text": text, "answers": ["x", "y"], "right": right}
        for text, right in (("One?", ["x"]), ("Three?", ["x"]), ("So?", []))
    ]
    assert "q.csv, row 3 is left out" in done.stderr
    printed = run(tmp_path, "check", "--questions", "q.csv").stdout
    assert printed.startswith("1. One?\n   ✓ 1) x\n     2) y\n") and "will be shuffled" in printed


def test_a_class_is_printed_with_no_other_column(tmp_path):
    done = run(tmp_path, "check", "--names", FILES / "n-canvas.csv", "--json")
    assert json.loads(done.stdout) == [{"name": "Alder, Otter"}, {"name": "Birch, Heron"}]


def test_a_file_that_could_be_read_two_ways_is_refused(tmp_path):
    done = run(tmp_path, "check", "--questions", FILES / "q-index-from-0.csv", "--json")
    assert (done.returncode, done.stdout, "from 0 or from 1" in done.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--questions", "Question,A,B,Right\nOne?,x,y,0\nTwo?,x,y,1"),
        ("--questions", "Question,Option 1,Option 2,Right\nSo?,x,y,A\nSum?,2,4,2"),
        ("--names", "Alder, Otter\nBirch, Heron"),
    ],
)
def test_play_refuses_what_check_refuses_and_makes_no_class(tmp_path, option, text):
    (tmp_path / "own.csv").write_text(text)
    checked = run(tmp_path, "check", option, "own.csv")
    played = run(tmp_path, "play", "--no-open", "--port", "0", option, "own.csv")
    assert (checked.returncode, played.returncode, played.stderr) == (1, 1, checked.stderr)
    assert not list(tmp_path.rglob("*.bittable"))
