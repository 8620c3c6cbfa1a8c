"""Checks frames against a locked table's key."""

from collections.abc import Iterator

from gateway.errors import GatewayError
from gateway.follower import Follower
from protocol.chaskey import chaskey_tagger
from protocol.frames import MAGIC, VERSION
from protocol.lock import is_authentic

_OURS = bytes((MAGIC, VERSION))


def is_forged(frame: bytes, key: bytes) -> bool:
    """Whether it claims to be a bittable frame but was made without the key, if there is one."""
    return bool(key) and frame.startswith(_OURS) and not is_authentic(frame, chaskey_tagger(key))


def trust_notes(table: int, follower: Follower, key: bytes) -> Iterator[str]:
    """What the reader of a whole log should know. It is an error if the key fitted nothing."""
    forged = follower.counts["forged"]
    if forged and follower.boot is None:
        cure = "is that table open, or locked with another?" if key else "give the right --key."
        whose = "the key" if key else "the key that its gateway had"
        raise GatewayError(f"no frame of table {table} fits {whose}: {cure}")
    if forged:
        yield f"Table {table}: frames that failed the key were dropped: {forged:,}."
    if follower.boot and follower.boot.locked and not key:
        yield f"Table {table} is locked, and without --key its frames cannot be verified."
    if follower.other_version is not None:
        yield f"Table {table}: frames of radio protocol {follower.other_version} were not read."
