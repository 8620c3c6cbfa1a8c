"""What a strategy is worth, exactly, and the bets and moves that do best."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from bittable.lab.blackjack.hands import BuiltIn
from bittable.lab.blackjack.house import House
from bittable.strategy.odds import Odds, Worth, first_card_worths, odds_against
from games.blackjack import is_soft, total
from games.cards import JACK
from gateway.words import FACES, Json


def analyse(house: House, strategy: BuiltIn, lowest: int, highest: int) -> Json:
    worths = first_card_worths(house.stick_total, house.rules, strategy.twists)
    bets = range(lowest, highest + 1)
    best = house._replace(bets=tuple(max(bets, key=worth.at) for worth in worths))
    return {
        "config": house.digits,
        "strategy": strategy.description,
        "stick_total": house.stick_total,
        **house.words,
        "value": _value(house.bets, worths),
        "unit_value": fmean(worth.unit for worth in worths),
        "by_first_card": [
            {"card": name, "bet": bet, "value": worth.at(bet) or 0.0, "unit_value": worth.unit}
            for name, bet, worth in zip(FACES, house.bets, worths, strict=True)
        ],
        "chart": _chart(odds_against(house.stick_total, house.rules)),
        "best_config": {
            "config": best.digits,
            "bets": best.bets,
            "lowest": lowest,
            "highest": highest,
            "value": _value(best.bets, worths),
        },
    }


def _value(bets: Sequence[int], worths: Sequence[Worth]) -> float:
    return fmean(map(Worth.at, worths, bets))


def _chart(odds: Odds) -> list[Json]:
    """The best move for each total and number of cards, with the hands that go the other way."""
    cells: defaultdict[tuple[bool, int, int], list[bytes]] = defaultdict(list)
    for hand in sorted(odds.choices()):
        cells[is_soft(hand), total(hand), len(hand)].append(hand)
    chart = []
    for (soft, points, cards), hands in sorted(cells.items()):
        twist = 2 * sum(map(odds.should_twist, hands)) > len(hands)
        others = [_name(hand) for hand in hands if odds.should_twist(hand) != twist]
        move = "twist" if twist else "stick"
        chart.append(
            {"total": points, "soft": soft, "cards": cards, "move": move, "except": others}
        )
    return chart


def _name(hand: bytes) -> str:
    return "-".join("P" if kind == JACK else FACES[kind] for kind in hand)
