"""Each board takes its own half of a Universal Hex, and a bad file is refused."""

import micropython_microbit_fs as microbit_fs
import pytest
from universal_hex import BoardId, IndividualHex, create_uhex

from tests.boardrig import Fault, Room
from tests.boardrig.firmware import build_hex

from .snippets import finish, program

TINY = ":020000040000FA\n:0100000000FF\n:00000001FF\n"


def test_each_board_runs_its_half_of_a_universal_hex(tmp_path):
    halves = [
        IndividualHex(program("print('old')", 1), BoardId.V1),
        IndividualHex(program("print('new')", 2), BoardId.V2),
    ]
    path = tmp_path / "both.hex"
    path.write_text(create_uhex(halves))
    room = Room()
    boards = [room.add(path, version=1), room.add(path)]
    assert [finish(room, board) for board in boards] == [["old"], ["new"]]


def test_the_quick_build_holds_the_files_that_it_was_given():
    files = {"main.py": b"import other", "other.py": b"#" * 300}
    found = microbit_fs.get_files(build_hex(files, 1))
    assert {file.name: file.content for file in found} == files


@pytest.mark.parametrize(("version", "other"), [(1, BoardId.V2), (2, BoardId.V1)])
def test_a_universal_hex_without_this_board_is_refused(version, other):
    with pytest.raises(ValueError, match="no section"):
        Room().add_hex(create_uhex([IndividualHex(TINY, other)]), version=version)


def test_a_v2_hex_does_not_fit_a_v1():
    with pytest.raises(ValueError, match="outside a V1's flash"):
        Room().add_hex(program(""), version=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [(":0100000000FE\n:00000001FF", "damaged"), (":0100000000FF", "no end record")],
)
def test_a_damaged_file_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Room().add_hex(text)


def test_an_empty_chip_crashes():
    room = Room()
    with pytest.raises(Fault, match="board0"):
        finish(room, room.add_hex(":00000001FF"))
