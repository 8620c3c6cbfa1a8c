"""Decides which frames to accept: those of one boot of one dealer, each newer than the last.

A player proves that a dealer is live by sending it a new token. A listener cannot send, so it
checks that the dealer's uptime grows with the clock. It changes to another boot only when its own
falls silent, or yields before its first round. The last serial of the 32 most recent boots is
kept, so the follower can return to one that it left by mistake.
"""

from collections import Counter
from struct import Struct

from gateway.view.boot import RULES_SUBJECT, TABLE_SUBJECT, UPTIME_SLACK_MS, Boot, rounds_between
from gateway.view.forgery import is_forged
from protocol import frames
from protocol.decode import ForeignFrame, FrameError, OtherVersion, decode
from protocol.frames import FRAME_START, HEADER_SIZE, KIND_AT, LOCKED, SEAT_AT, SERIAL_AT
from protocol.messages import RulesMessage, SeatMessage, TableMessage

RESTART_SILENCE_MS = 1400  # nearly three TABLE frames
GONE_SILENCE_MS = 10_000  # longer than a dealer takes to restart
BOOTS_REMEMBERED = 32

_START_AND_SERIAL = Struct(f">{SERIAL_AT}sI")

DealerMessage = TableMessage | RulesMessage | SeatMessage
_SUBJECTS = {frames.TABLE_FRAME: TABLE_SUBJECT, frames.RULES_FRAME: RULES_SUBJECT}


class Follower:
    def __init__(self, table: int, key: bytes = b"") -> None:
        self.table = table
        self.key = key
        self.boot: Boot | None = None
        self.counts: Counter[str] = Counter()
        """Frames dropped, by reason; and as `missed`, the dealer's frames that never came."""
        self.breaks = 0
        """How often the serials have skipped. While it stands still, nothing is being missed."""
        self.early = 0
        """Of those counted as `other_dealer`, the frames of a boot that was followed later."""
        self.left_out = 0
        """A log's word that so many repeats before the next frame were heard, and not kept."""
        self.other_version: int | None = None
        self._boots: dict[tuple[bytes, bool], Boot] = {}
        # How the followed boot's frames begin, and where their bodies end.
        self._seat_start = b""
        self._player_starts: frozenset[bytes] = frozenset()
        self._body_end: int | None = None
        self._unfollowed: Counter[tuple[bytes, bool]] = Counter()  # frames, by their boot
        self._unheard_seats: set[int] = set()  # of the boots that have been forgotten

    def is_forged(self, frame: bytes, as_logged: bool) -> bool:
        """A follower that has a key does not need the log's word."""
        return is_forged(frame, self.key) if self.key else as_logged

    def receive_frame(self, frame: bytes, ms: int, forged: bool = False) -> DealerMessage | None:
        """The message, if it is the followed dealer's and says something new."""
        if (forged or self.key) and self.is_forged(frame, forged):
            self.counts["forged"] += 1
            return None
        if len(frame) <= SEAT_AT:
            self._decode(frame)  # to count it
            return None
        # Most frames are the followed dealer's seats, or its players.
        (start, serial), boot = _START_AND_SERIAL.unpack_from(frame), self.boot
        if boot and start == self._seat_start:
            seat, body = frame[SEAT_AT], frame[HEADER_SIZE : self._body_end]
            if serial == boot.serial + 1 and boot.bodies.get(seat) == body:  # a repeat, in turn
                boot.serial, boot.heard_at, boot.jump = serial, ms, None
                return None
            return self._weigh_frame(frame, ms, boot, serial, seat, body)
        if start in self._player_starts:
            return None
        if not frame.startswith(FRAME_START):
            self._decode(frame)  # to count it
            return None
        boot, kind = self._boots.get(_boot_name(frame)), frame[KIND_AT] & ~LOCKED
        subject = frame[SEAT_AT] if kind == frames.SEAT_FRAME else _SUBJECTS.get(kind)
        if subject is None:
            if boot is None or boot is not self.boot:
                self._decode(frame)
            return None
        body = frame[HEADER_SIZE : -frames.TAG_SIZE if is_locked(frame) else None]
        return self._weigh_frame(frame, ms, boot, serial, subject, body)

    def _weigh_frame(
        self, frame: bytes, ms: int, boot: Boot | None, serial: int, subject: int, body: bytes
    ) -> DealerMessage | None:
        """A dealer's. `boot` is the one that it names, if that is known."""
        if boot and boot is self.boot:
            if serial < boot.serial and (missed := boot.take_back_jump(serial)) is not None:
                self.counts["missed"] -= missed
                self.counts["out_of_order"] += 1
            if boot.doubted and boot.may_be_older(subject, serial, body):
                self.counts["stale"] += 1
                return None
            if subject != TABLE_SUBJECT and boot.bodies.get(subject) == body:  # a repeat
                self._advance(boot, serial, ms, subject)
                return None
        message = self._decode(frame)
        if message is None:
            return None
        if isinstance(message, TableMessage):
            boot = self._weigh_table(_boot_name(frame), message, ms)
        if boot is None or boot is not self.boot:
            self.counts["other_dealer"] += 1
            if len(self._unfollowed) > BOOTS_REMEMBERED:
                self._unfollowed.clear()
            self._unfollowed[_boot_name(frame)] += 1
            return None
        if serial > boot.serial and not _could_be_sent(boot, message):
            self.counts["impossible"] += 1
            return None
        if not self._advance(boot, serial, ms, subject):
            return None
        boot.bodies[subject] = body
        if isinstance(message, TableMessage):
            boot.table, boot.table_at, boot.missed_since_table = message, ms, 0
            if rounds_between(boot.round, message.round) > 0:
                boot.round = message.round
        return message

    def unheard_seats(self) -> set[int]:
        return self._unheard_seats.union(*(boot.unheard_seats() for boot in self._boots.values()))

    def _weigh_table(self, name: tuple[bytes, bool], table: TableMessage, ms: int) -> Boot | None:
        """The boot that sent it, which may now be the one followed. None for another table's."""
        if table.table != self.table:
            return None
        header = table.header
        boot = self._boots.get(name) or self._remember(
            name, Boot(header.dealer, header.boot, header.locked)
        )
        if header.serial <= boot.serial and boot.outlives_serial(table, ms):
            self.counts["out_of_order"] += 1
            boot.serial, boot.jump = header.serial - 1, None
        if boot is not self.boot and header.serial > boot.serial:
            if self._should_follow(boot, table, ms):
                self._follow(boot, name[0], table)
            else:
                boot.serial, boot.table, boot.table_at = header.serial, table, ms
        return boot

    def _follow(self, boot: Boot, session: bytes, table: TableMessage) -> None:
        self.boot, boot.followed = boot, True
        boot.serial, boot.round = table.header.serial - 1, table.round
        self.breaks += 1
        self.early += self._unfollowed.pop((session, boot.locked), 0)
        self._seat_start, *players = (
            FRAME_START + bytes((kind | LOCKED * boot.locked,)) + session
            for kind in (frames.SEAT_FRAME, *range(frames.JOIN, frames.ASK_STANDING + 1))
        )
        self._player_starts = frozenset(players)
        self._body_end = -frames.TAG_SIZE if boot.locked else None

    def _advance(self, boot: Boot, serial: int, ms: int, subject: int) -> bool:
        skipped = serial - boot.serial - 1
        if skipped < 0:
            self.counts["stale"] += 1
            return False
        boot.jump = None
        if skipped:
            if missed := max(skipped - self.left_out, 0):
                self.counts["missed"] += missed
                self.breaks += 1
            boot.missed_since_table += skipped
            boot.jump = boot.serial, subject, missed
        boot.serial, boot.heard_at, self.left_out = serial, ms, 0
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
            self._unheard_seats |= self._boots.pop(oldest).unheard_seats()
        self._boots[name] = boot
        return boot

    def _should_follow(self, boot: Boot, table: TableMessage, ms: int) -> bool:
        current = self.boot
        if table.ended_round and rounds_between(table.round, table.ended_round) > 0:
            return False  # it is damaged, and a boot that is followed must have a table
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


def _could_be_sent(boot: Boot, message: DealerMessage) -> bool:
    """A round far ahead, once believed, would hide the start of every true one."""
    if isinstance(message, SeatMessage):
        result, play = message.result, message.play
        one, other = result.round if result else 0, play.round if play else 0
    elif isinstance(message, TableMessage):
        one, other = message.round, message.ended_round
    else:
        return True
    if one <= boot.round >= other and boot.round < frames.LAST_ROUND // 2:
        return True
    serial = message.header.serial
    return boot.could_reach(one, serial) and boot.could_reach(other, serial)


def _boot_name(frame: bytes) -> tuple[bytes, bool]:
    """Its session, and whether it is locked."""
    return frame[frames.SESSION_AT : SERIAL_AT], is_locked(frame)


def is_locked(frame: bytes) -> bool:
    return len(frame) > frames.KIND_AT and frame[frames.KIND_AT] >= frames.LOCKED
