"""The shoe: whole packs, dealt on from hand to hand."""

from collections.abc import Callable

from games.cards import PACK

PLAYERS_PER_PACK = 8


class Shoe:
    """One array holds the discards, then the cards on the table, then those still to come.

    The shuffle is Fisher-Yates, one swap for each card dealt, so it never holds up a board.
    """

    def __init__(self, randrange: Callable[[int], int]) -> None:
        self.packs = 0
        self.shuffles = 0
        self._randrange = randrange
        self._cards = bytearray()
        self._first_on_table = self._dealt = 0

    def start_hand(self, players: int) -> None:
        """Discard what is on the table, and bring the shoe to the size for `players`."""
        packs = (players + PLAYERS_PER_PACK - 1) // PLAYERS_PER_PACK
        if packs != self.packs:
            self.packs = packs
            self.shuffles += 1
            self._cards = bytearray(bytes(range(PACK)) * packs)
            self._dealt = 0
        self._first_on_table = self._dealt

    def deal(self) -> int:
        if self._dealt == len(self._cards):
            # The cards on the table move to the front, so that only the others come again.
            split = self._first_on_table
            self._cards = self._cards[split:] + self._cards[:split]
            self._first_on_table = 0
            self._dealt -= split
            self.shuffles += 1
        cards, top = self._cards, self._dealt
        chosen = top + self._randrange(len(cards) - top)
        cards[top], cards[chosen] = cards[chosen], cards[top]
        self._dealt += 1
        return cards[top]
