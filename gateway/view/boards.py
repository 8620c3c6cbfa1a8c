"""Which board has a seat. A JOIN pairs a token with a board, and SEAT frames echo the token."""

from dataclasses import dataclass

from gateway.view.follower import Boot, is_locked
from protocol import frames
from protocol.messages import SeatMessage

TOKENS_KEPT = 16 * frames.SEATS


@dataclass(eq=False)
class Occupant:
    """A seat, for as long as the frames prove that one board has had it."""

    board: str | None = None
    """Its unique id in hex, once a JOIN has been heard."""


def is_join(frame: bytes) -> bool:
    return (
        len(frame) >= frames.JOIN_SIZE
        and frame[frames.KIND_AT] & ~frames.LOCKED == frames.JOIN
        and (frame[0], frame[1]) == (frames.MAGIC, frames.VERSION)
    )


class Joins:
    """Those to any boot, since boards find a restarted dealer before a listener follows it."""

    def __init__(self) -> None:
        self._boards: dict[tuple[int, bool, int], str | None] = {}

    def add(self, join: bytes) -> None:
        session = int.from_bytes(join[frames.SESSION_AT : frames.SERIAL_AT])
        key = session, is_locked(join), int.from_bytes(join[frames.TOKEN_AT : frames.WANT_AT])
        board = join[frames.WANT_AT : frames.JOIN_SIZE].hex()
        # A token that two boards claim says nothing about either.
        self._boards[key] = board if self._boards.pop(key, board) == board else None
        if len(self._boards) > TOKENS_KEPT:
            del self._boards[next(iter(self._boards))]

    def board(self, boot: Boot, token: int) -> str | None:
        session = boot.dealer << 24 | boot.number
        return self._boards.get((session, boot.locked, token)) if token else None


def same_occupant(before: SeatMessage, after: SeatMessage) -> bool:
    """A seat changes hands only by an arrival, and a new token alone is a board's restart."""
    if after.token and after.token == before.token:
        return True
    if after.visit == before.visit:
        return bool(before.token or not after.token)
    return bool(before.visit & 1) and after.visit == (before.visit + 1) % 256 and not after.token
