"""A Blackjack tournament, in which every strategy gets the same cards.

One seed is not enough for that: the first twist that differs would shift every later card. So
each hand is dealt beforehand, as five cards for the player to draw on and five for the dealer.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations, product
from operator import eq
from typing import Any

from bittable.lab.blackjack.house import House
from bittable.lab.blackjack.simulate import Deal, play_hands, summary_of
from bittable.lab.tournament import Trials, ranking, run_trials
from bittable.strategy.files import StrategyFile, printable
from bittable.strategy.process import Conditions
from bittable.strategy.program import Program
from games.blackjack import BONUS, LOSS, MOST_CARDS, PUSH, WIN, winnings
from games.cards import FACES

MOST_HANDS = 5_000_000  # their cards are kept in memory

_PAYOUTS = (LOSS, PUSH, WIN, BONUS)
_CARDS_A_HAND = 2 * MOST_CARDS


def deal_beforehand(deals: Iterable[tuple[Deal, Deal]]) -> bytes:
    return bytes(deal() for deal, _ in deals for _ in range(_CARDS_A_HAND))


def blackjack_tournament(
    files: Sequence[StrategyFile],
    cards: bytes,
    house: House,
    conditions: Conditions,
    progress: Callable[[int, int], None],
) -> dict[str, Any]:
    """The winner's summary, with `strategies` and `failed`."""
    hands = len(cards) // _CARDS_A_HAND
    trials = Trials("twist", _payouts, (cards, house), hands, "--hands")
    outcome = run_trials(files, trials, conditions, progress)
    # A set of hands is an integer with a bit for each, which makes a class's 500 pairs quick.
    paid = {
        file: {each: _hands_where(scores, partial(eq, each - LOSS)) for each in _PAYOUTS}
        for file, scores in outcome.scores.items()
    }
    first_cards = cards[::_CARDS_A_HAND]
    starting_with = [_hands_where(first_cards, partial(_has_face, face)) for face in range(FACES)]

    def summary(file: StrategyFile) -> dict[str, Any]:
        counts: Counter[tuple[int, int]] = Counter()
        for (face, dealt), each in product(enumerate(starting_with), _PAYOUTS):
            counts[face, each] = (dealt & paid[file][each]).bit_count()
        return summary_of(+counts, house)

    def differences(one: StrategyFile, other: StrategyFile) -> dict[int, int]:
        counts: Counter[int] = Counter()
        for mine, theirs in permutations(_PAYOUTS, 2):
            if both := paid[one][mine] & paid[other][theirs]:
                for bet, dealt in zip(house.bets, starting_with, strict=True):
                    gain = winnings(bet, mine) - winnings(bet, theirs)
                    counts[gain] += (dealt & both).bit_count()
        counts[0] += hands - counts.total()
        return counts

    summaries = {file: summary(file) for file in paid}
    best_first = dict(sorted(summaries.items(), key=lambda item: -item[1]["winnings"]))
    winner = next(iter(best_first))
    return {
        "strategy": printable(winner.path.name),
        **summaries[winner],
        "strategies": ranking(best_first, "winnings", differences),
        "failed": outcome.failed(),
    }


def _payouts(program: Program, cards: bytes, house: House) -> Iterator[int]:
    """Counted from a loss, since a score is a byte."""
    piles = (iter(cards[at : at + MOST_CARDS]).__next__ for at in range(0, len(cards), MOST_CARDS))
    deals = zip(piles, piles, strict=True)
    twists = partial(program.twists, house.bets, house.stick_total)
    return (paid - LOSS for _, _, paid in play_hands(deals, house.stick_total, twists, house.rules))


def _has_face(face: int, card: int) -> bool:
    return card % FACES == face


def _hands_where(values: bytes, test: Callable[[int], bool]) -> int:
    return int(values.translate(bytes(b"01"[test(value)] for value in range(256))), 2)
