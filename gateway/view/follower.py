"""Decides which frames to believe: those of one dealer's one boot, each newer than the last.

A listener cannot challenge a dealer as a player does, so it goes by the clock. It leaves the
boot that it follows only when that one falls silent, or yields before its first round, and only
for one that is seen to be running. It forgets no boot's place, so a wrong turn can be undone.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gateway.errors import UserError
from gateway.view.forgery import is_forged
from protocol import frames
from protocol.decode import ForeignFrame, FrameError, OtherVersion, decode
from protocol.messages import RulesMessage, SeatMessage, TableMessage

RESTART_SILENCE_MS = 1400  # nearly three TABLE frames
GONE_SILENCE_MS = 10_000  # longer than a dealer takes to restart
UPTIME_SLACK_MS = 1500  # uptime is in whole seconds, and a frame may queue in the bridge
BOOTS_REMEMBERED = 32

DealerMessage = TableMessage | RulesMessage | SeatMessage
_DEALER_KINDS = (frames.TABLE_FRAME, frames.RULES_FRAME, frames.SEAT_FRAME)


@dataclass(eq=False)
class Boot:
    """One run of one dealer."""

    dealer: int
    number: int
    locked: bool
    serial: int = 0
    heard_at: int = 0
    table: TableMessage | None = None
    table_at: int = 0
    followed: bool = False  # now or before
    bodies: dict[int, bytes] = field(default_factory=dict)  # the latest of each seat, and RULES

    def kept_time(self, table: TableMessage, ms: int) -> bool:
        """Whether its uptime has grown as the clock has, which a stray old frame's has not."""
        if self.table is None:
            return False
        passed = ms - self.table_at
        grown = (table.uptime - self.table.uptime) * 1000
        return abs(grown - passed) <= UPTIME_SLACK_MS + passed // 50


class Follower:
    def __init__(self, table: int, key: bytes = b"") -> None:
        self.table = table
        self.key = key
        self.boot: Boot | None = None
        self.counts: Counter[str] = Counter()
        """Frames dropped, by reason; and as `missed`, the dealer's frames that never came."""
        self.other_version: int | None = None
        self._boots: dict[tuple[bytes, bool], Boot] = {}

    def receive_frame(self, frame: bytes, ms: int, forged: bool = False) -> DealerMessage | None:
        """The message, if it is the followed dealer's and says something new.

        `forged` is the log's word on the frame, which a follower that has a key does not need.
        """
        if is_forged(frame, self.key) if self.key else forged:
            self.counts["forged"] += 1
            return None
        name = (frame[frames.SESSION_AT : frames.SERIAL_AT], is_locked(frame))
        boot = self._boots.get(name)
        if boot and boot is self.boot and self._says_nothing_new(boot, frame, ms):
            return None
        message = self._decode(frame)
        if message is None:
            return None
        header = message.header
        if isinstance(message, TableMessage):
            if message.table != self.table:
                self.counts["other_dealer"] += 1
                return None
            boot = boot or self._remember(name, Boot(header.dealer, header.boot, header.locked))
            if header.serial > boot.serial:
                if boot is not self.boot and self._should_follow(boot, message, ms):
                    self.boot, boot.followed, boot.serial = boot, True, header.serial - 1
                boot.table, boot.table_at = message, ms
                if boot is not self.boot:
                    boot.serial = header.serial
        if boot is None or boot is not self.boot:
            self.counts["other_dealer"] += 1
            return None
        if not self._advance(boot, header.serial, ms):
            return None
        if not isinstance(message, TableMessage):
            boot.bodies[_slot(frame)] = _body(frame, boot.locked)
        return message

    def _says_nothing_new(self, boot: Boot, frame: bytes, ms: int) -> bool:
        """Most frames are a player's, or repeat the last of their kind: spare them decoding."""
        if len(frame) <= frames.SEAT_AT or frame[0] != frames.MAGIC or frame[1] != frames.VERSION:
            return False
        kind = frame[frames.KIND_AT] & ~frames.LOCKED
        if kind not in _DEALER_KINDS:
            return True
        if kind == frames.TABLE_FRAME or boot.bodies.get(_slot(frame)) != _body(frame, boot.locked):
            return False
        self._advance(boot, int.from_bytes(frame[frames.SERIAL_AT : frames.HEADER_SIZE]), ms)
        return True

    def _advance(self, boot: Boot, serial: int, ms: int) -> bool:
        if serial <= boot.serial:
            self.counts["stale"] += 1
            return False
        if serial > boot.serial + 1:
            self.counts["missed"] += serial - boot.serial - 1
        boot.serial, boot.heard_at = serial, ms
        return True

    def _decode(self, frame: bytes) -> DealerMessage | None:
        try:
            message = decode(frame)
        except ForeignFrame:
            self.counts["foreign"] += 1
        except OtherVersion as error:
            self.counts["other_version"] += 1
            self.other_version = error.version
        except FrameError:
            self.counts["malformed"] += 1
        else:
            return message if isinstance(message, DealerMessage) else None
        return None

    def _remember(self, name: tuple[bytes, bool], boot: Boot) -> Boot:
        if len(self._boots) >= BOOTS_REMEMBERED:
            others = (item for item in self._boots.items() if item[1] is not self.boot)
            oldest, _ = min(others, key=lambda item: (item[1].followed, item[1].table_at))
            del self._boots[oldest]
        self._boots[name] = boot
        return boot

    def _should_follow(self, boot: Boot, table: TableMessage, ms: int) -> bool:
        current = self.boot
        if table.flags & frames.YIELDING and (current is None or current.dealer != boot.dealer):
            return False
        if current is None or current.table is None:
            return True
        if not boot.kept_time(table, ms):
            return False
        silence = ms - current.heard_at
        if silence >= GONE_SILENCE_MS:
            return True
        if boot.dealer != current.dealer:
            # Never once it has played: a recording of an older dealer can make it yield.
            idle = current.table.flags & frames.YIELDING and not current.table.round
            return bool(idle and table.flags & frames.ADMITTING)
        started_since = table.uptime * 1000 <= silence + UPTIME_SLACK_MS
        return silence >= RESTART_SILENCE_MS and (started_since or boot.followed)


def is_locked(frame: bytes) -> bool:
    return len(frame) > frames.KIND_AT and frame[frames.KIND_AT] >= frames.LOCKED


def _slot(frame: bytes) -> int:
    is_seat = frame[frames.KIND_AT] & ~frames.LOCKED == frames.SEAT_FRAME
    return frame[frames.SEAT_AT] if is_seat else -1


def _body(frame: bytes, locked: bool) -> bytes:
    return frame[frames.HEADER_SIZE : -frames.TAG_SIZE if locked else None]


def trust_notes(follower: Follower) -> Iterator[str]:
    """What the reader of a whole log should know. It is an error if the key fitted nothing."""
    table, key, forged = follower.table, follower.key, follower.counts["forged"]
    if forged and follower.boot is None:
        cure = "is that table open, or locked with another?" if key else "give the right --key."
        whose = "the key" if key else "the key that its gateway had"
        raise UserError(f"no frame of table {table} fits {whose}: {cure}")
    if forged:
        yield f"Table {table}: frames that failed the key were dropped: {forged:,}."
    if follower.boot and follower.boot.locked and not key:
        yield f"Table {table} is locked, and without --key its frames cannot be verified."
    if follower.other_version is not None:
        yield f"Table {table}: frames of radio protocol {follower.other_version} were not read."
