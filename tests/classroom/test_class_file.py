"""A class on the disk: opening it, refusing it, switching to another, and a disk that fills."""

import sqlite3
import stat
from contextlib import closing

import openpyxl
import pytest

from bittable.app.worker import class_files
from bittable.classroom.class_file import ClassFile
from bittable.classroom.class_folder import ClassFolder, read_class
from gateway.errors import UserError
from tests.classroom.school import first_week, hand_out, marks, take_quiz
from tests.web.lesson import Lesson
from tests.web.servers import run


@pytest.fixture(scope="module")
def stored():
    return first_week().stored()


def changed(data, statement):
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(data)
        database.execute(statement)
        return database.serialize()


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: b"", "not a class file"),
        (lambda data: b"Name,Surname\nOtter,Avon\n" * 9, "not a class file"),
        (lambda data: changed(data, "PRAGMA application_id = 7"), "not a class file"),
        (lambda data: changed(data, "PRAGMA user_version = 2"), "a later release"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-8192] + bytes(8192), "damaged"),
        (lambda data: changed(data, "DROP TABLE carried"), "damaged"),
        (lambda data: changed(data, "UPDATE class SET value = '7' WHERE key = 'table'"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(tmp_path, stored, spoil, reason):
    path, data = tmp_path / "7.bittable", spoil(stored)
    path.write_bytes(data)
    for opener in (lambda: ClassFolder(path, 1, print), lambda: read_class(path)):
        with pytest.raises(UserError, match=f"7.bittable: .*{reason}.*has not been changed"):
            opener()
    assert path.read_bytes() == data


def test_one_that_is_in_use_can_be_read_and_not_written(tmp_path):
    path = tmp_path / "7.bittable"
    with ClassFolder(path, 1, print):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert read_class(path).name == "7"
        with pytest.raises(UserError, match="another `bittable play` is using"):
            ClassFolder(path, 1, print)
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(UserError, match="another program is using it"):
            ClassFolder(path, 1, print)


def test_the_console_switches_class_and_finds_one_however_its_name_is_typed(tmp_path, stored):
    (tmp_path / "Year 7.bittable").write_bytes(stored)
    with ClassFolder(tmp_path / "table1.bittable", 1, print) as classes:
        lesson = Lesson(classes.file)
        lesson.pages.classes = classes
        for typed, name, children in (("year7", "Year 7", 4), ("8/B", "8 B", 0)):
            lesson.command("open_class", name=typed)
            shown = lesson.console["class"]
            assert (shown["name"], len(shown["children"])) == (name, children)
        lesson.command("classes")
        assert lesson.console["classes"]["names"] == ["table1", "Year 7"]
        assert "Give the class a name" in lesson.console.send("open_class", name="../")


def test_a_class_with_a_long_name_from_its_file_opens_in_the_console_and_the_app(tmp_path):
    name = "Year 7 Computing, set 2, Tuesday, period 4"
    with ClassFolder(path := tmp_path / f"{name}.bittable", 1, print):
        assert class_files.read_class(str(path), "")["name"] == name
    with ClassFolder(tmp_path / "table1.bittable", 1, print) as classes:
        classes.switch(name, lambda file: None)
        assert classes.path == path
        with pytest.raises(UserError, match="at most 40"):
            classes.switch(f"{name}, new", lambda file: None)


def test_a_lesson_goes_on_when_the_disk_fills_and_is_all_there_once_it_has_room(tmp_path):
    path = tmp_path / "7.bittable"
    with ClassFolder(path, 1, print) as classes:
        lesson = Lesson(classes.file)
        boards = hand_out(lesson, [0, 1, 2, 3])
        classes.file.rows("PRAGMA query_only = ON")  # SQLite then refuses every write
        take_quiz(lesson, boards)
        assert classes.file.trouble and not ClassFile.read(path).rows("SELECT * FROM results")
        classes.file.retry()
        assert not classes.file.trouble
    assert list(marks(Lesson(ClassFile.read(path))).values()) == [["3"], ["2"], ["1"], ["0"]]


def test_the_command_gives_what_the_markbook_does_and_names_stay_text(tmp_path, stored):
    lesson = Lesson(ClassFile.from_bytes(stored))
    lesson.markbook().send("rename", pupil=1, name="=1+1", surname="[red]Ż")
    (tmp_path / "7.bittable").write_bytes(lesson.stored())
    printed = run(tmp_path, "marks", "7.bittable", "--csv").stdout.splitlines()
    assert printed == lesson.download("marks").splitlines()
    assert printed[1] == "'=1+1,[red]Ż,A1,3"
    assert run(tmp_path, "marks", "7.bittable").stdout.splitlines()[3].split() == [
        "=1+1", "[red]Ż", "A1", "3",
    ]  # fmt: skip
    assert run(tmp_path, "marks", "7.bittable", "--xlsx", "7.xlsx").returncode == 0
    row = openpyxl.load_workbook(tmp_path / "7.xlsx")["Marks"][2]
    assert [(cell.value, cell.data_type) for cell in row[::3]] == [("=1+1", "s"), (3, "n")]
    assert "it needs --xlsx" in run(tmp_path, "marks", "7.bittable", "--force").stderr
    assert "no such class file" in run(tmp_path, "marks", "8.bittable").stderr
