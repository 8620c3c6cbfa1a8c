"""Many hands of Blackjack, unattended and in constant memory."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from math import floor
from random import Random

from bittable.lab.blackjack.hand_states import before_the_deal
from bittable.lab.blackjack.hands import Played
from bittable.lab.blackjack.house import House
from bittable.lab.tally import RoundTotal, Winnings
from bittable.strategy.files import StrategyFile
from bittable.strategy.process import Conditions, StrategyProcess
from bittable.strategy.program import Mistake, Program
from games.blackjack import winnings
from games.cards import FACES, PACK
from games.shoe import Shoe
from gateway.errors import UserError
from gateway.words import FACES as FACE_NAMES
from gateway.words import Json

Deal = Callable[[], int]

_AS_BYTES = [bytes((card,)) for card in range(PACK)]


def shoe_deals(count: int, seed: int, fresh: bool) -> Iterator[tuple[Deal, Deal]]:
    """For each hand, what deals to the player and what deals to the dealer."""
    random = Random(seed).random

    def randrange(stop: int) -> int:
        # Quicker than Random.randrange, and only random() is promised not to change with Python.
        return floor(random() * stop)

    shoe = Shoe(randrange)
    deals = shoe.deal, shoe.deal
    for _ in range(count):
        if fresh:
            shoe.packs = 0  # so that `start_hand` opens a new one
        shoe.start_hand(1)
        yield deals


def play_hands(
    deals: Iterable[tuple[Deal, Deal]], house: House, twists: Callable[[bytes], bool]
) -> Iterator[Played]:
    start = before_the_deal(house.stick_total, house.rules)
    for deal, deal_to_dealer in deals:
        first, second = deal(), deal()
        state = start.after[first] or start.learn(first)
        state = state.after[second] or state.learn(second)
        player, dealer = _AS_BYTES[first] + _AS_BYTES[second], b""
        while state.has_choice and twists(player):
            card = deal()
            player += _AS_BYTES[card]
            state = state.after[card] or state.learn(card)
        state = state.stuck
        while state.paid is None:
            card = deal_to_dealer()
            dealer += _AS_BYTES[card]
            state = state.after[card] or state.learn(card)
        yield player, dealer, state.paid


def play_alone(
    file: StrategyFile, count: int, house: House, fresh: bool, conditions: Conditions
) -> Generator[Played, None, None]:
    """The hands that a file's `twist` plays, with the shoe to itself."""
    try:
        with closing(StrategyProcess(file, conditions)) as process:
            process.require("twist")
            for batch in process.run(partial(_own_hands, count, house, conditions.seed, fresh)):
                yield from batch
    except Mistake as mistake:
        raise UserError(str(mistake)) from None


def _own_hands(
    count: int, house: House, seed: int, fresh: bool, program: Program
) -> Iterator[Played]:
    twists = partial(program.twists, house.bets, house.stick_total)
    return play_hands(shoe_deals(count, seed, fresh), house, twists)


def summarise(hands: Iterable[Played], house: House) -> Json:
    return summary_of(Counter((player[0] % FACES, paid) for player, _, paid in hands), house)


def summary_of(counts: Counter[tuple[int, int]], house: House) -> Json:
    """`counts` has the number of hands for each first card's face, and each payout."""
    by_face: list[Counter[RoundTotal]] = [Counter() for _ in FACE_NAMES]
    for (face, paid), times in counts.items():
        by_face[face][RoundTotal(1, paid > 0, winnings(house.bets[face], paid))] += times
    return _figures(Winnings(sum(by_face, Counter()))) | {
        "by_first_card": [
            {"card": name, "bet": bet} | _figures(Winnings(rounds))
            for name, bet, rounds in zip(FACE_NAMES, house.bets, by_face, strict=True)
        ]
    }


def _figures(tally: Winnings) -> Json:
    return {
        "hands": tally.hands,
        "won": tally.won,
        "winnings": tally.winnings,
        "value": tally.mean,
        "interval": tally.interval,
    }
