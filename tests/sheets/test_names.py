import io
from pathlib import Path

import pytest
from openpyxl import Workbook

from bittable.classroom.names import read_names, read_site_names
from bittable.sheets.class_list.files import read_entries
from gateway.errors import UserError

LISTS = Path(__file__).with_name("files")
ONE, OTHER = "4ed68c41c470b1f7", "00000000000000a2"


def read(tmp_path, data):
    path = tmp_path / "names.csv"
    path.write_bytes(data)
    return read_names(path, may_be_plain=True)


def in_order(names, table):
    """By seat if the list has seats, and else as it stands."""
    entries = [entry for entry in names.entries if entry.table in (None, table)]
    return [entry.name for entry in sorted(entries, key=lambda entry: entry.seat or 0)]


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
        "Class 7B\n\nZoë\nWren\nTotal: 2",
        "Tuesdays, 4 pm\n1. Zoë\n2) Wren",
        'Pupil\n"Zoë\n"\nWren',
        "1 Zoë\n2 Wren",
        "Students\nPrinted 4 March\n\n#|Pupil's name|Parent name\n1|Zoë|Fox\n2|Wren|Vole",
        "StudentName;Seat no.\nWren;2.0\nStudentName;Seat no.\nZoë;1\nPage 2 of 2",
        "Legal Forename,Preferred name,Surname\nZoë,,Fox\nWrenna,Wren,Vole\nTotal,,2",
        "Name,Notes\nZoë,asthma, nuts\nClass 7B\nWren,\nBoys: 1,Girls: 1\nNumber of pupils: 2",
        "Zoë\nWren\n2 pupils",
        "Student,Name,Member,Full name\n1041,Zoë,yes,Zoë Fox\n1042,Wren,no,Wren Vole",
        "Year,Name\n7,Zoë,late\n7,Wren",
        "House,Name,Notes\nRed,Zoë,,\nBlue,Wren,late,",
        "Name,Nickname,Parent\nZoë,Zo,Fox\nWren,Birdy,Vole",
        "Prénom\tClasse\nZoë\t6A, 6B\nWren\t6A",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    names = read(tmp_path, text.encode(encoding))
    assert in_order(names, 4) == ["Zoë", "Wren"]


def test_a_plain_list_is_refused_with_how_to_number_it(tmp_path):
    (path := tmp_path / "names.txt").write_text("Fox\nWren")
    with pytest.raises(UserError, match='Number its lines by seat, as in "1. Otter"'):
        read_names(path)
    path.write_text("1. Fox\n2. Wren")
    assert read_names(path).of(1, 2) == "Wren"


def test_a_bare_name_has_no_seat_even_after_a_numbered_one(tmp_path):
    names = read(tmp_path, b"5,Fox\nWren")
    assert [(entry.name, entry.seat) for entry in names.entries] == [("Fox", 5), ("Wren", None)]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"\n49,Wren", "row 2: seat 49 is not from 1 to 48"),
        (b"17,1,Fox", "table 17 is not"),
        (b"1,Fox\n1,Wren", "row 2: seat 1 is named twice: see row 1"),
        (b"Fox,1", "SEAT,NAME"),
        (b"1Fox", "put a comma"),
        (b"Alder,Otter,7B", "add a row of headings"),
        (b"Name\nAlder, Otter", "row 2: it has more cells"),
        (b"Name      Medical\nOtter     asthma", "row 1 has columns lined up with spaces"),
        (b"7B\nMedical  Pupil\nasthma   Otter", "row 2 has columns lined up with spaces"),
        (b"Name Medical\nOtter asthma", "lined up with spaces"),
        (b"Pupil,Contact,Name,Phone\nOtter,Mother,Vole,1", "under Pupil or Name"),
        (b"Forename,Contact,Name\nOtter,Mother,Vole", "under Forename or Name"),
        (b"Medical,Name\nasthma, nuts,Otter", "row 2: it has more cells"),
        (b"Medical,Name,Notes\nasthma, nuts,Otter,\n,Heron,", "row 2: it has more cells"),
        (b'Name,Medical\n"Otter,asthma\nHeron,ADHD"', "joins rows 2 to 3"),
        (b'Name,Medical\n"Otter,asthma"', "row 2: it is all in one pair"),
        (b"Name,Name\nAlder,Otter", "rename or delete one"),
        (b'Name,Notes\nOtter,"Late\nHeron,', "row 2 is never closed"),
        (b"name,board\nOtter,1.23457E+15", "take it for a number"),
        (f"name,board\nOtter,{ONE}\nHeron,{ONE}".encode(), "named twice"),
        (b"1," + b"x" * 41, "at most 40"),
        (b"PK\3\4\0\0", "not an .xlsx file"),
        (b"\xd0\xcf\x11\xe0\0\0", "not CSV, text or .xlsx"),
        (b"\n", "holds no names"),
    ],
)
def test_a_faulty_list_is_refused_with_the_cause(tmp_path, data, complaint):
    with pytest.raises(UserError, match=complaint):
        read(tmp_path, data)


@pytest.mark.parametrize(
    ("file", "seated"),
    [
        ("seat-number-heading.csv", ["Heron", "Vole", "Otter"]),
        ("table-and-name.csv", ["Vole", "Wren"]),
        ("one-column-heading.csv", ["Otter", "Heron"]),
        ("seat-pupil.csv", ["Otter", "Heron"]),
        ("surname-forename.csv", ["Otter A", "Heron", "Otter C"]),
        ("two-line-note.csv", ["Otter", "Heron"]),
        ("n-canvas.csv", ["Alder, Otter", "Birch, Heron"]),
        ("n-name-vorname.csv", ["Otter", "Reiher", "Wiesel"]),
        ("n-powerschool.csv", ["Alder, Otter", "Birch, Heron"]),
        ("n-teams.csv", ["Otter Alder", "Heron Birch"]),
        ("polish-code-page.csv", ["Łasica", "Żółw"]),
        ("comma-in-a-name.tsv", ["Birch, Heron", "Alder, Otter"]),
    ],
)
def test_a_schools_export(file, seated):
    assert in_order(read_names(LISTS / file, may_be_plain=True), 2) == seated


def test_a_name_holds_at_its_own_site_alone():
    names = read_names(LISTS / "sites.csv")
    assert [names.at(s).of(1, 1) for s in ("school", "Library", "a")] == ["Otter", "Heron", None]
    with pytest.raises(UserError, match="library and school: choose with --site"):
        read_site_names(LISTS / "sites.csv", None)


def test_a_name_follows_its_boards_to_any_seat(tmp_path):
    text = f"Name,Board,Seat\nOtter,{ONE.upper()},3\nOtter,0000-0000-0000-00a2,\nHeron,,1\nVole,,"
    names = read(tmp_path, text.encode())
    places = [(1, ONE), (9, OTHER), (1, None), (3, "f" * 16), (2, None)]
    assert [names.of(1, *place) for place in places] == ["Otter", "Otter", "Heron", None, None]


def test_a_workbook_is_read_from_the_one_sheet_that_has_a_list(tmp_path):
    def saved():
        book.save(file := io.BytesIO())
        return file.getvalue()

    book = Workbook()
    book.active.append(["Exported on Tuesday"])
    rows = [["7B"], [], [None, "Surname", "Forename", "Seat"], [None, "Ash", "Zoë", 2.0]]
    sheet = book.create_sheet()
    for row in [*rows, [None, "Alder", "Zoë", 1]]:
        sheet.append(row)
    names = read(tmp_path, saved())
    assert [entry.name for entry in names.entries] == ["Zoë As", "Zoë Al"]
    assert names.of(1, 1) == "Zoë Al"
    book.copy_worksheet(sheet)
    with pytest.raises(UserError, match="it has 2 sheets"):
        read(tmp_path, saved())


def test_a_guess_at_the_encoding_is_never_silent(tmp_path, capsys):
    assert read(tmp_path, "Jiří".encode("cp1250")).entries[0].name == "Jiří"
    assert "Windows-1250" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "names", "note"),
    [
        ("Otter List\nHeron Birch", ["Heron Birch"], "passed over as a title or a total: row 1"),
        ("Name\nOtter\nOtter", ["Otter", "Otter"], "row 3: row 2 has this name too"),
        ("Full Name,User Action\nOtter,Joined\nOtter,Left", ["Otter"], "row 3 is left out"),
    ],
)
def test_no_child_is_dropped_or_doubled_without_a_note(text, names, note):
    notes = []
    assert [each.name for each in read_entries(text.encode(), "7B", notes.append)] == names
    assert note in notes[0]


def test_namesakes_get_as_little_of_their_surnames_as_tells_them_apart():
    text = b"Name,Surname\nSam,Smythe\nSam,Jones\nAnn,Smith\nSam,Smith\nSam,Sm\nSam,Stone"
    names = [each.name for each in read_entries(text, "7B", print)]
    assert names == ["Sam Smy", "Sam J", "Ann", "Sam Smi", "Sam Sm", "Sam St"]


def test_a_name_above_one_tables_first_seat_is_no_title(tmp_path):
    names = read(tmp_path, b"Otter\n1,1,Fox")
    assert [entry.name for entry in names.entries] == ["Otter", "Fox"]


@pytest.mark.parametrize(
    ("text", "names", "note"),
    [
        ("Otter   Ash\nVole    Elm", ["Otter Ash", "Vole Elm"], "each whole line is a name"),
        ("Name\nOtter\nClass 7B\nVole", ["Otter", "Vole"], "a total: row 3"),
        ("1,Fox\n49,Wren", ["Fox"], "row 2 is left out: seat 49"),
        ("Name,Role\nVole,Organizer\nFox,Attendee", ["Fox"], "row 2 is left out"),
        ("Name\nYear 7\nYear 8\nStaff", ["Year 7", "Year 8", "Staff"], ""),
    ],
)
def test_a_doubtful_reading_brings_a_note(tmp_path, capsys, text, names, note):
    assert [entry.name for entry in read(tmp_path, text.encode()).entries] == names
    said = capsys.readouterr().err
    assert note in said if note else not said


def test_a_workbooks_hidden_rows_and_empty_formulas_are_never_silent(tmp_path, capsys):
    book = Workbook()
    for row in (["Name", "Age"], ["Otter", "=5+6"], ["Heron"]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(path := tmp_path / "7B.xlsx")
    assert len(read_names(path, may_be_plain=True).entries) == 2
    assert "row 3: it is hidden" in capsys.readouterr().err
    book.active.append(["=A2"])
    book.save(path)
    with pytest.raises(UserError, match="row 4: cell A4 is a formula with no saved value"):
        read_names(path)


@pytest.mark.parametrize("cell", ["AQA", "7"])
def test_a_board_column_with_no_ids_leaves_a_plain_list(cell):
    notes = []
    entries = read_entries(f"Name,Board\nOtter,{cell}\nHeron,".encode(), "list", notes.append)
    assert [(each.name, each.seat) for each in entries] == [("Otter", None), ("Heron", None)]
    assert len(notes) == 1
    assert "Board holds no ids" in notes[0]
