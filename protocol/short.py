"""The dealer's side of the short form, which is all that MakeCode's radio can carry.

The links know nothing of it. A short frame loses its header on the way in, and a frame that a
MakeCode player needs is followed by a short copy on the way out.
"""

from typing import TYPE_CHECKING

from protocol.frames import (
    JOIN,
    KIND_AT,
    LOCKED,
    SEAT_FRAME,
    SHORT_HEADER,
    SHORT_HEADER_SIZE,
    SHORT_SIZE,
    SHORT_START,
    STANDING_FRAME,
    TABLE_FRAME,
    TOKEN_AT,
    WANT_AT,
)

if TYPE_CHECKING:
    from protocol.tuning import Radio

TABLES_COPIED = 30  # after each short frame; a seated player's keep-alive comes within 24
TOKENS_KEPT = 64  # a player whose token is forgotten misses its seat, and soon asks again


class ShortForm:
    def __init__(self) -> None:
        self._tables_to_copy = 0
        self._tokens: list[int] = []  # the last to be heard comes last

    def take(self, short: bytes) -> bytes:
        """The player's frame in it. Another dealer's copy is left as it is, and so is foreign."""
        frame = short[SHORT_HEADER_SIZE:]
        if len(frame) > KIND_AT and frame[KIND_AT] & ~LOCKED < JOIN:
            return short
        self._tables_to_copy = TABLES_COPIED
        token = int.from_bytes(frame[TOKEN_AT:WANT_AT], "big")
        if token in self._tokens:
            self._tokens.remove(token)
        if token:
            self._tokens.append(token)
        if len(self._tokens) > TOKENS_KEPT:
            self._tokens.pop(0)
        return frame

    def copy_of(self, frame: bytes) -> bytes | None:
        """Of the dealer's frame, if a MakeCode player needs it."""
        kind = frame[KIND_AT]
        if kind & ~LOCKED == TABLE_FRAME and self._tables_to_copy:  # even to say that it is locked
            self._tables_to_copy -= 1
        elif (
            kind not in (SEAT_FRAME, STANDING_FRAME)
            or int.from_bytes(frame[TOKEN_AT:WANT_AT], "big") not in self._tokens
        ):
            return None
        return SHORT_HEADER + frame[:SHORT_SIZE]


class ShortRadio(ShortForm):
    """Makes a MakeCode player look like any other to the dealer above it."""

    def __init__(self, radio: "Radio") -> None:
        super().__init__()
        self.config = radio.config
        self._radio = radio

    def send_bytes(self, frame: bytes) -> None:
        self._radio.send_bytes(frame)
        if self._tables_to_copy or self._tokens:
            copy = self.copy_of(frame)
            if copy:
                self._radio.send_bytes(copy)

    def receive_bytes(self) -> bytes | None:
        frame = self._radio.receive_bytes()
        return self.take(frame) if frame and frame.startswith(SHORT_START) else frame
