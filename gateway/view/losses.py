"""Works out whether a dealer's restart lost the scores, from its flags and from earlier frames."""

from gateway.events import EventBuilder
from gateway.words import LOSSES
from protocol import frames
from protocol.messages import SeatMessage, TableMessage

SAME_LESSON_MS = 600_000  # after a longer silence, starting from nothing is no news


class Losses:
    """Of one boot. A dealer whose players were all switched off too cannot know, but we can."""

    def __init__(self, builder: EventBuilder) -> None:
        self.current: list[str] = []
        """Until a round has ended."""
        self._builder = builder
        self._standings: dict[int, set[tuple[int, int]]] = {}  # by seat: balances with wins
        self._expected: dict[int, set[tuple[int, int]]] = {}  # the same, of the boot before
        self._seen_lost: set[str] = set()
        self._told: set[str] = set()

    def follow_on(self, before: "Losses") -> None:
        self._expected = before._expected | before._standings
        self._seen_lost = set(before.current)

    def apply_table(self, table: TableMessage) -> None:
        self.current = [
            word
            for flag, word in LOSSES.items()
            if table.flags & flag or (word in self._seen_lost and not table.ended_round)
        ]
        for loss in self.current:
            if loss not in self._told:
                self._told.add(loss)
                self._builder.add("lost", f"lost-{loss}", None, None, lost=loss)

    def apply_seat(self, seat: SeatMessage, table: TableMessage) -> None:
        if table.flags & frames.SOLO:
            return
        standing = seat.balance, seat.wins
        if table.flags & frames.CORRECTED:
            self._expected = {}
        if self._expected and standing not in self._expected.pop(seat.seat, {standing}):
            self._seen_lost.add(LOSSES[frames.SCORES_LOST])
            self.apply_table(table)
        # A card holds the standing from before the last round until that round has been saved.
        if seat.play or not seat.result:
            self._standings[seat.seat] = {standing}
        else:
            self._standings.setdefault(seat.seat, set()).add(standing)
