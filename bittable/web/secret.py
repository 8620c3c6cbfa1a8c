"""The user's secret, from which the keys of the host and of each class are derived."""

import hmac
import json
import secrets
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from bittable.files import replacing
from bittable.folders import settings_folder
from bittable.messages import say
from gateway.errors import UserError

FILE_NAME = "secret.json"
SECRET_BYTES = 32
KEY_DIGITS = 24
LOCK_SECONDS = 5
_HEADING = {"format": "bittable-secret", "version": 1}


def user_secret() -> bytes:
    """Made on first use. A service may have no folder of its own, and must still start."""
    path = settings_folder() / FILE_NAME
    try:
        if not path.exists():
            _make(path)
        return read_secret(path)
    except OSError as error:
        say(f"bittable: cannot use {path}: {error.strerror}. Links will end with this command.")
        return secrets.token_bytes(SECRET_BYTES)


def _make(path: Path) -> None:
    """Two commands that start together must end up with the same one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=LOCK_SECONDS):
        if not path.exists():
            with replacing(path, private=True) as file:
                stored = _HEADING | {"secret": secrets.token_hex(SECRET_BYTES)}
                file.write(json.dumps(stored).encode() + b"\n")


def read_secret(path: Path) -> bytes:
    try:
        stored = json.loads(path.read_bytes())
        secret = bytes.fromhex(stored["secret"])
        if _HEADING.items() <= stored.items() and len(secret) == SECRET_BYTES:
            return secret
    except (ValueError, LookupError, TypeError):
        pass
    raise UserError(
        f"{path} is damaged, or is from a later release. "
        "Delete it to get a new one; links that you gave out will then show no names."
    )


@lru_cache(maxsize=16)  # a key is checked before every message that a socket sends
def derive_key(secret: bytes, *purpose: str) -> str:
    return hmac.new(secret, json.dumps(purpose).encode(), "sha256").hexdigest()[:KEY_DIGITS]
