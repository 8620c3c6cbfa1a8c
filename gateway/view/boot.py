"""Keeps the order of one boot's frames, by their serials.

A frame is accepted only if its serial is higher than the last. A serial can itself be wrong,
though, and one that is too high would shut out every frame after it. So a jump can be taken back.
"""

from dataclasses import dataclass, field

from protocol import frames
from protocol.frames import LAST_ROUND
from protocol.messages import TableMessage

UPTIME_SLACK_MS = 1500  # uptime is in whole seconds, and a frame may queue in the bridge
TABLE_SUBJECT, RULES_SUBJECT = -2, -1  # a SEAT frame's subject is its seat

_PROMPT = slice(5, 8)  # of a SEAT frame's body; it never goes down
_UPTIME = slice(1, 5)  # of a TABLE frame's


def rounds_between(earlier: int, later: int) -> int:
    """Negative if `later` is in fact the earlier."""
    return (later - earlier + LAST_ROUND // 2) % LAST_ROUND - LAST_ROUND // 2


def round_in_game(number: int, first_round: int) -> int:
    """As people count. It is 0 just before the game's first, and an earlier one is left alone."""
    count = rounds_between(first_round, number) + 1
    return count if count >= 0 else number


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
    bodies: dict[int, bytes] = field(default_factory=dict)  # the latest on each subject
    round: int = 0
    """The latest that a TABLE frame has named."""
    missed_since_table: int = 0
    jump: tuple[int, int, int] | None = None
    """If the last frame skipped some serials: the one before, its subject, and the count missed."""
    doubted: dict[int, int] = field(default_factory=dict)
    """By subject, the serial of a jump that was taken back."""

    def kept_time(self, table: TableMessage, ms: int) -> bool:
        """Whether its uptime has grown as the clock has, which a stray old frame's has not."""
        if self.table is None:
            return False
        passed = ms - self.table_at
        grown = (table.uptime - self.table.uptime) * 1000
        return abs(grown - passed) <= UPTIME_SLACK_MS + passed // 50

    def take_back_jump(self, serial: int) -> int | None:
        """Does so if the next frame falls inside it. Returns how many it had counted as missed."""
        if not self.jump or not self.jump[0] < serial < self.serial:
            return None
        (before, subject, missed), self.jump = self.jump, None
        skipped = self.serial - before - 1
        self.doubted[subject] = self.serial
        self.serial = before
        self.missed_since_table = max(self.missed_since_table - skipped, 0)
        return missed

    def may_be_older(self, subject: int, serial: int, body: bytes) -> bool:
        """A jump that was taken back may have been true, and the frames inside it merely late.

        So its own subject moves on only to a state that is plainly later.
        """
        if subject not in self.doubted:
            return False
        held = self.bodies.get(subject, b"")
        count = _UPTIME if subject == TABLE_SUBJECT else _PROMPT
        if serial > self.doubted[subject] or body[count] > held[count]:
            del self.doubted[subject]
            return False
        return body != held

    def outlives_serial(self, table: TableMessage, ms: int) -> bool:
        """Whether it was sent after all that has been believed, whatever its serial says.

        Never at a locked table, where a recording could be timed to look so.
        """
        if self.locked or self.table is None or not self.kept_time(table, ms):
            return False
        grown = (table.uptime - self.table.uptime) * 1000
        return grown > max(self.heard_at - self.table_at, 0) + UPTIME_SLACK_MS

    def could_reach(self, number: int, serial: int) -> bool:
        """Whether a frame may speak of that round. Each new one begins with a TABLE frame."""
        unheard = self.missed_since_table + serial - self.serial - 1
        return not number or rounds_between(self.round, number) <= 1 + unheard

    def unheard_seats(self) -> set[int]:
        """Those that it had given out, of which no frame came."""
        given = min(self.table.seats, frames.SEATS) if self.table and self.followed else 0
        return set(range(1, given + 1)) - self.bodies.keys()
