"""A Blackjack tournament, in which every strategy gets the same cards.

One seed is not enough for that: the first twist that differs would shift every later card. So
each hand is dealt beforehand, as five cards for the player to draw on and five for the dealer.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import permutations, product
from pathlib import Path

from bittable.lab.blackjack.house import House
from bittable.lab.blackjack.simulate import Deal, play_hands, summary_of
from bittable.lab.tournament import Tournament, Trials
from bittable.strategy.files import StrategyFile
from bittable.strategy.program import Program
from games.blackjack import BONUS, LOSS, MOST_CARDS, PUSH, WIN, winnings
from games.cards import FACES
from gateway.words import Json

MOST_HANDS = 5_000_000  # their cards are kept in memory

_PAYOUTS = (LOSS, PUSH, WIN, BONUS)
_CARDS_A_HAND = 2 * MOST_CARDS
_FACE_OF_CARD = bytes(card % FACES for card in range(256))


def deal_beforehand(deals: Iterable[tuple[Deal, Deal]]) -> bytes:
    return bytes(deal() for deal, _ in deals for _ in range(_CARDS_A_HAND))


def blackjack_tournament(tournament: Tournament, cards: bytes, house: House) -> Json:
    hands = len(cards) // _CARDS_A_HAND
    payouts = tournament.run(Trials("twist", partial(_payouts, cards, house), hands, "--hands"))
    # A set of hands is an integer with a bit for each, which makes a class's 500 pairs quick.
    paid = {
        file: {each: _hands_where(scores, each - LOSS) for each in _PAYOUTS}
        for file, scores in payouts.items()
    }
    first_faces = cards[::_CARDS_A_HAND].translate(_FACE_OF_CARD)
    starting_with = [_hands_where(first_faces, face) for face in range(FACES)]

    def summary(file: StrategyFile) -> Json:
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
    result = tournament.result(summaries, lambda figures: -figures["winnings"], differences)
    return {"strategy": Path(result["strategies"][0]["file"]).name} | result


def _payouts(cards: bytes, house: House, program: Program) -> Iterator[int]:
    """Counted from a loss, since a score is a byte."""
    piles = (iter(cards[at : at + MOST_CARDS]).__next__ for at in range(0, len(cards), MOST_CARDS))
    deals = zip(piles, piles, strict=True)
    twists = partial(program.twists, house.bets, house.stick_total)
    return (paid - LOSS for _, _, paid in play_hands(deals, house, twists))


def _hands_where(values: bytes, wanted: int) -> int:
    return int(values.translate(bytes(b"01"[value == wanted] for value in range(256))), 2)
