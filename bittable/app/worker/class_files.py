"""Reads the files of a class that the page hands over, and makes the bytes of a new class."""

from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from bittable.classroom.class_file import ClassFile, naming_the_class
from bittable.classroom.register import plain_text
from bittable.classroom.saved_table import from_saved_table
from bittable.classroom.school_class import check_stored
from bittable.classroom.stored import FAULTS, Within, structured
from bittable.sheets.class_list.files import read_list
from bittable.sheets.quiz.files import read_quiz
from gateway.errors import UserError
from gateway.words import Json
from protocol.frames import TABLES

BOARDS_SETTING = "app_boards"


@dataclass(frozen=True)
class Boards:
    """How the class's boards were set up, for the form on a colleague's laptop. It has no key."""

    table: Annotated[int, Within(1, TABLES)]
    lock: bool
    laptop_deals: bool


def open_class(path: str, name: str = "") -> ClassFile:
    """A class file or a saved table, in memory. The latter has no name, so it is given `name`."""
    given = Path(path)
    data = given.read_bytes()
    with naming_the_class(given.name):
        if _is_saved_table(data):
            return from_saved_table(data, name or given.stem)
        file = ClassFile.from_bytes(data)
        check_stored(file)
    return file


def read_class(path: str, name: str) -> Json:
    """What the page needs to know of it, and its bytes as a class file."""
    with closing(open_class(path, name)) as file:
        boards = None
        with suppress(*FAULTS):
            boards = asdict(structured(file[BOARDS_SETTING], Boards))
        return {
            "name": plain_text(str(file["name"] or "")) or Path(path).stem,
            "boards": boards,
            "is_saved_table": _is_saved_table(Path(path).read_bytes()),
            "bytes": file.to_bytes(),
        }


def new_class(name: str) -> bytes:
    with closing(ClassFile.new(name)) as file:
        return file.to_bytes()


def is_class_list(path: str) -> bool:
    """Rather than questions. A file that is neither counts as questions, whose faults are shown."""
    data, usable = Path(path).read_bytes(), []
    for reader in (read_quiz, read_list):
        try:
            usable.append([item for item in reader(path, data).items if not item.fault])
        except UserError:
            usable.append([])
    questions, children = usable
    return not questions and bool(children) and not any("?" in c.fields["name"] for c in children)


def _is_saved_table(data: bytes) -> bool:
    return data.lstrip().startswith(b"{")
