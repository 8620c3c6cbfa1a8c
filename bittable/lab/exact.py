"""What a strategy is worth, exactly, and the bets and moves that do best."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from bittable.lab.house import FACE_NAMES, House
from bittable.lab.players import Strategy
from bittable.strategy.odds import Odds, is_soft, odds_against
from games.blackjack import total
from games.cards import JACK


def analyse(house: House, strategy: Strategy, lowest: int, highest: int) -> dict[str, Any]:
    odds = odds_against(house.stick_total)
    values = odds.first_card_values(strategy.twists)
    # A first card's worth is in proportion to its bet, so each best bet is at one end.
    best = house._replace(bets=tuple(highest if value > 0 else lowest for value in values))
    return {
        "config": house.digits,
        "strategy": strategy.description,
        "stick_total": house.stick_total,
        "value": _value(house.bets, values),
        "unit_value": fmean(values),
        "by_first_card": [
            {"card": name, "bet": bet, "value": bet * value or 0.0, "unit_value": value}
            for name, bet, value in zip(FACE_NAMES, house.bets, values, strict=True)
        ],
        "chart": _chart(odds),
        "best_config": {
            "config": best.digits,
            "bets": best.bets,
            "lowest": lowest,
            "highest": highest,
            "value": _value(best.bets, values),
        },
    }


def _value(bets: Sequence[int], values: Sequence[float]) -> float:
    return fmean(bet * value for bet, value in zip(bets, values, strict=True))


def _chart(odds: Odds) -> list[dict[str, Any]]:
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
    return "-".join("P" if kind == JACK else FACE_NAMES[kind] for kind in hand)
