from collections import Counter
from random import Random

import pytest

from games.shoe import Shoe


def deal(shoe, players, cards):
    shoe.start_hand(players)
    return [shoe.deal() for _ in range(cards)]


@pytest.mark.parametrize(("players", "packs"), [(1, 1), (8, 1), (9, 2), (16, 2), (17, 3), (48, 6)])
def test_a_shoe_has_a_pack_for_every_eight_players_and_is_dealt_on_to_its_end(players, packs):
    shoe = Shoe(Random(1).randrange)
    cards = [card for _ in range(13 * packs) for card in deal(shoe, players, 4)]
    assert (shoe.packs, shoe.shuffles) == (packs, 1)
    assert Counter(cards) == dict.fromkeys(range(52), packs)


def test_running_out_shuffles_every_card_but_those_on_the_table():
    shoe = Shoe(Random(2).randrange)
    discards = deal(shoe, 1, 47)
    on_table = deal(shoe, 1, 5)
    assert shoe.shuffles == 1
    again = [shoe.deal() for _ in range(47)]
    assert shoe.shuffles == 2
    assert sorted(again) == sorted(discards) and again != discards
    assert not set(again) & set(on_table)


def test_only_a_change_of_size_shuffles_between_hands():
    shoe = Shoe(Random(3).randrange)
    counts = []
    for players in (3, 8, 9, 12, 8):
        deal(shoe, players, 10)
        counts.append(shoe.shuffles)
    assert counts == [1, 1, 2, 2, 3]


def test_no_card_is_on_the_table_more_often_than_there_are_packs():
    random = Random(4)
    shoe = Shoe(random.randrange)
    for _ in range(100):
        players = random.randint(1, 48)
        for _ in range(10):
            cards = deal(shoe, players, random.randint(2 * players, 5 * players + 5))
            assert max(Counter(cards).values()) <= shoe.packs


def test_each_pair_of_random_numbers_gives_a_different_first_two_cards():
    pairs = set()
    for first in range(52):
        for second in range(51):
            numbers = {52: first, 51: second}
            pairs.add(tuple(deal(Shoe(numbers.__getitem__), 1, 2)))
    assert len(pairs) == 52 * 51
