"""The lab's exact values under each house rule, against hands played through the dealer's rules."""

import pytest

from bittable.lab.blackjack.exact import analyse
from bittable.lab.blackjack.hands import built_in, play_hand, settle
from bittable.lab.blackjack.house import House
from bittable.lab.blackjack.simulate import play_hands, shoe_deals, summarise
from games.house import PAYS_3_TO_2, TIES_PUSH

RULES = pytest.mark.parametrize("rules", [TIES_PUSH, PAYS_3_TO_2, TIES_PUSH | PAYS_3_TO_2])


@pytest.mark.slow
@RULES
def test_the_exact_value_is_inside_a_simulations_interval_and_the_usual_one_is_not(rules):
    house = House((3,) * 13, rules=rules)  # an odd bet, so that half a point is rounded down
    strategy = built_in(None, house)
    hands = play_hands(shoe_deals(400_000, 1, fresh=True), house, strategy.twists)
    low, high = summarise(hands, house)["interval"]
    usual = analyse(house._replace(rules=0), strategy, 3, 3)["value"]
    assert usual < low < analyse(house, strategy, 3, 3)["value"] < high


@RULES
def test_the_quick_simulation_pays_as_the_dealers_own_rules_do(rules):
    house, twists = House(rules=rules), built_in(17, House()).twists
    quick = summarise(play_hands(shoe_deals(2000, 5, False), house, twists), house)
    hands = [play_hand(deal, house, twists) for deal, _ in shoe_deals(2000, 5, False)]
    assert quick["winnings"] == sum(settle(*hand, house)["winnings"] for hand in hands)
