"""The exact odds of Blackjack for one player and a fresh pack, for a bet of 1.

Suits never matter, nor which picture a card is, nor the order of a hand. So a hand is reduced to
its sorted *kinds* (ace ... ten, picture), which are themselves the cards 0-10, and the rules in
`games` apply to it unchanged.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, groupby, permutations
from math import fsum, perm, prod
from operator import mul
from typing import NamedTuple

from games.blackjack import LOSS, MOST_CARDS, is_blackjack, is_bust, payout, total
from games.cards import FACES, JACK, PACK
from games.house import PAYS_3_TO_2

KIND_OF_CARD = bytes(min(card % FACES, JACK) for card in range(256))
_IN_A_PACK = Counter(KIND_OF_CARD[:PACK])


def kinds(hand: bytes) -> bytes:
    return bytes(sorted(hand.translate(KIND_OF_CARD)))


def draws(hand: bytes) -> Iterator[tuple[bytes, float]]:
    """Each hand of kinds that one more card can make, with its chance."""
    for kind, copies in _IN_A_PACK.items():
        if left := copies - hand.count(kind):
            yield kinds(hand + bytes((kind,))), left / (PACK - len(hand))


def can_choose(hand: bytes) -> bool:
    return 2 <= len(hand) < MOST_CARDS and not is_bust(hand)


class Odds:
    """What every hand is worth against a dealer who sticks at `stick_total`."""

    def __init__(self, stick_total: int, house: int = 0) -> None:
        self._stick = _stick_values(stick_total, house)
        self._twist: dict[bytes, float] = {}
        for hand in sorted(self._stick, key=len, reverse=True):
            if len(hand) < MOST_CARDS:
                self._twist[hand] = fsum(chance * self._best(more) for more, chance in draws(hand))
        # In every order, to spare a simulation the sorting.
        self._twists_on = {
            bytes(order)
            for hand in self._twist
            if self.gain_by_twisting(hand) > 0
            for order in permutations(hand)
        }

    def choices(self) -> list[bytes]:
        """Every hand of kinds on which a player has a choice."""
        return list(self._twist)

    def gain_by_twisting(self, hand: bytes) -> float:
        """How much better twisting is than sticking, with best play afterwards."""
        hand = kinds(hand)
        return self._twist[hand] - self._stick[hand]

    def should_twist(self, hand: bytes) -> bool:
        return hand.translate(KIND_OF_CARD) in self._twists_on

    def first_card_values(self, twists: Callable[[bytes], bool]) -> list[float]:
        """The value of each first card, ace to king, to a player who follows `twists`."""

        @cache
        def value(hand: bytes) -> float:
            if len(hand) < 2 or (can_choose(hand) and twists(hand)):
                return fsum(chance * value(more) for more, chance in draws(hand))
            return self._stick.get(hand, -1.0)

        return [value(kinds(bytes((face,)))) for face in range(FACES)]

    def _best(self, hand: bytes) -> float:
        return max(self._stick.get(hand, -1.0), self._twist.get(hand, -1.0))


odds_against = cache(Odds)


class Worth(NamedTuple):
    """Of a first card."""

    even: float
    """For a bet of 1, if every win paid 1 to 1."""
    bonus: float
    """The chance of a win that pays 3 to 2."""

    @property
    def unit(self) -> float:
        """For each point of an even bet, from which nothing is rounded down."""
        return self.even + self.bonus / 2

    def at(self, bet: int) -> float:
        return bet * self.even + bet // 2 * self.bonus


def first_card_worths(stick_total: int, house: int, twists: Callable[[bytes], bool]) -> list[Worth]:
    even, paid = (
        odds_against(stick_total, rules).first_card_values(twists)
        for rules in (house & ~PAYS_3_TO_2, house)
    )
    return [Worth(one, 2 * (other - one)) for one, other in zip(even, paid, strict=True)]


def _dealer_hands(stick_total: int) -> dict[bytes, float]:
    """Each hand that the dealer can end with, and its chance from a whole pack."""
    orders: Counter[bytes] = Counter()
    growing = Counter({b"": 1})
    while growing:
        smaller, growing = growing, Counter()
        for hand, count in smaller.items():
            for more, _ in draws(hand):
                stops = len(more) == MOST_CARDS or (len(more) >= 2 and total(more) >= stick_total)
                (orders if stops else growing)[more] += count
    return {
        hand: count
        * prod(perm(_IN_A_PACK[kind], hand.count(kind)) for kind in set(hand))
        / perm(PACK, len(hand))
        for hand, count in orders.items()
    }


def strength(hand: bytes) -> tuple[int, bool]:
    """Equal for hands that win and lose alike."""
    return (0, False) if is_bust(hand) else (total(hand), is_blackjack(hand))


def _stick_values(stick_total: int, house: int) -> dict[bytes, float]:
    """The value of sticking on each hand that is not bust.

    The dealer's hands are listed once. Giving the player a card scales the chance of each by a
    simple ratio, which is a hundred times quicker than playing the dealer out again.
    """
    from_whole_pack = _dealer_hands(stick_total)
    dealer_hands = sorted(from_whole_pack, key=strength)
    groups = [list(alike) for _, alike in groupby(dealer_hands, strength)]
    ends = list(accumulate(map(len, groups)))
    spans = [(alike[0], end - len(alike), end) for alike, end in zip(groups, ends, strict=True)]
    values: dict[bytes, float] = {}

    @cache
    def ratios(kind: int, of_kind: int, in_pack: int) -> list[float]:
        return [
            (1 - dealer.count(kind) / of_kind) / (1 - len(dealer) / in_pack)
            for dealer in dealer_hands
        ]

    def visit(hand: bytes, chances: list[float]) -> None:
        if len(hand) >= 2:
            halves = [
                (payout(hand, dealer, house) - LOSS, start, end) for dealer, start, end in spans
            ]
            values[hand] = sum(gain * sum(chances[a:b]) for gain, a, b in halves if gain) / 2 - 1
        if len(hand) < MOST_CARDS:
            for kind in range(max(hand, default=0), JACK + 1):
                more, left = hand + bytes((kind,)), _IN_A_PACK[kind] - hand.count(kind)
                if left and not is_bust(more):
                    visit(more, list(map(mul, chances, ratios(kind, left, PACK - len(hand)))))

    visit(b"", [from_whole_pack[dealer] for dealer in dealer_hands])
    return values
