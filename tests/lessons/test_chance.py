"""Lesson 2's figures, from the dealer's rules and the lab's exact odds."""

from collections import Counter
from itertools import pairwise
from math import comb
from random import Random
from statistics import fmean, quantiles

import pytest

from bittable.lab.blackjack.house import House
from bittable.lab.blackjack.simulate import play_hands, shoe_deals
from bittable.strategy.odds import odds_against
from games.blackjack import MOST_CARDS, BlackjackRound, is_bust, outcome, total
from games.cards import FACES
from games.house import DEFAULT_STICK_TOTAL as STICK
from games.shoe import Shoe
from tests.lessons.sheets import row, words

SHEET, ANSWERS = "chance-worksheet.html", "chance-answers.html"
HANDS, CLASS = 20, 30


def copies_dealer(hand):
    return total(hand) < STICK


def chance_of_winning(twists):
    return (1 + fmean(odds_against(STICK).first_card_values(twists))) / 2


def chance_of_being_ahead(hands):
    win = chance_of_winning(copies_dealer)
    most = range(hands // 2 + 1, hands + 1)
    return sum(comb(hands, won) * win**won * (1 - win) ** (hands - won) for won in most)


def test_the_expected_wins_and_scores():
    win, best = map(chance_of_winning, (copies_dealer, odds_against(STICK).should_twist))
    said = words(ANSWERS)
    assert f"sticks at {STICK} or more" in words(SHEET)
    assert f"about {HANDS * win:.0f} wins in {HANDS}" in said
    assert f"the class wins {win:.0%} of its hands" in said
    assert f"it is {100 * (2 * win - 1):.1f}." in said
    assert f"best possible play wins {100 * best:.0f} hands in 100" in words(SHEET)
    for won in (round(100 * win), round(100 * best)):
        assert f"win {won} and lose {100 - won}, for a score of {2 * won - 100}." in said


def test_the_chances_of_going_bust():
    assert row(SHEET, "Your total") == row(ANSWERS, "Your total")
    chances = []
    for points in map(int, row(ANSWERS, "Your total")):
        hand = bytes((points // 2 - 1, points - points // 2 - 1))
        assert total(hand) == points
        chances.append(f"{sum(is_bust(hand + bytes((face,))) for face in range(FACES))}/{FACES}")
    assert row(ANSWERS, "Chance of going bust") == chances
    given = zip(row(SHEET, "Chance of going bust"), chances, strict=True)
    assert all(shown in ("", chance) for shown, chance in given)


def test_how_a_hundred_hands_end():
    def played(deal):
        hand = bytes((deal(), deal()))
        while copies_dealer(hand) and len(hand) < MOST_CARDS:
            hand += bytes((deal(),))
        return hand

    count, endings = 100_000, Counter()
    for deal, _ in shoe_deals(count, 1, fresh=True):
        you, dealer = played(deal), played(deal)
        endings[
            outcome(you, dealer)[0], outcome(dealer, you)[0], is_bust(you) & is_bust(dealer)
        ] += 1
    kinds = [
        (True, False, False),
        (False, True, False),
        (False, False, False),
        (False, False, True),
    ]
    for name in (SHEET, ANSWERS):
        assert row(name, "Hands") == [f"{100 * endings[kind] / count:.0f}" for kind in kinds]
    assert row(ANSWERS, "Winner") == ["You" if kind[0] else "House" for kind in kinds]


def test_the_chances_of_being_ahead():
    counts = [int(cell.replace(",", "")) for cell in row(SHEET, "Hands played like the dealer")]
    assert row(SHEET, "Chance of being ahead") == [
        f"{chance:.0%}" if chance >= 1e-6 else "under 1 in a million"
        for chance in map(chance_of_being_ahead, counts)
    ]
    ahead = chance_of_being_ahead(HANDS)
    assert f"In a class of {CLASS} pupils" in words(SHEET)
    assert f"{ahead:.0%} of {CLASS} is {CLASS * round(ahead, 2):g}." in words(ANSWERS)


def test_five_losses_do_not_make_a_win_due():
    hands = play_hands(shoe_deals(200_000, 1, fresh=False), House(stick_total=STICK), copies_dealer)
    losses, after_five = 0, []
    for (_, _, before), (_, _, won) in pairwise(hands):
        losses = 0 if before > 0 else losses + 1
        if losses >= 5:
            after_five.append(won > 0)
    assert "still wins about 41% of the time" in words(ANSWERS)
    assert fmean(after_five) == pytest.approx(0.41, abs=0.012)  # three standard errors


def test_how_far_one_class_can_stray():
    shoe = Shoe(Random(1).randrange)

    def share_won():
        shoe.start_hand(CLASS)
        game = BlackjackRound(shoe.deal, range(CLASS), [1] * FACES, STICK)
        while game.deciding:
            seat = game.deciding[0]
            (game.twist if copies_dealer(game.hands[seat]) else game.stick)(seat)
        while game.draw_for_dealer():
            pass
        return fmean(outcome(hand, game.dealer)[0] for hand in game.hands.values())

    lessons = [fmean(share_won() for _ in range(HANDS)) for _ in range(1000)]
    low, *_, high = quantiles(lessons, n=20)
    between = (
        f"A class of {CLASS} wins between {low:.0%} and {high:.0%} in about 9 lessons out of 10"
    )
    assert between in words(ANSWERS)
    one_in = 5 * round(1 / fmean(share > 0.5 for share in lessons) / 5)
    assert f"in about 1 lesson in {one_in}." in words("chance-plan.md")
