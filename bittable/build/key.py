"""Makes a locked table's key, and remembers where the last one was."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from gateway.keyfile import key_line
from protocol.chaskey_mode import KEY_SIZE


def make_key_file(path: Path) -> bool:
    """Writes a new key that only its owner may read. False, and no change, if the file exists."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        return False
    try:
        with open(descriptor, "w", encoding="ascii") as file:
            file.write(key_line(secrets.token_bytes(KEY_SIZE)))
    except OSError:
        path.unlink()  # half a key would stop every later build
        raise
    return True


def remember_key_file(path: Path, note: Path) -> None:
    """`note` gets the file's place, and never the key. A build can do without it."""
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(path.resolve()))


def last_key_file(note: Path) -> Path | None:
    """None if it has gone."""
    with suppress(OSError, ValueError):
        path = Path(os.fsdecode(note.read_bytes()))
        return path if path.is_file() else None
    return None
