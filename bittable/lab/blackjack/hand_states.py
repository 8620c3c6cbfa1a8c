"""A hand of Blackjack as a state machine, which is learned from the dealer's own rules code.

Asking the rules about every card would take most of a simulation's time. But they treat many
hands alike, so there are under 2,000 states. The first time that a card leads out of one,
the hand is played again through `BlackjackRound`, and where it led is remembered.
"""

from collections.abc import Hashable
from functools import cache

from bittable.strategy.odds import strength
from games.blackjack import BlackjackRound, is_blackjack, is_soft, payout, total
from games.cards import ACE, FACES, PACK

_SEAT = 1


class State:
    """Either the player has a choice, or the dealer is due a card, or `paid` is not None."""

    __slots__ = ("_dealer", "_machine", "_player", "after", "has_choice", "stuck", "paid")

    def __init__(
        self, machine: "Machine", player: bytes, dealer: bytes, has_choice: bool, paid: int | None
    ) -> None:
        self._machine, self._player, self._dealer = machine, player, dealer  # one way to get here
        self.has_choice, self.paid = has_choice, paid
        self.stuck = self
        """Where sticking leads."""
        self.after: list[State | None] = [None] * PACK
        """Where each card leads, or None if `learn` has yet to be asked."""

    def learn(self, card: int) -> "State":
        player, dealer, more = self._player, self._dealer, bytes((card,))
        if self.has_choice:
            state = self._machine.state(player + more, b"", stuck=False)
        else:
            state = self._machine.state(player, dealer + more, stuck=True)
        self.after[card % FACES :: FACES] = [state] * (PACK // FACES)
        return state


class Machine:
    def __init__(self, stick_total: int, house: int) -> None:
        self._stick_total, self._house = stick_total, house
        self._states: dict[Hashable, State] = {}
        opening = [
            [self.state(bytes((first, second)), b"", stuck=False) for second in range(FACES)]
            for first in range(FACES)
        ]
        self.openings = [row * (PACK // FACES) for row in opening] * (PACK // FACES)
        """By the player's first card and second card."""

    def state(self, player: bytes, dealer: bytes, stuck: bool) -> State:
        has_choice, paid = self._play(player, dealer, stuck)
        key: Hashable = paid
        if has_choice:
            key = _likeness(player)
        elif paid is None:
            key = strength(player), _likeness(dealer)
        if key not in self._states:
            state = self._states[key] = State(self, player, dealer, has_choice, paid)
            if has_choice:
                state.stuck = self.state(player, b"", stuck=True)
        return self._states[key]

    def _play(self, player: bytes, dealer: bytes, stuck: bool) -> tuple[bool, int | None]:
        """Whether the player has a choice after these cards; and once it is over, the payout."""
        spare = bytes((ACE,))  # the dealer takes it only if the hand is not over
        cards = iter(player + dealer + spare)
        game = BlackjackRound(cards.__next__, (_SEAT,), (), self._stick_total)
        for _ in player[2:]:
            game.twist(_SEAT)
        if game.deciding:
            if not stuck:
                return True, None
            game.stick(_SEAT)
        for _ in dealer:
            game.draw_for_dealer()
        return False, None if game.draw_for_dealer() else payout(player, dealer, self._house)


@cache
def machine_for(stick_total: int, house: int) -> Machine:
    return Machine(stick_total, house)


def _likeness(hand: bytes) -> Hashable:
    """Equal for hands that stay alike whatever cards follow. One card may yet be a blackjack."""
    if len(hand) == 1:
        return hand[0] % FACES
    return len(hand), total(hand), is_soft(hand), is_blackjack(hand)
