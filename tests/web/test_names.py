import pytest

from bittable.web.names import read_names
from gateway.errors import UserError


def read(tmp_path, data):
    path = tmp_path / "names.csv"
    path.write_bytes(data)
    return read_names(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoë\nWren",
        "1,Zoë\n2,Wren\n3,\n",
        "Seat;Name;\r\n2;Wren;\r\n1;Zoë;\r\n;;\r\n",
        '# Tuesdays\n\n"1", "Zoë"\n 2\tWren \n',
        "Names\nZoë\nWren",
        "Last name,First name\nFox,Zoë\nHeron,Wren",
        "sep=;\n1;Zoë\n2;Wren",
        "Our club\nName,Year,Seat\nWren,5,2\nZoë,6,1",
        "table,seat,name\n4,1,Zoë\n4,2,Wren\n5,3,Fox",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    names = read(tmp_path, text.encode(encoding))
    assert [names.of(4, seat) for seat in (1, 2, 3)] == ["Zoë", "Wren", None]


def test_a_bare_name_takes_the_seat_after_the_one_above(tmp_path):
    names = read(tmp_path, b"5,Fox\nWren")
    assert (names.of(1, 2), names.of(1, 6)) == (None, "Wren")


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"1,Fox\n33,Wren", "line 2: seat 33 is not from 1 to 32"),
        (b"17,1,Fox", "table 17 is not"),
        (b"1,Fox\n1,Wren", "line 2: seat 1 is named twice: see line 1"),
        (b"Fox,1", "SEAT,NAME"),
        (b"1 Fox", "put a comma"),
        (b"1," + b"x" * 41, "at most 40"),
        (b"PK\3\4\0\0", "not a text file"),
        (b"\n", "holds no names"),
    ],
)
def test_a_faulty_list_is_refused_with_the_cause(tmp_path, data, complaint):
    with pytest.raises(UserError, match=complaint):
        read(tmp_path, data)
