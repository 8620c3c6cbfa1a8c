"""Tells the frames that an idle table repeats for ever from those that may change something."""

from protocol import frames

SUBJECTS_KEPT = 8 * frames.SEATS
_UPTIME = slice(frames.FLAGS_AT + 1, frames.FLAGS_AT + 5)


class Routine:
    def __init__(self) -> None:
        self._said: dict[tuple[int, bytes], bytes] = {}

    def is_news(self, frame: bytes) -> bool:
        """Unless it says what the last frame on its subject did. A move is always news."""
        if len(frame) <= frames.HEADER_SIZE:
            return True
        kind = frame[frames.KIND_AT] & ~frames.LOCKED
        end = -frames.TAG_SIZE if frame[frames.KIND_AT] & frames.LOCKED else None
        about, body = b"", frame[frames.HEADER_SIZE : end]
        if kind == frames.SEAT_FRAME and any(seat := frame[frames.SEAT_AT : frames.SEAT_AT + 1]):
            about = seat
        elif kind == frames.SEAT_FRAME:  # a refusal
            about = frame[frames.TOKEN_AT : frames.WANT_AT]
        elif kind == frames.JOIN:  # its ending is only for a dealer that has restarted
            about, body = frame[frames.TOKEN_AT : frames.JOIN_SIZE], b""
        elif kind == frames.TABLE_FRAME:
            body = frame[frames.FLAGS_AT : _UPTIME.start] + frame[_UPTIME.stop : end]
        elif kind != frames.RULES_FRAME:
            return True
        before = self._said.pop((kind, about), None)
        said = self._said[kind, about] = frame[: frames.SERIAL_AT] + body
        if len(self._said) > SUBJECTS_KEPT:
            del self._said[next(iter(self._said))]
        return said != before
