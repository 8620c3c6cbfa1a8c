"""Finds and opens class files on a disk, and keeps a second command from writing the same one."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from bittable.classroom.class_file import SUFFIX, ClassFile, naming_the_class
from bittable.classroom.downloads import file_name
from bittable.classroom.register import clean_name, plain_text
from bittable.classroom.saved_table import FORMAT, LARGEST_SAVED_TABLE, from_saved_table
from bittable.classroom.school_class import SchoolClass, check_stored
from gateway.errors import UserError

DEFAULT_FOLDER = Path("saved-tables")
_SQLITE = b"SQLite format 3\0"


def _start_of(path: Path, size: int) -> bytes | None:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except FileNotFoundError:
        return None


def is_class(path: Path) -> bool:
    """A class file or a saved table, as far as its name and its first bytes show."""
    with suppress(OSError):
        return path.suffix in (SUFFIX, ".json") or _start_of(path, len(_SQLITE)) == _SQLITE
    return False


def class_path(given: Path) -> Path:
    """A saved table is never written again: its class is kept beside it."""
    with suppress(OSError):
        start = _start_of(given, len(_SQLITE))
        is_saved_table = start.lstrip().startswith(b"{") if start else given.suffix == ".json"
        return given.with_suffix(SUFFIX) if is_saved_table else given
    return given


def _load(given: Path, opener: Callable[[Path], ClassFile]) -> ClassFile | None:
    """None if there is no such class yet. One from a saved table is only in memory."""
    path = class_path(given)
    with naming_the_class(given):
        old = _start_of(given, LARGEST_SAVED_TABLE + 1) if path != given else None
        if path == given and given.suffix == SUFFIX and _start_of(path, 1) == b"{":
            raise UserError("it is a saved table, so give it a name that ends in .json")
        if _start_of(path, 1) is None:
            return None if old is None else from_saved_table(old, given.stem)
    with naming_the_class(path):
        file = opener(path)
        try:
            check_stored(file)
            if old is not None and file["saved_table"] != sha256(old).hexdigest():
                raise UserError(f"it was not made from this {given.name}, so rename one of the two")
        except UserError:
            file.close()
            raise
        return file


def read_class(path: Path) -> SchoolClass:
    """A copy, for reading. It may be a saved table, and a lesson may be using it."""
    if not (file := _load(path, ClassFile.read)):
        raise UserError(f"{path}: there is no such class file")
    return SchoolClass(file, lambda: 0)


class ClassFolder:
    """The class that a command has open, and the others beside it."""

    def __init__(self, given: Path | None, table: int, notify: Callable[[str], None]) -> None:
        self.is_default = given is None
        usual = given or DEFAULT_FOLDER / f"table{table}.json"
        for number in count(1):
            wanted = usual if number == 1 else usual.with_stem(f"{usual.stem}-{number}")
            if not given and class_path(wanted).exists():
                wanted = class_path(wanted)
            if lock := _claim(class_path(wanted)):
                break
            if given:
                raise UserError(
                    f"another `bittable play` is using {class_path(given)}. "
                    "Stop that one, or give another file with --state."
                )
        assert lock
        self._lock: FileLock = lock
        self.file = _open(wanted, lock)
        if number > 1:
            taken = class_path(usual)
            notify(
                f"Another `bittable play` has {taken}, so this one uses {self.path}. See --state."
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.file.close()
        self._lock.release()

    @property
    def path(self) -> Path:
        assert self.file.path
        return self.file.path

    def others(self) -> list[str]:
        return sorted({path.stem for path in self._classes()} - {self.path.stem}, key=str.casefold)

    def switch(self, name: str, take: Callable[[ClassFile], None]) -> None:
        """To the class of that name, however it is spaced or capitalised, or else to a new one."""
        if not _letters(name := plain_text(name)):
            raise UserError("Give the class a name.")
        if self.file.trouble:
            raise UserError("This class is not saved yet. Make room for it first.")
        same = [path for path in self._classes() if _letters(path.stem) == _letters(name)]
        same.sort(key=lambda path: (path.stem != name, path.suffix != SUFFIX))
        wanted = same[0] if same else self.path.with_name(file_name(clean_name(name), SUFFIX))
        if class_path(wanted) == self.path:
            return
        if not (lock := _claim(class_path(wanted))):
            raise UserError(f"Another `bittable play` is using {wanted.stem}.")
        file = _open(wanted, lock)
        try:
            take(file)
        except UserError:
            file.close()
            lock.release()
            raise
        self.__exit__()
        self._lock, self.file, self.is_default = lock, file, False

    def _classes(self) -> Iterator[Path]:
        yield from self.path.parent.glob(f"*{SUFFIX}")
        for path in self.path.parent.glob("*.json"):
            with suppress(OSError):
                if FORMAT.encode() in (_start_of(path, LARGEST_SAVED_TABLE) or b""):
                    yield path


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _claim(path: Path) -> FileLock | None:
    real = Path(os.path.realpath(path))
    lock = FileLock(real.parent / f".{real.name}.lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        return None
    except (OSError, NotImplementedError):
        pass  # the game goes on, and the console will say that the folder cannot be written
    return lock


def _open(wanted: Path, lock: FileLock) -> ClassFile:
    try:
        file = _load(wanted, ClassFile.open) or ClassFile.new(wanted.stem)
    except UserError:
        lock.release()
        raise
    if not file.path:
        file.keep_at(class_path(wanted))
    return file
