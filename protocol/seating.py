"""Which seat a board gets. docs/protocol.md states the rule."""

from struct import pack, unpack_from

from protocol.frames import NO_BLOCK
from protocol.seat import NOBODY, Seat

AWAY_MS = 60_000  # how long a seat waits for its board, when others want it


def player_number(high: int, low: int) -> int:
    """By which a dealer knows the board whose unique id is these two words. It is never NOBODY."""
    # Packed and unpacked, because a board keeps what it gets from long integers long.
    number: int = unpack_from(">I", pack(">I", (high ^ low) >> 2 or 1))[0]
    return number


def own_seat(seats: list[Seat], player: int) -> Seat | None:
    for seat in seats:
        if seat.player == player:
            return seat
    return None


def spare_seat(seats: list[Seat], capacity: int, now: int) -> Seat | None:
    """One that no board has had; or, with all given out, the one that has waited longest."""
    spare = None
    for seat in seats:
        empty = seat.player == NOBODY
        if empty and not seat.heard_at:
            return seat
        free = now - seat.heard_at > AWAY_MS and not seat.is_present() and seat.play == NO_BLOCK
        if free and (
            not spare or (not empty, seat.heard_at) < (spare.player != NOBODY, spare.heard_at)
        ):
            spare = seat
    return spare if len(seats) == capacity else None
