"""Locked tables: a radio that tags what it sends, and checks what it hears.

Replays are not stopped here. The links' serials, tokens and prompts do that, and the tag only
keeps a stranger from altering them.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from protocol.frames import KIND_AT, LOCKED, TAG_SIZE

if TYPE_CHECKING:
    from protocol.tuning import Radio


def is_authentic(frame: bytes, tagger: Callable[[bytes], bytes]) -> bool:
    """Whether a frame, as it was on the air, comes from a holder of the key."""
    return frame.endswith(tagger(frame[:-TAG_SIZE])[:TAG_SIZE])


def _with_kind(frame: bytes, kind: int) -> bytes:
    changed = bytearray(frame)
    changed[KIND_AT] = kind
    return bytes(changed)


def locked(frame: bytes, tagger: Callable[[bytes], bytes]) -> bytes:
    frame = _with_kind(frame, frame[KIND_AT] | LOCKED)
    return frame + tagger(frame)[:TAG_SIZE]


class LockedRadio:
    """Makes a locked table look like an open one to the node above it."""

    def __init__(self, radio: "Radio", tagger: Callable[[bytes], bytes]) -> None:
        self.config = radio.config
        self._radio = radio
        self._tagger = tagger

    def send_bytes(self, frame: bytes) -> None:
        self._radio.send_bytes(locked(frame, self._tagger))

    def receive_bytes(self) -> bytes | None:
        """Only an authentic frame loses the LOCKED flag. The links drop any that has it."""
        frame = self._radio.receive_bytes()
        if not frame or len(frame) <= KIND_AT:
            return frame
        if len(frame) > KIND_AT + TAG_SIZE and is_authentic(frame, self._tagger):
            return _with_kind(frame[:-TAG_SIZE], frame[KIND_AT] & ~LOCKED)
        return _with_kind(frame, frame[KIND_AT] | LOCKED)
