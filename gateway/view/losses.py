"""Works out whether a dealer's restart lost the scores, from its flags and from earlier frames."""

from gateway.words import LOSSES
from protocol import frames
from protocol.messages import SeatMessage, TableMessage

SAME_LESSON_MS = 600_000  # after a longer silence, starting from nothing is no news
_ANY_LOSS = frames.SCORES_LOST | frames.SEATS_LOST
_SCORES = LOSSES[frames.SCORES_LOST]


class Losses:
    """Of one boot. A dealer whose players were all switched off too cannot know, but we can."""

    def __init__(self) -> None:
        self._table: TableMessage | None = None
        self._standings: dict[int, set[tuple[int, int]]] = {}  # by seat: balances with wins
        self._expected: dict[int, set[tuple[int, int]]] = {}  # the same, of the boot before
        self._seen_lost: set[str] = set()

    def follow_on(self, before: "Losses") -> None:
        self._expected = before._expected | before._standings
        self._seen_lost = set(before.current())

    def are_possible(self) -> bool:
        return bool(self._seen_lost or self._table and self._table.flags & _ANY_LOSS)

    def current(self) -> list[str]:
        """Until a round has ended."""
        flags, ended = (self._table.flags, self._table.ended_round) if self._table else (0, 0)
        return [
            word
            for flag, word in LOSSES.items()
            if flags & flag or (word in self._seen_lost and not ended)
        ]

    def apply_table(self, table: TableMessage) -> None:
        self._table = table

    def apply_seat(self, seat: SeatMessage) -> None:
        if not self._table or self._table.flags & frames.SOLO:
            return
        standing = seat.balance, seat.wins
        if self._table.flags & frames.CORRECTED:
            self._expected = {}
        if self._expected and standing not in self._expected.pop(seat.seat, {standing}):
            self._seen_lost.add(_SCORES)
        # A card holds the standing from before the last round until that round has been saved.
        if seat.play or not seat.result:
            self._standings[seat.seat] = {standing}
        else:
            self._standings.setdefault(seat.seat, set()).add(standing)
