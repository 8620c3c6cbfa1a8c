"""The file that holds a locked table's key."""

import re
from json import detect_encoding
from pathlib import Path

from gateway.advice import FileProblem
from gateway.errors import UserError

_LARGEST_FILE = 4096
_LINE = re.compile(r"bittable-key-v(\d+)\s+(\S+)", re.IGNORECASE)


def key_line(key: bytes) -> str:
    return f"bittable-key-v1 {key.hex()}\n"


def read_key(path: Path) -> bytes:
    """The key's 16 bytes. No message quotes the file, since it is a secret."""
    try:
        with open(path, "rb") as file:
            data = file.read(_LARGEST_FILE)
    except OSError as error:
        raise UserError(f"cannot read the key file {path}: {error.strerror}") from None
    text = data.decode(detect_encoding(data), "replace")
    found = {(version, digits.lower()) for version, digits in _LINE.findall(text)}
    if not found:
        raise UserError(FileProblem.NOT_A_KEY.advice(path=path))
    if len(found) > 1:
        raise UserError(f"{path} holds more than one key: keep only this table's line")
    version, digits = found.pop()
    if version != "1":
        raise UserError(FileProblem.NEWER_KEY.advice(path=path, version=version))
    if not re.fullmatch("[0-9a-f]{32}", digits):
        raise UserError(f"the key in {path} is damaged: it should be 32 hexadecimal digits")
    return bytes.fromhex(digits)
