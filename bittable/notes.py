"""Collects the warnings from reading a log, so that a page or a workbook can include them."""

from collections import deque
from collections.abc import Callable

from gateway.advice import Remark

FIRST_KEPT = 20
LAST_KEPT = 30  # the totals come last


class Notes:
    """Call it with each note. `say` gets every one at once, however many are kept.

    A remark is only set aside, unless it `wants_remarks`.
    """

    def __init__(
        self, say: Callable[[str], None] = lambda note: None, wants_remarks: bool = False
    ) -> None:
        self.remarks: deque[str] = deque(maxlen=LAST_KEPT)
        self._wants_remarks = wants_remarks
        self.count = 0
        self.latest: deque[str] = deque(maxlen=LAST_KEPT)
        self._first: list[str] = []
        self._say = say

    def __call__(self, note: str) -> None:
        if isinstance(note, Remark) and not self._wants_remarks:
            self.remarks.append(self.reworded(note))
        else:
            self._say(note)
            self._keep(self.reworded(note))

    def reworded(self, note: str) -> str:
        """As it is to be kept."""
        return note

    def _keep(self, note: str) -> None:
        self.count += 1
        self.latest.append(note)
        if len(self._first) < FIRST_KEPT:
            self._first.append(note)

    def since(self, count: int) -> list[str]:
        """Those after the first `count`, as far as they have been kept."""
        return list(self.latest)[count - self.count :] if count < self.count else []

    def lines(self) -> list[str]:
        left_out = self.count - FIRST_KEPT - LAST_KEPT
        between = [f"There are {left_out:,} more notes like these."] if left_out > 0 else []
        return [*self._first, *between, *self.since(FIRST_KEPT)]
