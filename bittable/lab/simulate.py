"""Many hands of Blackjack, unattended and in constant memory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import floor
from random import Random
from typing import Any

from bittable.lab.hands import play_hand
from bittable.lab.house import FACE_NAMES, House
from bittable.lab.tally import RoundTotal, Tally
from games.blackjack import outcome
from games.cards import FACES
from games.shoe import Shoe

Hands = Iterable[tuple[bytes, bytes]]  # the player's cards and the dealer's


def play_hands(
    count: int, house: House, twists: Callable[[bytes], bool], seed: int, fresh: bool
) -> Iterator[tuple[bytes, bytes]]:
    random = Random(seed).random

    def randrange(stop: int) -> int:
        # Quicker than Random.randrange, and only random() is promised not to change with Python.
        return floor(random() * stop)

    shoe = Shoe(randrange)
    for _ in range(count):
        if fresh:
            shoe = Shoe(randrange)
        shoe.start_hand(1)
        yield play_hand(shoe.deal, house, twists)


def summarise(hands: Hands, house: House) -> dict[str, Any]:
    counts = Counter((player[0] % FACES, outcome(player, dealer)[0]) for player, dealer in hands)
    by_face: list[Counter[RoundTotal]] = [Counter() for _ in FACE_NAMES]
    for (face, won), times in counts.items():
        by_face[face][RoundTotal(1, won, house.bets[face] * (1 if won else -1))] = times
    return _figures(Tally(sum(by_face, Counter()))) | {
        "by_first_card": [
            {"card": name, "bet": bet} | _figures(Tally(rounds))
            for name, bet, rounds in zip(FACE_NAMES, house.bets, by_face, strict=True)
        ]
    }


def _figures(tally: Tally) -> dict[str, Any]:
    return {
        "hands": tally.hands,
        "won": tally.won,
        "winnings": tally.winnings,
        "value": tally.mean,
        "interval": tally.interval,
    }
