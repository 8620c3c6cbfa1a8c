"""A class as one SQLite file. docs/formats.md describes the tables.

A change is on the disk when its `with` block ends. If the disk refuses one, the class moves into
memory with that change, and `retry` moves it back.

The keys of the table `class`, beside `name`:

    table          the settings, the seats, the code and the phones' tokens: see `stored.py`
    quiz           the loaded questions, their pictures as `data:` URLs, and the seed of the shuffle
    quiz_progress  how many of them have been marked
    cleared_after  the last round before the scores were cleared
    list_given     a digest of the last list that `--names` gave
    boards_listed  one of the last list's boards
    saved_table    one of the saved table that the class came from
    listed_as      a pupil for the digest of each listed name, so a renamed child is known again
    unlogged       frames of stored results that the radio log lacks; the next run logs them
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from bittable.files import replacing
from gateway.errors import UserError

SUFFIX = ".bittable"
APPLICATION_ID = int.from_bytes(b"BTCL")
VERSION = 1
BUSY_SECONDS = 2
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE class (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE pupils (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, surname TEXT NOT NULL,
    school_id TEXT NOT NULL, position INTEGER, is_bot INTEGER NOT NULL
);
CREATE TABLE holdings (
    id INTEGER PRIMARY KEY, board TEXT NOT NULL, since INTEGER NOT NULL,
    pupil INTEGER REFERENCES pupils ON DELETE SET NULL
);
CREATE TABLE games (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, title TEXT NOT NULL, started INTEGER NOT NULL,
    table_number INTEGER NOT NULL, settings TEXT NOT NULL
);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL,
    session INTEGER NOT NULL, round INTEGER NOT NULL, time INTEGER NOT NULL, text TEXT,
    answers TEXT, right_answers TEXT, is_over INTEGER NOT NULL, is_void INTEGER NOT NULL
);
CREATE INDEX rounds_of_game ON rounds (game);
CREATE INDEX rounds_on_air ON rounds (session, round);
CREATE TABLE results (
    round INTEGER NOT NULL REFERENCES rounds,
    pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE, seat INTEGER NOT NULL, board TEXT,
    time INTEGER NOT NULL, choice INTEGER, won INTEGER NOT NULL, points INTEGER NOT NULL,
    details TEXT, PRIMARY KEY (round, pupil)
) WITHOUT ROWID;
CREATE TABLE carried (
    pupil INTEGER NOT NULL REFERENCES pupils ON DELETE CASCADE, game TEXT NOT NULL,
    points INTEGER NOT NULL, won INTEGER NOT NULL, played INTEGER NOT NULL
);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY, time INTEGER NOT NULL, round INTEGER NOT NULL REFERENCES rounds,
    kind TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL
);
"""
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")


@contextmanager
def naming_the_class(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, UserError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UserError(
            f"cannot open the class {path}: {cause}. It has not been changed."
        ) from None


def _connect(place: str = ":memory:") -> sqlite3.Connection:
    database = sqlite3.connect(place, BUSY_SECONDS, isolation_level=None, uri=True)
    database.row_factory = sqlite3.Row
    return database


def _check(database: sqlite3.Connection) -> None:
    """Raises UserError, with the cause. It only reads."""
    try:
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise UserError("it is not a class file")
        if database.execute("PRAGMA user_version").fetchone()[0] != VERSION:
            raise UserError("a later release of bittable wrote it, so upgrade to open it")
        with closing(_connect()) as empty:
            empty.executescript(_SCHEMA)
            is_whole = _tables(database) == _tables(empty)
        if not is_whole or database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise UserError("it is damaged")
    except sqlite3.DatabaseError as error:
        causes = {
            "SQLITE_NOTADB": "it is not a class file",
            "SQLITE_BUSY": "another program is using it",
        }
        raise UserError(causes.get(error.sqlite_errorname, "it is damaged")) from None


def _tables(database: sqlite3.Connection) -> set[str]:
    query = "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"
    return {row[0] for row in database.execute(query)}


class ClassFile:
    def __init__(self, database: sqlite3.Connection, path: Path | None = None) -> None:
        """Use `new`, `from_bytes`, `open` or `read`."""
        self.path = path
        """None for one that is only in memory, whose owner stores `to_bytes()`."""
        self.changes = 0
        self.trouble = ""
        """Why the disk lacks the latest changes, if it does."""
        self._use(database)
        self._change: list[tuple[str, Any]] | None = None  # its statements so far

    @classmethod
    def new(cls, name: str = "") -> "ClassFile":
        database = _connect()
        database.executescript(_SCHEMA)
        made = cls(database)
        made["name"] = name
        return made

    @classmethod
    def from_bytes(cls, data: bytes) -> "ClassFile":
        database = _connect()
        if data:
            database.deserialize(data)
        _check(database)
        return cls(database)

    @classmethod
    def open(cls, path: Path) -> "ClassFile":
        """To change it. The caller must keep other writers away."""
        path.open("rb").close()  # for the system's own word on why it cannot be
        database = _connect(f"{path.resolve().as_uri()}?mode=rw")
        try:
            _check(database)
        except UserError:
            database.close()
            raise
        return cls(database, path)

    @classmethod
    def read(cls, path: Path) -> "ClassFile":
        """A copy in memory, so that a lesson which is writing the file does not wait long."""
        copy = cls.open(path)
        copy._move_into_memory()
        copy.path = None
        return copy

    def keep_at(self, path: Path) -> None:
        """For one that is in memory. Only its owner may read the file, since it has names."""
        self.path = path
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, private=True) as file:
                file.write(self.to_bytes())
            self._database.close()
        except OSError as error:
            self.trouble = str(error.strerror)
        else:
            self._use(_connect(f"{path.resolve().as_uri()}?mode=rw"))
            self.trouble = ""

    def retry(self) -> None:
        """Also notices a file that has been deleted, or whose drive has been pulled out."""
        if self.path and not self.trouble and not self.path.exists():
            self._move_into_memory()
            self.trouble = "the file has gone"
        if self.path and self.trouble:
            self.keep_at(self.path)

    def to_bytes(self) -> bytes:
        return self._database.serialize()

    def close(self) -> None:
        self._database.close()

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        return self._database.execute(query, values).fetchall()

    def each(self, query: str, *values: Any) -> Iterable[sqlite3.Row]:
        """For more rows than are worth keeping."""
        return self._database.execute(query, values)

    def __getitem__(self, key: str) -> Any:
        """A value of the `class` table; None if it has none."""
        found = self.rows("SELECT value FROM class WHERE key = ?", key)
        return json.loads(found[0][0]) if found else None

    def __setitem__(self, key: str, value: Any) -> None:
        self.run("REPLACE INTO class VALUES (?, ?)", key, json.dumps(value))

    def run(self, statement: str, *values: Any) -> int:
        """One statement of a change. Returns the id of a row that it has inserted."""
        with self.change():
            return self._execute(statement, values).lastrowid or 0

    @contextmanager
    def change(self) -> Iterator[None]:
        """All that is run inside it is stored, or none of it. One inside another is part of it."""
        if self._change is not None:
            yield
            return
        self._change = []
        try:
            self._execute("BEGIN", ())
            yield
            self._execute("COMMIT", ())
            self.changes += 1
        finally:
            self._change = None
            self._database.rollback()

    def _execute(self, statement: str, values: Any) -> sqlite3.Cursor:
        assert self._change is not None
        try:
            cursor = self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            if self.trouble or not self.path or not error.sqlite_errorname.startswith(_DISK_FAULTS):
                raise
            self._database.rollback()
            self._move_into_memory()
            self.trouble = str(error)
            for earlier in self._change:
                self._database.execute(*earlier)
            cursor = self._database.execute(statement, values)
        self._change.append((statement, values))
        return cursor

    def _move_into_memory(self) -> None:
        with closing(self._database) as on_disk:
            in_memory = _connect()
            on_disk.backup(in_memory)
        self._use(in_memory)

    def _use(self, database: sqlite3.Connection) -> None:
        # The rollback journal is used, not a write-ahead log, so that the one file has everything.
        self._database = database
        database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
