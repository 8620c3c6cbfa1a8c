"""The dealer's end of the link: who has which seat, which moves count, and what to send next.

Two rules carry it. The dealer never acknowledges: it repeats state. And a move acts only if it
names the seat's open prompt, which the move itself then closes.
"""

from collections.abc import Callable
from struct import pack, unpack_from

from protocol.frames import (
    ADMITTING,
    BOOT_AT,
    FLAGS_AT,
    GIVE_UP,
    GUESS,
    HEADER_FORMAT,
    HEADER_SIZE,
    JOIN,
    JOIN_FORMAT,
    JOIN_SIZE,
    KIND_AT,
    LINK_FORMAT,
    LOCKED,
    MAGIC,
    MAX_UNTAGGED,
    MOVE_FORMAT,
    MOVE_SIZE,
    NO_BLOCK,
    PAUSED,
    RULES_FRAME,
    SEAT_FRAME,
    SEATS,
    SERIAL_AT,
    SESSION_AT,
    SIGN_FULL,
    SIGN_WAIT,
    SOLO,
    TABLE_FRAME,
    TABLE_SIZE,
    TOKEN_BITS,
    TWIST,
    VERSION,
    WANT_CHOICE,
    WANT_GUESS,
    YIELDING,
)
from protocol.seat import NOBODY, Seat

TABLE_EVERY_MS = 500  # a player that has just started waits this long, at most, to join
RULES_EVERY_MS = 1500
SEAT_EVERY_MS = 1200
REPEAT_GAP_MS = 8  # spreads a full table's repeats, for the sake of short receive queues
LISTEN_MS = 1100  # at start, for an earlier dealer
YIELD_MS = 10_000  # longer than that dealer takes to restart
AWAY_MS = 60_000
JOIN_WINDOW = 256  # a newcomer must have heard one of the last so many frames

DROPPED_FOREIGN = 0  # not ours, another version, or cut short
DROPPED_OTHER_TABLE = 1  # another dealer's, an earlier boot's, or locked differently
DROPPED_STALE = 2  # a repeat, or a move whose prompt has gone


class DealerLink:
    def __init__(self, session: bytes, describe_table: Callable[[], bytes]) -> None:
        self.seats: list[Seat] = []
        self.flags = 0
        self.rules = b""  # the body of RULES. Nobody is admitted until it is set.
        self.changed = False  # set when the seats or flags change; the owner clears it
        self.turned_away_at = -AWAY_MS
        self.dropped = [0, 0, 0]
        self._session = session
        self._describe_table = describe_table
        self._serial = 0
        self._urgent: list[Seat] = []  # each at most once
        self._rota: list[Seat] = []  # every seat, longest unsent first
        self._rejection_seat = Seat(0)  # answers whoever cannot be seated
        self._rejection_seat.prompt = 0
        self._table_at = self._rules_at = self._repeat_at = self._yield_until = 0

    def add_seat(self) -> Seat:
        seat = Seat(len(self.seats) + 1)
        self.seats.append(seat)
        self._rota.append(seat)
        return seat

    def publish(self, seat: Seat) -> None:
        """Send this seat's state at once."""
        self.changed = True
        if seat not in self._urgent:
            self._urgent.append(seat)

    def announce(self) -> None:
        """Send the table's state at once."""
        self.changed = True
        self._table_at = 0

    def set_flag(self, flag: int, on: object) -> None:
        flags = self.flags | flag if on else self.flags & ~flag
        if flags != self.flags:
            self.flags = flags
            self.announce()

    def set_paused(self, paused: object) -> None:
        self.set_flag(PAUSED, paused)
        for seat in self.seats:
            seat.ask(seat.want(), seat.sign, seat.value)  # no press crosses a pause
            self.publish(seat)

    def receive(self, frame: bytes, now: int) -> Seat | None:
        """Return the seat if the frame is a move that counts. The caller must `ask` it anew."""
        if len(frame) < MOVE_SIZE or frame[0] != MAGIC or frame[1] != VERSION:
            self.dropped[DROPPED_FOREIGN] += 1
            return None
        kind = frame[KIND_AT]
        if kind & LOCKED or frame[SESSION_AT:SERIAL_AT] != self._session:
            self.dropped[DROPPED_OTHER_TABLE] += 1
            if kind == TABLE_FRAME and len(frame) >= TABLE_SIZE:
                self._check_rival(frame, now)
        elif kind == JOIN and len(frame) >= JOIN_SIZE:
            if self.rules:
                self._join(frame, now)
        elif TWIST <= kind <= GIVE_UP and (kind != GUESS or len(frame) >= MOVE_SIZE + 4):
            return self._take_move(frame, kind, now)
        else:
            self.dropped[DROPPED_FOREIGN] += 1
        return None

    def _take_move(self, frame: bytes, kind: int, now: int) -> Seat | None:
        token, prompt, number = unpack_from(MOVE_FORMAT, frame, HEADER_SIZE)
        if 0 < number <= len(self.seats):
            seat: Seat = self.seats[number - 1]
            if token and token == seat.token:
                if seat not in self._urgent:
                    self._urgent.insert(0, seat)  # someone is waiting for this one
                fitting = WANT_CHOICE if kind < GUESS else WANT_GUESS
                if prompt == seat.prompt and seat.want() == fitting and not self.flags & PAUSED:
                    seat.answered = prompt & 255
                    self._mark_heard(seat, now)
                    return seat
        self.dropped[DROPPED_STALE] += 1
        return None

    def _mark_heard(self, seat: Seat, now: int) -> None:
        seat.heard_at = now
        if not seat.is_present():
            seat.visit += 1
            self.changed = True

    def _join(self, frame: bytes, now: int) -> None:
        token, high, low = unpack_from(JOIN_FORMAT, frame, HEADER_SIZE)
        serial = unpack_from(">I", frame, SERIAL_AT)[0]
        if not self._serial - JOIN_WINDOW < serial <= self._serial or token >> TOKEN_BITS:
            self.dropped[DROPPED_STALE] += 1
            return
        solo = self.flags & SOLO
        seat = None if solo else self._seat_for((high ^ low) >> 2 or 1)
        if not seat:
            seat = self._rejection_seat
            seat.token = token
            seat.sign = SIGN_WAIT if solo else SIGN_FULL
            self.turned_away_at = now
        elif serial > seat.join_serial:  # so a recorded JOIN neither moves nor holds a seat
            seat.join_serial = serial
            seat.token = token
            self._mark_heard(seat, now)
        if seat not in self._urgent:
            self._urgent.append(seat)

    def _seat_for(self, player: int) -> Seat | None:
        """The player's own seat; else an empty one; else the one that has been away longest."""
        spare = None
        for seat in self.seats:
            if seat.player == player:
                return seat
            idle = not seat.is_present() and seat.play == NO_BLOCK
            if idle and (not spare or seat.heard_at < spare.heard_at or seat.player == NOBODY):
                spare = seat
        if len(self.seats) < SEATS and not (spare and spare.player == NOBODY):
            spare = self.add_seat()
        if spare:
            spare.give_to(player)
        return spare

    def _check_rival(self, frame: bytes, now: int) -> None:
        flags, uptime, _ = unpack_from(LINK_FORMAT, frame, FLAGS_AT)
        own = frame[SESSION_AT:BOOT_AT] == self._session[: BOOT_AT - SESSION_AT]
        if not own and not flags & YIELDING and (uptime >= now // 1000 or self.flags & YIELDING):
            self._yield_until = now + YIELD_MS
            self.set_flag(YIELDING, True)
            self.set_flag(ADMITTING, False)

    def next_frame(self, now: int) -> bytes | None:
        """The next frame that is due, if any. `now` counts from the dealer's start."""
        if self._urgent and self._table_at:
            return self._seat_frame(self._urgent.pop(0), now)
        if now >= self._table_at:
            yielding = now < self._yield_until
            self.set_flag(YIELDING, yielding)
            self.set_flag(ADMITTING, self.rules and now >= LISTEN_MS and not yielding)
            self._table_at = now + TABLE_EVERY_MS
            head = pack(LINK_FORMAT, self.flags, now // 1000, len(self.seats))
            return self._frame(TABLE_FRAME, head + self._describe_table())
        if now >= self._rules_at and self.rules:
            self._rules_at = now + RULES_EVERY_MS
            return self._frame(RULES_FRAME, self.rules)
        if self._rota and now >= self._repeat_at:
            seat = self._rota[0]
            if now >= seat.sent_at + SEAT_EVERY_MS:
                self._repeat_at = now + REPEAT_GAP_MS
                return self._seat_frame(seat, now)
        return None

    def _seat_frame(self, seat: Seat, now: int) -> bytes:
        if seat.number:
            self._rota.remove(seat)
            self._rota.append(seat)
            seat.sent_at = now
            if seat.token and seat.is_present() and now > seat.heard_at + AWAY_MS:
                seat.visit += 1
                self.changed = True
        return self._frame(SEAT_FRAME, seat.frame_body(seat.number and self.flags & PAUSED))

    def _frame(self, kind: int, body: bytes) -> bytes:
        if len(body) > MAX_UNTAGGED - HEADER_SIZE:  # the firmware would cut it silently
            raise ValueError("frame too long")
        self._serial += 1
        return pack(HEADER_FORMAT, MAGIC, VERSION, kind, self._session, self._serial) + body
