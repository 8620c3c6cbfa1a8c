"""Keeps a saved table in a file."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from bittable.web.play.saved import SavedTable, read_saved
from gateway.errors import UserError
from gateway.words import Json

DEFAULT_FOLDER = Path("saved-tables")
LARGEST_FILE = 8 * 1024 * 1024


@contextmanager
def claimed(given: Path | None, table: int, notify: Callable[[str], None]) -> Iterator[Path]:
    """The file to save in, which no other command can have until the block or the process ends."""
    usual = path = given or DEFAULT_FOLDER / f"table{table}.json"
    for number in count(2):
        real = Path(os.path.realpath(path))
        lock = FileLock(real.parent / f".{real.name}.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            if given:
                raise UserError(
                    f"another `bittable play` is saving its table in {given}. "
                    "Stop that one, or give another file with --state."
                ) from None
            path = usual.with_stem(f"{usual.stem}-{number}")
            continue
        except (OSError, NotImplementedError):
            pass  # the game goes on, and saving will say if the folder cannot be written
        break
    if path != usual:
        notify(f"Another `bittable play` has {usual}, so this one uses {path}. See --state.")
    try:
        yield path
    finally:
        lock.release()


def read_state(path: Path) -> SavedTable:
    """A file that cannot be read stops the command, which would otherwise write over it."""
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise UserError("it is too big to be a saved table")
        return read_saved(json.loads(data))
    except FileNotFoundError:
        return SavedTable()
    except OSError as error:
        reason = error.strerror
    except (ValueError, RecursionError):
        reason = "it is not JSON"
    except UserError as error:
        reason = str(error)
    raise UserError(
        f"cannot resume from {path}: {reason}. Move it away, or give another file with --state."
    )


def write_state(path: Path, data: Json) -> None:
    """A crash leaves the old file whole. Only its owner may read it, since it has names."""
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        unfinished.touch(0o600)
        with unfinished.open("w", encoding="utf-8") as file:
            json.dump(data, file, indent=1, sort_keys=True)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
