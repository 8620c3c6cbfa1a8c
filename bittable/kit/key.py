"""Makes a locked table's key."""

import os
import secrets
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
