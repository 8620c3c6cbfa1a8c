"""The frames of results that the class file has, and the radio log does not have yet.

They are stored with those results. If the run is killed before they reach the log, the next run
logs them, so that a replay has every result that the class has.
"""

from collections.abc import Callable
from contextlib import suppress

from bittable.classroom.class_file import ClassFile
from protocol.chaskey import chaskey_tagger
from protocol.frames import HEADER_SIZE, JOIN, KIND_AT, LOCKED, SERIAL_AT, SESSION_AT
from protocol.lock import locked

MOST_FRAMES = 256
_KEY = "unlogged"


class Unlogged:
    def __init__(self, file: ClassFile, key: bytes) -> None:
        self._file = file
        self._tagger: Callable[[bytes], bytes] | None = chaskey_tagger(key) if key else None
        self._frames: list[bytes] = []
        with suppress(TypeError, ValueError):
            self._frames = [bytes.fromhex(frame) for frame in file[_KEY] or ()]
        self._last_runs = self._frames

    def take_last_runs(self) -> list[bytes]:
        frames, self._last_runs = self._last_runs, []
        return frames

    def add(self, frames: list[bytes]) -> None:
        """As the dealer makes them, before any lock."""
        if frames:
            sent = [locked(frame, self._tagger) if self._tagger else frame for frame in frames]
            self._keep([*self._frames, *sent][-MOST_FRAMES:])

    def note_logged(self, frame: bytes) -> None:
        if self._frames and len(frame) > HEADER_SIZE and frame[KIND_AT] & ~LOCKED < JOIN:
            last = self._frames[-1]
            is_same_boot = frame[SESSION_AT:SERIAL_AT] == last[SESSION_AT:SERIAL_AT]
            if is_same_boot and frame[SERIAL_AT:HEADER_SIZE] >= last[SERIAL_AT:HEADER_SIZE]:
                self._keep([])

    def _keep(self, frames: list[bytes]) -> None:
        self._frames = frames
        self._file[_KEY] = [frame.hex() for frame in frames]
