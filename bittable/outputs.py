"""The one rule for a command's output: without --force, only bittable's own file is replaced.

A file is bittable's own while it holds exactly what bittable wrote there. So a digest of each
output is recorded in the user's settings folder, which serves for every format.
"""

import hashlib
import io
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from bittable.files import draft_path, replacing
from bittable.folders import settings_folder
from bittable.signatures import has_signature, irreplaceable_kind
from gateway.errors import UserError


def check_output(path: Path, force: bool) -> None:
    """`writing` calls it too. A command calls it first if its work takes long."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file.")
    if path.is_file() and (kind := irreplaceable_kind(path)):
        raise UserError(f"{path} is {kind}, which is never replaced. Give another name.")
    if not force and path.is_file() and path.stat().st_size and not _is_own(path):
        raise UserError(
            f"{path} already exists, and bittable did not write it, or it has been changed since. "
            "Move it away, or add --force to replace it."
        )


@contextmanager
def writing(path: Path, force: bool, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the name `path` only once it is complete."""
    check_output(path, force)
    if path.exists() and not path.is_file():  # a pipe or a device must not be renamed over
        with path.open("wb") as file:
            yield file
        return
    if not path.parent.is_dir():
        raise UserError(f"cannot write {path}: there is no folder {path.parent}")
    target = path.resolve()
    try:
        with replacing(target, private=private) as file:
            yield file
    except OSError as error:
        if error.filename not in (None, str(draft_path(target))):
            raise  # it is about an input
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    with suppress(OSError):  # without the record, the next run asks for --force
        record = _record_of(target)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_bytes(_record_line(target))


@contextmanager
def writing_text(path: Path, force: bool) -> Iterator[TextIO]:
    """Text that UTF-8 cannot hold, as in the name of a file from an old system, becomes "?"."""
    with writing(path, force) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
        try:
            yield text
        finally:
            text.detach()


def write_files(
    folder: Path, files: Mapping[str, bytes], force: bool, private: bool = False
) -> None:
    """Replaces none of them until all are written, so a full disk leaves the last set whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as drafts:
        for name, data in files.items():
            draft = drafts.enter_context(writing(folder / name, force, private))
            draft.write(data)
            draft.flush()


def are_one_file(one: Path, other: Path) -> bool:
    """Neither need exist. Case is then ignored, as the disks of Windows and macOS ignore it."""
    if os.path.exists(one) and os.path.exists(other):
        return one.is_file() and one.samefile(other)
    return os.path.realpath(one).casefold() == os.path.realpath(other).casefold()


def _is_own(path: Path) -> bool:
    record = _record_of(path.resolve())
    if os.path.exists(record):
        return record.read_bytes() == _record_line(path)
    return has_signature(path)


def _record_of(target: Path) -> Path:
    return settings_folder() / "written" / hashlib.sha256(os.fsencode(target)).hexdigest()


def _record_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return f"bittable-written-v1 {hashlib.file_digest(file, 'sha256').hexdigest()}\n".encode()
