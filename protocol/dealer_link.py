"""The dealer's end of the link: who has which seat, which moves count, and what to send next.

Two rules carry it. The dealer never acknowledges: it repeats state. And a move acts only if it
names the seat's open prompt, which the move itself then closes.
"""

from collections.abc import Callable
from struct import pack, unpack_from

from protocol.crowd import ANSWERS_IN_FRAME, Crowd, short_answer
from protocol.frames import (
    ADMITTING,
    ASK_STANDING,
    BOARD_SEATS,
    BOOT_AT,
    CAPTION_FRAME,
    CROWD_FRAME,
    FIRST_WANTS,
    FLAGS_AT,
    HEADER_FORMAT,
    HEADER_SIZE,
    JOIN,
    JOIN_FORMAT,
    JOIN_SIZE,
    KIND_AT,
    LINK_FORMAT,
    LOCKED,
    LONG_JOIN_SIZE,
    MAGIC,
    MAX_UNTAGGED,
    MOVE_FORMAT,
    MOVE_SIZE,
    NO_BLOCK,
    PAUSED,
    PICK,
    RULES_FRAME,
    SCORES_LOST,
    SEAT_FRAME,
    SEATS_LOST,
    SERIAL_AT,
    SESSION_AT,
    SIGN_FULL,
    SIGN_WAIT,
    SOLO,
    STANDING_FRAME,
    STANDING_FRAME_FORMAT,
    TABLE_FRAME,
    TABLE_SIZE,
    TAKES_CROWD,
    TOKEN_BITS,
    TWIST,
    VERSION,
    WANT_CHOICE,
    WANT_GUESS,
    WANT_PICK,
    WANT_SHORT_GUESS,
    YIELDING,
)
from protocol.seat import NOBODY, VALUE_BITS, VALUE_MASK, Seat
from protocol.seating import AWAY_MS, own_seat, player_number, spare_seat

TABLE_EVERY_MS = 500  # a player that has just started waits this long, at most, to join
RULES_EVERY_MS = 1500
SEAT_EVERY_MS = 1200
REPEAT_GAP_MS = 8  # spreads a full table's repeats, for the sake of short receive queues
STRAGGLERS_MS = 30  # after a crowd's answers, the air is left to those who were not heard
LISTEN_MS = 1100  # at start, for an earlier dealer
YIELD_MS = 10_000  # longer than that dealer takes to restart
JITTER_UNTIL_MS = 4000  # so that two dealers which start together do not collide for ever
RETURN_MS = 12_000  # from the start, while the boards of an earlier boot may still be finding us
NEWCOMER_WAIT_MS = 2000  # after the last sign of such a board
PROBE_MS = 12_000  # a seat unheard for this long has missed a keep-alive
SILENT_MS = 18_000  # and by now it would have been heard, however bad the air
JOIN_WINDOW = 256  # a newcomer must have heard one of the last so many frames

DROPPED_FOREIGN = 0  # not ours, another version, or cut short
DROPPED_OTHER_TABLE = 1  # another dealer's, an earlier boot's, or locked differently
DROPPED_STALE = 2  # a repeat, or a move whose prompt has gone

# By a move's kind, from TWIST to ASK_STANDING: the wants that it answers, and its size.
_CHOOSING, _GUESSING = 1 << WANT_CHOICE, 1 << WANT_GUESS | 1 << WANT_SHORT_GUESS
_WANTS_OF_MOVE = bytes((_CHOOSING, _CHOOSING, _GUESSING, _GUESSING, 1 << WANT_PICK))
_SIZE_OF_MOVE = bytes(MOVE_SIZE + extra for extra in (0, 0, 4, 0, 1, 0))
_SHORT_JOIN_ENDING = bytes((FIRST_WANTS, 0, 0, 0))


class DealerLink:
    def __init__(
        self, session: bytes, describe_table: Callable[[], bytes], capacity: int = BOARD_SEATS
    ) -> None:
        self.capacity = capacity
        self.seats: list[Seat] = []
        self.flags = 0
        self.rules = b""  # the body of RULES, or NO_BLOCK for none. Nobody is admitted until then.
        self.captions: list[bytes] = []  # bodies of CAPTION, each to be sent once
        self.crowd = Crowd()
        self.changed = False  # set when the seats or flags change; the owner clears it
        self.turned_away_at = -AWAY_MS
        self.dropped = [0, 0, 0]
        # Set by an owner that needs them: a seat's place and score, and word that it is to go.
        self.standing_of: Callable[[Seat], tuple[int, int]] | None = None
        self.before_giving_away: Callable[[Seat], None] | None = None
        self.resumed = False  # the seats came from a card, so a restart has lost none
        self.away_ms = AWAY_MS  # for which a board is unheard before its seat says so
        self._session = session
        self._describe_table = describe_table
        self._serial = 0
        # By seat: when it was last sent, its board's last JOIN, and the wants that it knows.
        self._sent_at = [0] * (capacity + 1)
        self._join_serials = [0] * (capacity + 1)
        self._wants = bytearray(capacity + 1)
        self._answered = bytearray(capacity + 1)  # of the last prompt that took a move
        # Seats by their numbers, which a board finds in a list many times faster than objects.
        self._urgent: list[int] = []  # each at most once
        self._answer_again = 0  # the last seat to send a stale move, so it has missed an answer
        self._asking: list[int] = []  # for their standings; each at most once
        self._rota: list[int] = []  # every seat, longest unsent first
        self._rejection_seat = Seat(0)  # answers whoever cannot be seated
        self._rejection_seat.prompt = 0
        self._table_at = self._rules_at = self._repeat_at = self._yield_until = 0
        self._newcomers_at = 0

    def add_seat(self) -> Seat:
        seat = Seat(len(self.seats) + 1)
        self.seats.append(seat)
        self._rota.append(seat.number)
        return seat

    def knows(self, seat: Seat, want: int) -> int:
        """Whether the seat's board has said that it can answer such a prompt."""
        return (self._wants[seat.number] | FIRST_WANTS) >> want & 1

    def is_sending(self, seat: Seat) -> bool:
        """Whether the seat has been published, and not yet sent."""
        return seat.number in self._urgent

    def remove(self, seat: Seat) -> None:
        """The seat's board leaves at once. The seat keeps its standing, as an away seat does."""
        seat.visit += seat.is_present()
        seat.token = 0
        seat.heard_at = -AWAY_MS - 1
        self.publish(seat)

    def change_rules(self, rules: bytes) -> None:
        """Only between games. The new ones are sent at once."""
        self.rules = rules
        self._rules_at = 0

    def publish(self, seat: Seat) -> None:
        """Send this seat's state at once."""
        self.changed = True
        if seat.number not in self._urgent:
            self._urgent.append(seat.number)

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
            seat.ask(seat.want(), seat.sign(), seat.shown & VALUE_MASK)  # no press crosses a pause
            self.publish(seat)

    def receive(self, frame: bytes, now: int) -> Seat | None:
        """Return the seat if the frame is a move that counts. The caller must `ask` it anew."""
        if len(frame) < MOVE_SIZE or frame[0] != MAGIC or frame[1] != VERSION:
            self.dropped[DROPPED_FOREIGN] += 1
            return None
        kind = frame[KIND_AT]
        if kind & LOCKED or not frame.startswith(self._session, SESSION_AT):
            self.dropped[DROPPED_OTHER_TABLE] += 1
            if kind == TABLE_FRAME and len(frame) >= TABLE_SIZE:
                self._check_rival(frame, now)
            elif JOIN <= kind <= PICK and self._is_own_dealer(frame):
                self._expect_returns(now)
        elif kind == JOIN and len(frame) >= JOIN_SIZE:
            if not self.flags & ADMITTING:  # only a board that has played here asks so early
                self._expect_returns(now)
            if self.rules:
                self._join(frame, now)
        elif TWIST <= kind <= ASK_STANDING and len(frame) >= _SIZE_OF_MOVE[kind - TWIST]:
            return self._take_move(frame, now)
        else:
            self.dropped[DROPPED_FOREIGN] += 1
        return None

    def _take_move(self, frame: bytes, now: int) -> Seat | None:
        """It names few values, because with more a board would put each call in the heap."""
        token, prompt, number = unpack_from(MOVE_FORMAT, frame, HEADER_SIZE)
        if token and 0 < number <= len(self.seats) and token == self.seats[number - 1].token:
            if frame[KIND_AT] == ASK_STANDING:
                if number not in self._asking and self.standing_of:
                    self._asking.append(number)
                return None
            if number in self._urgent:
                self._urgent.remove(number)
            self._urgent.insert(0, number)  # someone is waiting for this one
            seat: Seat = self.seats[number - 1]
            counts = (
                prompt == seat.prompt
                and _WANTS_OF_MOVE[frame[KIND_AT] - TWIST] >> seat.want() & 1
                and not self.flags & PAUSED
            )
            if self._wants[number] >> TAKES_CROWD:
                self.crowd.note_move(number, counts, now)
            if counts:
                self._answered[number] = prompt & 255
                self._mark_heard(seat, now)
                return seat
            self._answer_again = number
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
        is_long = len(frame) >= LONG_JOIN_SIZE
        ending = frame[JOIN_SIZE:LONG_JOIN_SIZE] if is_long else _SHORT_JOIN_ENDING
        wants, last_seat, last_seats, last_results = ending
        player = player_number(high, low)
        seat = own_seat(self.seats, player)
        sign = SIGN_WAIT
        if not seat:
            self._keep_seats(max(last_seat, last_seats), now)
        if self.flags & SOLO:
            seat = None
        elif not seat:
            if 0 < last_seat <= self.capacity and self.seats[last_seat - 1].player == NOBODY:
                seat = self.seats[last_seat - 1]
            elif now >= self._newcomers_at:
                seat = self._seat_newcomer(now)
                sign = SIGN_FULL
            if seat:
                seat.give_to(player)
                self._join_serials[seat.number] = 0
                if last_results and seat.number == last_seat:
                    self.set_flag(SCORES_LOST, True)
        if not seat:
            seat = self._rejection_seat
            seat.token = token
            seat.shown = sign << VALUE_BITS
            if sign == SIGN_FULL or self.flags & SOLO:
                self.turned_away_at = now
        elif serial > self._join_serials[seat.number]:  # so a recorded one does nothing
            self._join_serials[seat.number] = serial
            seat.token = token
            self._wants[seat.number] = wants
            self._mark_heard(seat, now)
        if seat.number not in self._urgent:
            self._urgent.append(seat.number)

    def _expect_returns(self, now: int) -> None:
        """Newcomers wait a little, so that boards from before a restart can ask first."""
        if now < RETURN_MS:
            self._newcomers_at = now + NEWCOMER_WAIT_MS

    def _keep_seats(self, count: int, now: int) -> None:
        """One returning board tells how many seats there were, and each then waits for its own."""
        for index in range(min(count, self.capacity)):
            seat = self.seats[index] if index < len(self.seats) else self.add_seat()
            seat.heard_at = seat.heard_at or now or 1

    def _seat_newcomer(self, now: int) -> Seat | None:
        seat = spare_seat(self.seats, self.capacity, now)
        if seat and self.before_giving_away:
            self.before_giving_away(seat)
        if not seat and len(self.seats) < self.capacity:
            seat = self.add_seat()
        if seat and not self.resumed and own_seat(self.seats, NOBODY) not in (None, seat):
            # It may have been switched off, and so have forgotten a seat that is being kept.
            self.set_flag(SEATS_LOST, True)
        return seat

    def _is_own_dealer(self, frame: bytes) -> bool:
        return frame[SESSION_AT:BOOT_AT] == self._session[: BOOT_AT - SESSION_AT]

    def _check_rival(self, frame: bytes, now: int) -> None:
        flags, uptime, _ = unpack_from(LINK_FORMAT, frame, FLAGS_AT)
        own = self._is_own_dealer(frame)
        if not own and not flags & YIELDING and (uptime >= now // 1000 or self.flags & YIELDING):
            self._yield_until = now + YIELD_MS
            self.set_flag(YIELDING, True)
            self.set_flag(ADMITTING, False)

    def next_frame(self, now: int) -> bytes | None:
        """The next frame that is due, if any. `now` counts from the dealer's start."""
        crowd = self.crowd
        is_over = crowd.is_over(now)
        if crowd.waiting:
            if is_over or not self._table_at or crowd.is_overdue(now):
                return self._crowd_frame(is_over or not self._table_at, now)
            # A player that cannot wait would resend, and spoil the others' slots.
            if not self._urgent or self._urgent[0] in crowd.waiting:
                return None
        if self._urgent and self._table_at:
            number = self._urgent.pop(0)
            return self._seat_frame(self.seats[number - 1] if number else self._rejection_seat, now)
        if now >= self._table_at:
            return self._table_frame(now)
        if self._answer_again:
            number, self._answer_again = self._answer_again, 0
            return self._seat_frame(self.seats[number - 1], now)
        if now >= self._rules_at and len(self.rules) > len(NO_BLOCK):
            self._rules_at = now + RULES_EVERY_MS
            return self._frame(RULES_FRAME, self.rules)
        if self._asking and self.standing_of:
            seat = self.seats[self._asking.pop(0) - 1]
            body = pack(STANDING_FRAME_FORMAT, seat.token, *self.standing_of(seat))
            return self._uncounted_frame(STANDING_FRAME, body)
        if self.captions:
            return self._uncounted_frame(CAPTION_FRAME, self.captions.pop(0))
        if self._rota and now >= self._repeat_at:
            seat = self.seats[self._rota[0] - 1]
            if now >= self._sent_at[seat.number] + SEAT_EVERY_MS:
                self._repeat_at = now + REPEAT_GAP_MS
                if not (seat.token and PROBE_MS < now - seat.heard_at < SILENT_MS):
                    return self._seat_frame(seat, now)
                # A board that misses its repeats calls again and again, so a live one gets through.
                self._to_end_of_rota(seat, now)
        return None

    def _table_frame(self, now: int) -> bytes:
        yielding = now < self._yield_until
        self.set_flag(YIELDING, yielding)
        self.set_flag(ADMITTING, self.rules and now >= LISTEN_MS and not yielding)
        self._table_at = now + TABLE_EVERY_MS - (now < JITTER_UNTIL_MS and self._jitter())
        head = pack(LINK_FORMAT, self.flags, now // 1000, len(self.seats))
        return self._frame(TABLE_FRAME, head + self._describe_table())

    def _crowd_frame(self, is_over: bool, now: int) -> bytes:
        """Each seat that it answers has its SEAT frame later, as the first of the repeats."""
        waiting, urgent, rota = self.crowd.waiting, self._urgent, self._rota
        self.crowd.waiting = waiting[ANSWERS_IN_FRAME:]
        body = [int(len(waiting) > ANSWERS_IN_FRAME or not is_over)]
        for number in waiting[:ANSWERS_IN_FRAME]:
            answer = short_answer(self.seats[number - 1], self._answered[number])
            if answer and number in urgent:
                body += answer
                urgent.remove(number)
                rota.remove(number)
                rota.insert(0, number)
                self._sent_at[number] = -SEAT_EVERY_MS
        self._repeat_at = now + STRAGGLERS_MS
        self._answer_again = 0
        return self._uncounted_frame(CROWD_FRAME, bytes(body))

    def _uncounted_frame(self, kind: int, body: bytes) -> bytes:
        self._serial -= 1  # a listener may ignore it, and must not then count it as missed
        return self._frame(kind, body)

    def _jitter(self) -> int:
        """Up to 250 ms. It differs for each boot and each frame, with no random generator."""
        mixed = self._serial & 255
        for byte in self._session:
            mixed = (mixed * mixed + byte) % 251
        return mixed

    def _to_end_of_rota(self, seat: Seat, now: int) -> None:
        self._rota.remove(seat.number)
        self._rota.append(seat.number)
        self._sent_at[seat.number] = now

    def _seat_frame(self, seat: Seat, now: int) -> bytes:
        if seat.number:
            self._to_end_of_rota(seat, now)
            if now > seat.heard_at + self.away_ms and seat.token and seat.is_present():
                seat.visit += 1
                self.changed = True
        paused = seat.number and self.flags & PAUSED
        body = seat.frame_body(paused, self.knows(seat, seat.want()), self._answered[seat.number])
        return self._frame(SEAT_FRAME, body)

    def _frame(self, kind: int, body: bytes) -> bytes:
        if len(body) > MAX_UNTAGGED - HEADER_SIZE:  # the firmware would cut it silently
            raise ValueError("frame too long")
        self._serial += 1
        return pack(HEADER_FORMAT, MAGIC, VERSION, kind, self._session, self._serial) + body
