"""Tells a reader of the state which seats have changed since it last asked."""

from collections.abc import Collection


class SeatChanges:
    """Of one boot."""

    def __init__(self) -> None:
        self.count = 0
        self.latest: dict[int, int] = {}
        """For each seat, the count at its last change. They are kept in that order."""

    def add(self, seat: int) -> None:
        self.count += 1
        self.latest.pop(seat, None)
        self.latest[seat] = self.count

    def since(self, count: int) -> list[int]:
        seats = []
        for seat, at in reversed(self.latest.items()):
            if at <= count:
                break
            seats.append(seat)
        return seats


class KnownSeats:
    """What one reader of the state has been told already."""

    def __init__(self) -> None:
        self.seats: Collection[int] = ()
        """All that the table has, changed or not."""
        self._common: object = None
        self._count = 0

    def changed(self, common: object, changes: SeatChanges) -> list[int]:
        """`common` is whatever else a seat's description depends on."""
        since = self._count if (changes, common) == self._common else 0
        self._common, self._count, self.seats = (changes, common), changes.count, changes.latest
        return changes.since(since)
