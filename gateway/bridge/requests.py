"""Asks a bridge to transmit, one checked line at a time. No I/O. See docs/serial-line.md."""

from collections.abc import Callable
from itertools import takewhile
from operator import eq

from gateway.bridge.lines import CHECK_MODULUS
from protocol.bridge_requests import (
    DEALING,
    LAST_PIECE,
    LAST_PIECE_TWICE,
    LONGEST_PIECE,
    OPEN,
    OPEN_MS,
    PACK,
    PIECE,
    REQUEST_CHECK_SIZE,
    SEQUENCE_MASK,
)
from protocol.frames import MAX_FRAME

RESEND_MS = 80  # several times the longest that a bridge goes without reading its UART
MOST_TRIES = 6  # and then the bridge is taken to have restarted
KEEP_OPEN_MS = OPEN_MS // 3


def request_line(kind: int, sequence: int, argument: int, piece: bytes = b"") -> bytes:
    """Seven bits to a byte, with the top bit set: never Ctrl-C, and nothing to a Python prompt."""
    record = bytes((kind | sequence, argument)) + piece
    record += (int.from_bytes(record) % CHECK_MODULUS).to_bytes(REQUEST_CHECK_SIZE)
    spare = -8 * len(record) % 7
    bits = int.from_bytes(record) << spare
    shifts = range(8 * len(record) + spare - 7, -1, -7)
    return b"#%s\n" % bytes(0x80 | bits >> shift & 0x7F for shift in shifts)


class Requester:
    """Only one request is ever unacknowledged. `next_frame` is asked when there is room for one."""

    def __init__(
        self, table: int, deals: bool, next_frame: Callable[[], bytes | None], packs: bool = False
    ) -> None:
        """With `packs`, it asks the bridge for packed lines."""
        self.is_open = self.is_packing = False
        self._packs = packs
        self._kind = OPEN
        self.twice = False
        """Whether the frames taken from now on are each to be sent twice."""
        self._table, self._deals, self._next_frame = table, deals, next_frame
        self._sequence = 0
        self._line = b""  # until it is acknowledged
        self._tries = self._unanswered = 0
        self._written_at = -float(KEEP_OPEN_MS)
        self._frame = b""  # until its last piece has been written
        self._last_kind = LAST_PIECE
        self._held = b""  # what the bridge has of it, or of the frame before

    def close(self) -> None:
        """A frame on its way is dropped, since it may have been on the air already."""
        self.is_open = self.is_packing = False
        self._line = self._frame = self._held = b""

    def acknowledge(self, sequence: int) -> None:
        if sequence == self._sequence and self._unanswered:
            self._unanswered -= 1
            if self._line:
                self.is_open, self._line = True, b""
                self.is_packing |= self._kind == PACK

    def bytes_to_send(self, now: float) -> bytes:
        # After a resend, the other copy may still be in the bridge's UART.
        if self._unanswered and now < self._written_at + RESEND_MS:
            return b""
        if self._line and self._tries == MOST_TRIES:
            self.close()
        if not self._line:
            if not (request := self._next_request(now)):
                return b""
            self._sequence = self._sequence + 1 & SEQUENCE_MASK
            self._kind, argument, piece = request
            self._line = request_line(self._kind, self._sequence, argument, piece)
            self._tries = self._unanswered = 0
        self._tries += 1
        self._unanswered += 1
        self._written_at = now
        return self._line

    def _next_request(self, now: float) -> tuple[int, int, bytes] | None:
        if not self.is_open:
            return OPEN, self._table, DEALING if self._deals else b""
        if self._packs and not self.is_packing:
            return PACK, 0, b""
        if not self._frame:
            self._last_kind = LAST_PIECE_TWICE if self.twice else LAST_PIECE
        frame = self._frame or self._next_frame()
        if not frame:
            idle = now >= self._written_at + KEEP_OPEN_MS
            return (PIECE, len(self._held), b"") if idle else None
        if len(frame) > MAX_FRAME:
            raise ValueError(f"a frame is {MAX_FRAME} bytes at most, not {len(frame)}")
        # Frames begin alike, so keeping the start of the last one fits most into one request.
        kept = sum(takewhile(bool, map(eq, self._held, frame)))
        self._held = frame[: kept + LONGEST_PIECE]
        self._frame = b"" if self._held == frame else frame
        return PIECE if self._frame else self._last_kind, kept, self._held[kept:]
