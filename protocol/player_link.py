"""The player's end of the link: find a dealer, hold a seat, and deliver one move at a time.

It is written for a micro:bit V1's heap, so fields stay as the slices that they arrived in.
"""

from collections.abc import Callable
from struct import pack, unpack_from

from protocol.frames import (
    ADMITTING,
    ALL_WANTS,
    ANSWER_SIZE,
    ANSWERED_AT,
    ANSWERS_AT,
    ASK_STANDING,
    BOOT_AT,
    CROWD_FRAME,
    FLAGS_AT,
    HEADER_SIZE,
    JOIN,
    KIND_AT,
    LOCKED,
    MAGIC,
    MORE_AT,
    PICK,
    PROMPT_BITS,
    RESULTS_AT,
    SEAT_AT,
    SEAT_FRAME,
    SEAT_SIZE,
    SEATS_GIVEN_AT,
    SERIAL_AT,
    SESSION_AT,
    SIGN_AT,
    SIGN_FULL,
    STANDING_FRAME,
    STANDING_FRAME_SIZE,
    TABLE_FRAME,
    TABLE_SIZE,
    TAKES_CROWD,
    TOKEN_AT,
    TOKEN_BITS,
    TWIST,
    VERSION,
    VISIT_AT,
    WANT_AT,
)

RESEND_MS = 8  # longer than a round trip; a random part of a window is added
ANSWER_MS = 20  # nearly every one comes sooner
FIRST_WINDOW_MS = 10  # it grows by a fifth with each sending
WIDEST_WINDOW_MS = 96
# Silence means that a frame was lost, and other frames mean that the dealer is busy with a crowd.
GIVE_WAY_MS = 2  # each one that is heard puts a resend off by this much, and narrows the window
LONGEST_GIVING_WAY_MS = 60  # from the last sending
# Another's move means a crowd. Each then resends in its seat's slot, timed from that same frame.
FIRST_SLOT_MS = 4  # which leaves time for the dealer to answer that one
SLOT_MS = 2  # with clocks that count whole ms, no less keeps two neighbours apart
DEALER_MS = 4  # that each move may take the dealer, before it can answer the crowd
LONGEST_PATIENCE_MS = 160
LONGEST_WAIT_MS = 600  # from the last sending, however long a crowd goes on
ASK_AFTER_MS = 1800  # one repeat of the seat has been missed
LOST_AFTER_MS = 4500
FORGET_AFTER_MS = 12_000  # until then, no other dealer will do: ours may be restarting
KEEP_ALIVE_MS = 6000  # and up to as much again, at random
STANDING_WAIT_MS = 1500

# What `receive` found.
HEARD_NOTHING = 0
HEARD_OTHER_VERSION = 1
HEARD_LOCKED = 2
HEARD_PROMPT = 3  # a new prompt; if a move was on its way, the dealer took it
HEARD_TOO_LATE = 4  # a new prompt, and the move on its way did not count
HEARD_STANDING = 5  # the STANDING frame that was asked for

_SESSION_SIZE = SERIAL_AT - SESSION_AT
_PROMPT_MASK = (1 << PROMPT_BITS) - 1
_ANSWERED = -1  # for `_crowd`, once the dealer has answered all that it heard
_LAST_SEAT = 1
_LAST_SEATS = 2
_LAST_RESULTS = 3


class PlayerLink:
    def __init__(self, unique_id: bytes, randrange: Callable[[int], int]) -> None:
        self.state = b""  # the newest SEAT frame that is ours, with any answer from a CROWD frame
        self.move = b""  # its kind and its digits, until the state shows it
        self.dropped = 0
        self._unique_id = unique_id
        self._randrange = randrange
        self._stamp = self._token = self._prompt = b""  # a stamp is a session and a serial
        self._heard_at = self._call_at = -FORGET_AFTER_MS
        self._sent_at = self._send_at = self._keep_alive_at = self._window = 0
        self._crowd = 0  # how many others' moves were heard while ours waited
        self._slot_at = self._slots_end = 0
        self.asking_until = 0  # for its standing; 0 once that has come
        # The end of a JOIN, by which a dealer that has restarted gives the seat back.
        self._ending = bytearray((ALL_WANTS | 1 << TAKES_CROWD, 0, 0, 0))

    def is_seated(self, now: int) -> bool:
        return now < self._heard_at + LOST_AFTER_MS

    def submit(self, kind: int, digits: bytes) -> None:
        """Answer the latest prompt."""
        self.move = bytes((kind,)) + digits
        self._send_at = self._window = self._crowd = 0

    def expects_answer(self, now: int) -> object:
        """Whether our move has gone so lately that its answer may come at any moment."""
        return now < self._send_at and (self._crowd > 0 or now < self._sent_at + ANSWER_MS)

    def ask_standing(self, now: int) -> None:
        self.asking_until = now + STANDING_WAIT_MS

    def forget(self) -> None:
        """Drop any move on its way, and report the next prompt heard as new."""
        self.move = self._prompt = b""

    def receive(self, frame: bytes, now: int) -> int:
        ours = len(frame) > 1 and frame[0] == MAGIC
        if ours and frame[1] != VERSION:
            return HEARD_OTHER_VERSION
        if not ours or len(frame) <= HEADER_SIZE:
            self.dropped += 1
            return HEARD_NOTHING
        kind = frame[KIND_AT]
        stamp = frame[SESSION_AT:HEADER_SIZE]
        if kind == SEAT_FRAME and frame[TOKEN_AT:WANT_AT] == self._token:
            session = stamp[:_SESSION_SIZE]
            if self._stamp.startswith(session) and stamp > self._stamp and len(frame) >= SEAT_SIZE:
                if not self.state.startswith(session, SESSION_AT):
                    self._prompt = b""  # each boot numbers its prompts afresh
                self.state = frame
                self._stamp = stamp
                self._heard_at = now
                if self._is_placed():
                    self._ending[_LAST_SEAT] = frame[SEAT_AT]
                    self._ending[_LAST_RESULTS] = frame[RESULTS_AT]
                # A keep-alive is overdue if a move on its way has held it up.
                self._call_at = min(now + ASK_AFTER_MS, max(now, self._keep_alive_at))
                before, self._prompt = self._prompt, frame[WANT_AT:ANSWERED_AT]
                if self._prompt != before:
                    missed = self.move and not (before and frame[ANSWERED_AT] == before[3])
                    self.move = b""
                    self.asking_until = 0  # a late answer must not hide the new prompt
                    return HEARD_TOO_LATE if missed else HEARD_PROMPT
        elif kind == STANDING_FRAME and frame[TOKEN_AT:WANT_AT] == self._token:
            fresh = stamp >= self._stamp and len(frame) >= STANDING_FRAME_SIZE
            if fresh and now < self.asking_until:
                self.asking_until = 0
                return HEARD_STANDING
        elif kind == CROWD_FRAME and self.move and self._stamp.startswith(stamp[:_SESSION_SIZE]):
            if stamp >= self._stamp and self.is_seated(now) and self._take_answer(frame):
                self._stamp = stamp
                self._heard_at, self._call_at = now, now + ASK_AFTER_MS
                return HEARD_PROMPT
        elif kind == TABLE_FRAME and self.is_seated(now):
            ours = stamp[:_SESSION_SIZE] == self._stamp[:_SESSION_SIZE] and stamp > self._stamp
            if ours and len(frame) >= TABLE_SIZE and self._is_placed():
                self._ending[_LAST_SEATS] = frame[SEATS_GIVEN_AT]
        elif kind == TABLE_FRAME and stamp != self._stamp:
            same_dealer = frame[SESSION_AT:BOOT_AT] == self._stamp[: BOOT_AT - SESSION_AT]
            if (
                same_dealer
                or frame[FLAGS_AT] & ADMITTING
                and now > self._heard_at + FORGET_AFTER_MS
            ):
                # This may be a recording. Only a live dealer can echo a token made just now.
                self._token = (self._randrange((1 << TOKEN_BITS) - 1) + 1).to_bytes(4, "big")
                self._stamp = stamp
                self._call_at = now
        if self._window:
            is_answering = kind == SEAT_FRAME or kind == CROWD_FRAME and not frame[MORE_AT]
            self._give_way(kind, is_answering, now)
        return HEARD_LOCKED if kind == TABLE_FRAME | LOCKED else HEARD_NOTHING

    def _take_answer(self, frame: bytes) -> bool:
        state = self.state
        for at in range(ANSWERS_AT, len(frame) - ANSWER_SIZE + 1, ANSWER_SIZE):
            if frame[at] == state[SEAT_AT] and frame[at + 1] == state[SEAT_AT - 1]:
                seat, answered, told, value = frame[at : at + ANSWER_SIZE]
                prompt = unpack_from(">I", state, WANT_AT)[0] + 1 & _PROMPT_MASK
                news = pack(
                    ">IBBBH", told >> 4 << PROMPT_BITS | prompt, seat, answered, told & 15, value
                )
                self.state = state[:WANT_AT] + news + state[VISIT_AT:]
                self._prompt = self.state[WANT_AT:ANSWERED_AT]
                self.move = b""
                self.asking_until = self._send_at = 0
                return True
        return False

    def _give_way(self, kind: int, is_answering: bool, now: int) -> None:
        """In a crowd: one slot, patience while the dealer holds its answers, then back-off."""
        if self.move and not self._crowd and TWIST <= kind <= PICK:
            self._crowd = 1
            self._send_at = self._slot_at = now + FIRST_SLOT_MS + SLOT_MS * self.state[SEAT_AT]
            self._slots_end = now + FIRST_SLOT_MS + SLOT_MS * self._ending[_LAST_SEATS]
        elif not self.move or self._crowd <= 0:
            if self._send_at < self._sent_at + LONGEST_GIVING_WAY_MS:
                self._send_at += GIVE_WAY_MS
            if self._window > FIRST_WINDOW_MS:
                self._window -= 1
        elif self._sent_at < self._slot_at:
            self._crowd += 1
        elif not is_answering or now < self._slots_end:
            self._crowd += 1
            self._send_at = min(now + self._patience(), self._sent_at + LONGEST_WAIT_MS)
        else:
            self._crowd, self._sent_at = _ANSWERED, now
            self._send_at = now + GIVE_WAY_MS + self._randrange(self._window)

    def _patience(self) -> int:
        others = max(self._crowd, 0) if self.move else 0
        wait = RESEND_MS + min(DEALER_MS * others, LONGEST_PATIENCE_MS)
        return wait + self._randrange(self._window)

    def _is_placed(self) -> object:
        """Given a seat or refused one, and not just told to wait."""
        return self.state[SEAT_AT] or self.state[SIGN_AT] == SIGN_FULL

    def next_frame(self, now: int) -> bytes | None:
        if now < self._send_at:
            return None
        if self.move and self.is_seated(now):
            kind = self.move[0]
            body = self._prompt + self.move[1:]
        elif 0 <= now - self._call_at < LOST_AFTER_MS - ASK_AFTER_MS:
            kind = JOIN
            body = self._unique_id
            if self.state:  # so the first answer brings a second JOIN, which has the ending
                body += bytes(self._ending)
                self._keep_alive_at = now + KEEP_ALIVE_MS + self._randrange(KEEP_ALIVE_MS)
        elif now < self.asking_until and self._prompt:
            kind = ASK_STANDING
            body = self._prompt
        else:
            self._window = 0
            return None
        self._window = min(self._window * 6 // 5 or FIRST_WINDOW_MS, WIDEST_WINDOW_MS)
        self._sent_at = now
        self._send_at = now + self._patience()
        return bytes((MAGIC, VERSION, kind)) + self._stamp + self._token + body
