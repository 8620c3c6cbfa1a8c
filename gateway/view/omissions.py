"""Counts the frames of a log that were missing or dropped, and reports them in sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gateway.advice import FileProblem, Remark
from gateway.errors import UserError
from gateway.view.boards import Joins
from gateway.view.follower import Follower
from gateway.words import LOCAL_SITE, counted, table_title

_DROPPED = {
    "missed": "frames of the dealer's that are missing",
    "stale": "frames that were repeated or late, and were passed over",
    "out_of_order": "frames with a serial that was out of order",
    "impossible": "frames that named a round too far ahead, and were passed over",
    "malformed": "frames that could not be decoded",
    "early": "frames that came before their dealer had been recognised, and were passed over",
    "other_dealer": "frames of another dealer, which were passed over",
    "disputed": "requests to join that two boards claimed",
}
_MAY_COST_RESULTS = ("other_dealer", "disputed")  # later frames make up for the others
_GAPS = "gaps in the results that no later frame filled"
_FOREIGN = "frames of other programs, which were passed over"


class Omissions:
    """Give it each listener once the log has finished with it."""

    def __init__(self) -> None:
        self._counts: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        self._seats: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        self._trust: dict[str, None] = {}

    def add(self, follower: Follower, joins: Joins, gaps: int = 0, site: str = LOCAL_SITE) -> None:
        """`gaps` is how often results were lost, if events were made."""
        table = site, follower.table
        counts = self._counts[table]
        counts.update(follower.counts, disputed=joins.disputed, gaps=gaps)
        counts.update(early=follower.early, other_dealer=-follower.early)
        self._seats[table] |= follower.unheard_seats()
        self._trust |= dict.fromkeys(_trust_notes(follower))

    def are_any(self) -> bool:
        """Whether any may concern the game, which another program's frames cannot."""
        reasons = (*_DROPPED, "forged", "other_version")
        dropped = any(counts[reason] for counts in self._counts.values() for reason in reasons)
        return dropped or any(self._seats.values())

    def notes(self) -> Iterator[str]:
        for table, counts in sorted(self._counts.items()):
            title = table_title(*table)
            if seats := sorted(self._seats[table]):
                which = f"{counted(len(seats), 'seat')} ({', '.join(map(str, seats))})"
                yield f"{title}: nothing was heard of {which} that the dealer had given out."
            for reason, words in (_DROPPED | {"foreign": _FOREIGN}).items():
                if counts[reason]:
                    note = f"{title}: {words}: {counts[reason]:,}."
                    yield note if reason in _MAY_COST_RESULTS else Remark(note)
            if counts["gaps"]:
                yield f"{title}: {_GAPS}: {counts['gaps']:,}."
        yield from self._trust


def _trust_notes(follower: Follower) -> Iterator[str]:
    """What the reader of a whole log should know. It is an error if the key fitted nothing."""
    table, key, forged = follower.table, follower.key, follower.counts["forged"]
    if forged and follower.boot is None:
        if not key:
            raise UserError(FileProblem.LOGGED_WITH_WRONG_KEY.advice(table=table))
        raise UserError(
            f"no frame of table {table} fits the key: is that table open, or locked with another?"
        )
    if forged:
        yield f"Table {table}: frames that failed the key were dropped: {forged:,}."
    if follower.boot and follower.boot.locked and not key:
        yield FileProblem.UNVERIFIED.advice(table=table)
    if follower.other_version is not None:
        yield f"Table {table}: frames of radio protocol {follower.other_version} were not read."
