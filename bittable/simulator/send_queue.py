"""The frames that wait for a bridge, which sends far more slowly than a radio does.

Every frame of the protocol is repeated until it has had its effect, and a newer one says all
that an older one of its kind did. So only the newest waits, and news goes before repeats.
"""

from typing import NamedTuple

from bittable.simulator.ether import kind_of
from protocol import frames

FOR_EVERYONE = (frames.TABLE_FRAME, frames.RULES_FRAME)
MOST_SUBJECTS = 4 * frames.SEATS
LONGEST_WAIT_MS = 1500  # by then its sender has repeated it, or has been switched off
REPEAT_GAP_MS = 40  # a round trip through the bridge; a repeat any sooner is only impatience


class _Timed(NamedTuple):
    frame: bytes
    at: float


def _subject(frame: bytes) -> bytes:
    """What a frame is about: its kind, its session and, unless it is for everyone, its token."""
    token = b"" if kind_of(frame) in FOR_EVERYONE else frame[frames.TOKEN_AT : frames.WANT_AT]
    return frame[frames.KIND_AT : frames.SERIAL_AT] + token


def _body(frame: bytes) -> bytes:
    locked = frame[frames.KIND_AT] & frames.LOCKED
    return frame[frames.HEADER_SIZE : -frames.TAG_SIZE if locked else None]


class SendQueue:
    def __init__(self) -> None:
        self._crowds: dict[bytes, _Timed] = {}  # which many wait for, and none replaces
        self._news: dict[bytes, _Timed] = {}  # each by subject, the oldest first
        self._repeats: dict[bytes, _Timed] = {}
        self._sent: dict[bytes, _Timed] = {}

    def __len__(self) -> int:
        return len(self._crowds) + len(self._news) + len(self._repeats)

    def add(self, frame: bytes, now: float, awaited: bool = True, asked: bool = False) -> None:
        """Only what a real board awaits is news. If it has just `asked`, even a repeat is."""
        subject = _subject(frame)
        sent = self._sent.get(subject)
        is_repeat = sent is not None and _body(sent.frame) == _body(frame)
        if sent and is_repeat and now < sent.at + REPEAT_GAP_MS and subject not in self._news:
            return
        if kind_of(frame) == frames.CROWD_FRAME:
            _put(self._crowds, frame, _Timed(frame, now))
        elif subject in self._news or asked or awaited and not is_repeat:
            self._repeats.pop(subject, None)
            _put(self._news, subject, _Timed(frame, now))
        else:
            _put(self._repeats, subject, _Timed(frame, now))

    def take(self, now: float) -> bytes | None:
        while waiting := self._crowds or self._news or self._repeats:
            subject = next(iter(waiting))
            frame, added_at = waiting.pop(subject)
            if now < added_at + LONGEST_WAIT_MS:
                self._sent.pop(subject, None)
                _put(self._sent, subject, _Timed(frame, now))
                return frame
        return None


def _put(kept: dict[bytes, _Timed], subject: bytes, item: _Timed) -> None:
    """It takes the place of any with that subject."""
    kept[subject] = item
    if len(kept) > MOST_SUBJECTS:
        del kept[next(iter(kept))]
