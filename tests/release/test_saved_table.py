"""A saved table of version 1 resumes whole, and a damaged one is refused and left alone."""

import json
from pathlib import Path

import pytest

from bittable.web.play.state_file import read_state, write_state
from gateway.errors import UserError
from tests.web.lesson import Lesson

SAMPLE = Path(__file__).with_name("saved-table-1.json")
DATA = json.loads(SAMPLE.read_text())


def test_every_field_is_read_and_written_again(tmp_path):
    write_state(tmp_path / "new" / "table.json", read_state(SAMPLE).to_data())
    (written,) = (tmp_path / "new").iterdir()
    assert json.loads(written.read_text()).items() >= DATA.items()


def test_it_brings_back_seats_names_scores_and_bets():
    lesson = Lesson(DATA, bots=1, host_seat=True)
    phone = lesson.open_seat(DATA["phones"][0])
    lesson.session.room.add_player().unique_id = bytes.fromhex("4ed68c41c470b1f7")
    lesson.run(4000)
    assert lesson.balances() == {1: 8, 2: 4, 3: 11, 4: 7}
    shown = [(seat["kind"], seat["name"], seat["signal"]) for seat in lesson.seats]
    assert shown[2:] == [("phone", "Zoë", "good"), ("board", "Heron", "good")]
    assert (phone["seat"]["board"]["seat"], lesson.state["rules"]["bets"][-1]) == (3, 13)
    assert lesson.session.results.csv().splitlines()[1:] == DATA["results"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a saved table"),
        (json.dumps(DATA | {"version": 2}), "a later release"),
        (json.dumps(DATA | {"standings": [{"player": "x"}]}), '"standings"'),
        (json.dumps(DATA | {"phones": ["short"]}), '"phones"'),
        (json.dumps(DATA | {"names": []}), '"names"'),
    ],
    ids=lambda value: value[-12:],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, text, reason):
    path = tmp_path / "table.json"
    path.write_text(text)
    with pytest.raises(UserError, match=f"cannot resume from .*{reason}.*--state"):
        read_state(path)
    assert path.read_text() == text
