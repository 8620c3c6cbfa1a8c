"""Which board has a seat. A JOIN pairs a token with a board, and SEAT frames echo the token."""

from struct import Struct

from gateway.log.record import starts_of
from gateway.view.boot import Boot
from protocol import frames
from protocol.messages import SeatMessage

_JOIN = Struct(">2xB5s4xI8s")  # kind, session, token and unique id
TOKENS_OF_A_BOARD = 16  # it draws a new one each time that it has lost the dealer
TOKENS_KEPT = TOKENS_OF_A_BOARD * frames.SEATS
_JOIN_STARTS = starts_of(frames.JOIN)


def is_join(frame: bytes) -> bool:
    return frame[: frames.SESSION_AT] in _JOIN_STARTS and len(frame) >= frames.JOIN_SIZE


class Joins:
    """Those to any boot, since boards find a restarted dealer before a listener follows it."""

    def __init__(self) -> None:
        self._boards: dict[tuple[int, bool, int], str | None] = {}
        self.disputed = 0
        """Tokens that two boards claimed."""

    def add(self, join: bytes) -> bool:
        """Whether it was news."""
        kind, session, token, unique_id = _JOIN.unpack_from(join)
        key, board = (int.from_bytes(session), kind >= frames.LOCKED, token), unique_id.hex()
        # A token that two boards claim says nothing about either.
        known = self._boards.pop(key, "")
        self._boards[key] = board if known in (board, "") else None
        self.disputed += known not in (board, "", None)
        if known == "":
            self._forget_oldest(board)
        return not known

    def _forget_oldest(self, board: str) -> None:
        """The board's own first, so that one at the edge of range cannot crowd the others out."""
        own = [key for key, holder in self._boards.items() if holder == board]
        if len(own) > TOKENS_OF_A_BOARD:
            del self._boards[own[0]]
        elif len(self._boards) > TOKENS_KEPT:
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
