"""A hand of Blackjack as a state machine, which is learned from the dealer's own rules code.

Asking the rules about every card would take most of a simulation's time. But they treat many
hands alike, so there are under 2,000 states. The first time that a card leads out of one,
the hand is played again through `BlackjackRound`, and where it led is remembered.
"""

from collections.abc import Callable, Hashable
from functools import cache

from bittable.strategy.odds import strength
from games.blackjack import BlackjackRound, is_blackjack, is_soft, payout, total
from games.cards import ACE, FACES, PACK, card_name

_SEAT = 1


class State:
    """Either the player may have a card, or the dealer is due one, or `paid` is not None."""

    __slots__ = ("_play_on", "after", "has_choice", "paid", "stuck")

    def __init__(
        self, has_choice: bool, paid: int | None, play_on: Callable[[bytes], "State"]
    ) -> None:
        self.has_choice, self.paid, self._play_on = has_choice, paid, play_on
        self.stuck = self
        """Where sticking leads."""
        self.after: list[State | None] = [None] * PACK
        """Where each card leads, or None if `learn` has yet to be asked."""

    def learn(self, card: int) -> "State":
        state = self._play_on(bytes((card,)))
        self.after[card % FACES :: FACES] = [state] * (PACK // FACES)
        return state


@cache
def before_the_deal(stick_total: int, house: int) -> State:
    states: dict[Hashable, State] = {}

    def state_of(player: bytes, dealer: bytes = b"", stuck: bool = False) -> State:
        has_choice, paid = _play(player, dealer, stuck, stick_total, house)
        key: Hashable = paid
        if has_choice:
            key = _likeness(player)
        elif paid is None:
            key = strength(player), _likeness(dealer)

        def play_on(card: bytes) -> State:
            return state_of(player + card) if has_choice else state_of(player, dealer + card, True)

        if key not in states:
            states[key] = State(has_choice, paid, play_on)
            if has_choice:
                states[key].stuck = state_of(player, stuck=True)
        return states[key]

    return state_of(b"")


def _play(
    player: bytes, dealer: bytes, stuck: bool, stick_total: int, house: int
) -> tuple[bool, int | None]:
    """Whether the player may have a card after these; and once it is over, the payout."""
    if len(player) < 2:
        return True, None
    spare = bytes((ACE,))  # the dealer takes it only if the hand is not over
    game = BlackjackRound(iter(player + dealer + spare).__next__, (_SEAT,), (), stick_total)
    for _ in player[2:]:
        game.twist(_SEAT)
    if game.deciding:
        if not stuck:
            return True, None
        game.stick(_SEAT)
    for _ in dealer:
        game.draw_for_dealer()
    return False, None if game.draw_for_dealer() else payout(player, dealer, house)


def _likeness(hand: bytes) -> Hashable:
    """Equal for hands that stay alike whatever cards follow. One card may yet be a blackjack."""
    if len(hand) == 1:
        return card_name(hand[0] % FACES)  # not a number, which might equal a payout
    return len(hand), total(hand), is_soft(hand), is_blackjack(hand)
