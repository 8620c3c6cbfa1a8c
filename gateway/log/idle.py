"""Tells an idle table's repeats from news, and leaves them out of the log. It does no I/O.

A dealer repeats itself for as long as it has power. Repeats prove no event, so the log gives the
same events without them, provided that it has the last few before any news: those tell a reader
how recently the dealer was heard.
"""

from gateway.log.record import LogRecord
from gateway.log.repeats import BootKey, place_of
from gateway.recent import Recent
from protocol import frames

IDLE_AFTER_MS = 60_000  # of nothing but repeats
KEEP_EVERY_MS = 60_000
_SILENCE_MS = 3000  # six TABLE frames
_LARGEST_STEP = 256  # of the dealer's serial, from one frame that was heard to the next
_SUBJECTS_KEPT = 16 * frames.SEATS
_MOST_HELD = 256

_UPTIME, _PHASE, _SECONDS_LEFT = slice(13, 17), slice(20, 21), slice(23, 25)  # of a TABLE frame


class Routine:
    def __init__(self) -> None:
        self._said = Recent[tuple[int, bytes], bytes](_SUBJECTS_KEPT)

    def is_news(self, frame: bytes) -> bool:
        """Unless it says what the last frame on its subject did. A move is always news."""
        if len(frame) <= frames.HEADER_SIZE:
            return True
        kind, is_locked = _kind(frame), frame[frames.KIND_AT] & frames.LOCKED
        about, body = b"", bytearray(frame[: -frames.TAG_SIZE] if is_locked else frame)
        if kind == frames.SEAT_FRAME:  # one with no seat is a refusal, about a token
            seat = frame[frames.SEAT_AT : frames.SEAT_AT + 1]
            about = seat if any(seat) else frame[frames.TOKEN_AT : frames.WANT_AT]
        elif kind == frames.JOIN:  # its ending is only for a dealer that has restarted
            about, body = frame[frames.TOKEN_AT : frames.JOIN_SIZE], bytearray()
        elif kind == frames.TABLE_FRAME:
            if body[_PHASE] == bytes((frames.PHASE_WAITING,)):  # its timer goes round and round
                del body[_SECONDS_LEFT]
            del body[_UPTIME]
        elif kind != frames.RULES_FRAME:
            return True
        before = self._said.get((kind, about))
        said = frame[: frames.SERIAL_AT] + body[frames.HEADER_SIZE :]
        return self._said.keep((kind, about), said) != before


class IdleFilter:
    def __init__(self) -> None:
        self._routine = Routine()
        self._boot: BootKey | None = None
        self._serial = self._dealer_at = self._news_at = self._kept_at = 0
        self._held: list[LogRecord] = []
        self._left_out = 0

    def take(self, record: LogRecord) -> list[LogRecord]:
        """What to write now, in order."""
        frame, ms = record.frame, record.ms
        is_ours = (
            frame.startswith(frames.FRAME_START)
            and len(frame) > frames.HEADER_SIZE
            and not record.forged
        )
        if is_ours and not self._is_repeat(record):
            self._news_at = ms
        if is_ours and ms >= self._news_at + IDLE_AFTER_MS and len(self._held) < _MOST_HELD:
            is_table = _kind(frame) == frames.TABLE_FRAME
            if is_table:
                self._left_out += sum(place_of(held) is not None for held in self._held)
                self._held.clear()
            if not is_table or ms < self._kept_at + KEEP_EVERY_MS:
                self._held.append(record)
                return []
        self._kept_at = ms
        self._held.append(record)
        return self.release()

    def release(self) -> list[LogRecord]:
        """The frames that are being held back."""
        held, self._held = self._held, []
        if held and self._left_out:
            held[0], self._left_out = held[0]._replace(left_out=self._left_out), 0
        return held

    def _is_repeat(self, record: LogRecord) -> bool:
        in_step = record.ms < self._dealer_at + _SILENCE_MS
        if place := place_of(record):
            boot, serial = place
            in_step &= boot == self._boot and 0 < serial - self._serial <= _LARGEST_STEP
            self._boot, self._serial, self._dealer_at = boot, serial, record.ms
        return not self._routine.is_news(record.frame) and in_step


def _kind(frame: bytes) -> int:
    return frame[frames.KIND_AT] & ~frames.LOCKED
