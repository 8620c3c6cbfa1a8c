"""Blackjack by the house rules. A hand is a `bytes` of cards, in the order dealt."""

from collections.abc import Callable, Sequence

from games.cards import ACE, FACES, JACK
from games.house import PAYS_3_TO_2, TIES_PUSH

BEST_TOTAL = 21
MOST_CARDS = 5

BY_TOTAL = 0
BY_BUST = 1
BY_BLACKJACK = 2

# What a hand pays, in halves of its bet.
LOSS = -2
PUSH = 0
WIN = 2
BONUS = 3

_HARD_VALUES = bytes((1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10))


def total(hand: bytes) -> int:
    hard = spare = 0
    for card in hand:
        face = card % FACES
        hard += _HARD_VALUES[face]
        if face == ACE:
            spare = 10  # at most one ace can count as 11
    return hard + spare if hard + spare <= BEST_TOTAL else hard


def is_soft(hand: bytes) -> bool:
    """Whether an ace is counting as 11."""
    return total(hand) > sum([_HARD_VALUES[card % FACES] for card in hand])


def is_bust(hand: bytes) -> bool:
    return total(hand) > BEST_TOTAL


def is_blackjack(hand: bytes) -> bool:
    """An ace and a picture; an ace and a ten is a plain 21."""
    return (
        len(hand) == 2
        and total(hand) == BEST_TOTAL
        and max(hand[0] % FACES, hand[1] % FACES) >= JACK
    )


def outcome(hand: bytes, dealer: bytes) -> tuple[bool, int]:
    """Whether the player wins, and by what."""
    if is_bust(hand):
        return False, BY_BUST
    if is_blackjack(dealer):
        return False, BY_BLACKJACK
    if is_blackjack(hand):
        return True, BY_BLACKJACK
    if is_bust(dealer):
        return True, BY_BUST
    return total(hand) > total(dealer), BY_TOTAL


def is_tie(hand: bytes, dealer: bytes) -> bool:
    return total(hand) == total(dealer) <= BEST_TOTAL and is_blackjack(hand) == is_blackjack(dealer)


def payout(hand: bytes, dealer: bytes, house: int) -> int:
    won, by = outcome(hand, dealer)
    if won:
        return BONUS if by == BY_BLACKJACK and house & PAYS_3_TO_2 else WIN
    return PUSH if house & TIES_PUSH and is_tie(hand, dealer) else LOSS


def winnings(bet: int, halves: int) -> int:
    """Half a point is rounded down."""
    return bet * halves // 2


class BlackjackRound:
    """One deal to `players`, which are any different numbers."""

    def __init__(
        self, deal: Callable[[], int], players: Sequence[int], bets: Sequence[int], stick_total: int
    ) -> None:
        self._deal = deal
        self._bets = bets
        self._stick_total = stick_total
        self.dealer = b""
        self.players = players
        self.deciding = list(players)
        self.hands = {player: bytes((deal(),)) for player in players}
        for player in players:
            self.hands[player] += bytes((deal(),))

    def bet(self, player: int) -> int:
        return self._bets[self.hands[player][0] % FACES]

    def twist(self, player: int) -> None:
        assert player in self.deciding
        hand = self.hands[player] = self.hands[player] + bytes((self._deal(),))
        if len(hand) == MOST_CARDS or is_bust(hand):
            self.stick(player)

    def stick(self, player: int) -> None:
        self.deciding.remove(player)

    def draw_for_dealer(self) -> bool:
        """Give the dealer one card if the rules call for one, and say whether they did."""
        assert not self.deciding
        held = len(self.dealer)
        if held >= 2 and (held == MOST_CARDS or total(self.dealer) >= self._stick_total):
            return False
        for hand in self.hands.values():
            if not is_bust(hand) and (held < 2 or not is_blackjack(hand)):
                self.dealer += bytes((self._deal(),))
                return True
        return False
