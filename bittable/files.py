"""Replaces a file in one step, so that a full disk or a pulled card leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def draft_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.part")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A draft, which takes the name `path` once the block has ended without an error.

    Only its owner can read a `private` file.
    """
    draft = draft_path(path)
    try:
        draft.unlink(missing_ok=True)  # one left by a crash would keep its permissions
        mode = 0o600 if private else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
