"""One frame as it was heard, and the clock that stamps it."""

import time
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from protocol.frames import FRAME_START, LOCKED


class LogRecord(NamedTuple):
    ms: int
    """Since 1970, UTC."""
    table: int
    frame: bytes
    rssi: int
    bridge_us: int | None = None
    """The bridge's own stopwatch, which wraps at 2**30."""
    forged: bool = False
    """It failed the table's key. Kept in the log, so that a replay without the key agrees."""
    rewound: bool = False
    """It opens a log that began before the last one ended, so what came before does not apply."""
    left_out: int = 0
    """How many of an idle dealer's repeats were heard just before it, and not logged."""
    new_site: str | None = None
    """It opens a log of another site than the last. Before any such record, the site is "local"."""


def starts_of(*kinds: int) -> frozenset[bytes]:
    """What comes before the session in frames of these kinds, locked or not."""
    return frozenset(FRAME_START + bytes((kind | lock,)) for kind in kinds for lock in (0, LOCKED))


class Clock:
    """The time of day, except that it never runs backwards when the computer's clock is set."""

    def __init__(self, not_before_ms: int = 0) -> None:
        self._offset = max(time.time(), not_before_ms / 1000) - time.monotonic()

    def __call__(self) -> int:
        steady = time.monotonic()
        offset = time.time() - steady
        if offset > self._offset + 1:  # the computer slept, or its clock was put forward
            self._offset = offset
        return int((steady + self._offset) * 1000)


@lru_cache(maxsize=4)
def _iso_minute(minute: int) -> str:
    return datetime.fromtimestamp(60 * minute, UTC).isoformat()[:17]


_SECONDS = tuple(f"{second:02d}" for second in range(60))
_FRACTIONS = tuple(f".{ms:03d}Z" for ms in range(1000))


@lru_cache(maxsize=1)  # one frame gives several events
def iso_time(ms: int) -> str:
    minute, rest = divmod(ms, 60_000)
    return f"{_iso_minute(minute)}{_SECONDS[rest // 1000]}{_FRACTIONS[rest % 1000]}"


def ms_of(iso: str) -> int:
    """The inverse of `iso_time`."""
    return round(datetime.fromisoformat(iso).timestamp() * 1000)
