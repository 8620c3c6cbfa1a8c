"""Holds one boot of a dealer to the rule for seats in docs/protocol.md, from its frames alone."""

from protocol import frames
from tests.faults.promises import Promise

# The manual's figures, less a drifting clock and the wait for the TABLE frame that shows a seat.
_WAIT_MS = 57_000
_SAME_MOMENT_MS = 100  # a TABLE frame may count a new seat before its own frame is sent


class Seating:
    def __init__(self, saved_owners, capacity):
        self._capacity = capacity
        self.asked_for = {}  # by token: the seat that its board last had, or 0
        self.asked_for_none = set()  # tokens that the dealer has heard in a JOIN cut short
        self._saved_owners = saved_owners  # by seat: the boards that its SD card may name
        self._owners = {}
        self._since = {}  # by seat: when it was first known to be there
        self._lent = False

    def see_table(self, table, ms):
        self._lent |= bool(table.flags & frames.SOLO)
        for number in range(1, table.seats + 1):
            self._since.setdefault(number, ms)

    def see_new_owner(self, seat, owner, ms):
        number, had = seat.seat, self.asked_for.get(seat.token, 0)
        before, self._owners[number] = self._owners.get(number), owner
        resumed = owner in self._saved_owners.get(number, ())
        if had and had != number and not resumed and seat.token not in self.asked_for_none:
            taken = self._owners.get(had) or self._saved_owners.get(had)
            Promise.RULE.require(taken, f"{owner} did not get seat {had} back", seat)
        never_used = number == 1 and self._lent and not before
        is_own = not before and (had == number or resumed)
        just_added = ms < self._since.get(number, ms) + _SAME_MOMENT_MS and not before
        if not (is_own or never_used or just_added):
            waited = ms > self._since.get(number, ms) + _WAIT_MS
            full = len(self._since) == self._capacity
            Promise.RULE.require(waited and full, f"{owner} took a seat that was waiting", seat)
