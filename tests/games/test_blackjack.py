from itertools import combinations_with_replacement, permutations, product

import pytest

from games.blackjack import (
    BY_BLACKJACK,
    BY_BUST,
    BY_TOTAL,
    BlackjackRound,
    is_blackjack,
    is_bust,
    outcome,
    total,
)
from games.cards import card_name
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL

FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
VALUES = [11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


def hand(faces):
    return bytes(FACES.index(face) for face in faces.split())


def stacked(faces, players=(1,), stick_total=17):
    return BlackjackRound(iter(hand(faces)).__next__, players, DEFAULT_BETS, stick_total)


def finish(game):
    for player in list(game.deciding):
        game.stick(player)
    while game.draw_for_dealer():
        pass
    return game.dealer


def total_by_dropping_aces(faces):
    points, aces = sum(VALUES[face] for face in faces), faces.count(0)
    while points > 21 and aces:
        points, aces = points - 10, aces - 1
    return points


def test_every_hand_of_up_to_five_faces_in_every_order_has_the_right_total():
    checked = 0
    for size in range(6):
        for faces in combinations_with_replacement(range(13), size):
            orders = set(map(bytes, permutations(faces)))
            assert set(map(total, orders)) == {total_by_dropping_aces(faces)}, faces
            assert is_bust(bytes(faces)) == (total_by_dropping_aces(faces) > 21)
            checked += len(orders)
    assert checked == sum(13**size for size in range(6))


def test_suits_change_no_total_and_only_an_ace_with_a_picture_is_blackjack():
    for cards in product(range(52), repeat=2):
        faces = sorted(card % 13 for card in cards)
        assert total(bytes(cards)) == total_by_dropping_aces(faces)
        assert is_blackjack(bytes(cards)) == (faces in ([0, 10], [0, 11], [0, 12]))


def test_cards_are_named_by_face_then_suit():
    assert list(map(card_name, range(52))) == [face + suit for suit in "HCDS" for face in FACES]


def test_the_default_house():
    assert DEFAULT_BETS == (100, 10, 10, 10, 10, 10, 20, 20, 30, 50, 50, 50, 50)
    assert DEFAULT_STICK_TOTAL == 17


@pytest.mark.parametrize(
    ("player", "dealer", "result"),
    [
        ("K Q 2", "K Q 5", (False, BY_BUST)),
        ("K Q 2", "A K", (False, BY_BUST)),
        ("A K", "Q A", (False, BY_BLACKJACK)),
        ("7 7 7", "A J", (False, BY_BLACKJACK)),
        ("A K", "A 10", (True, BY_BLACKJACK)),
        ("A K", "K 6 K", (True, BY_BLACKJACK)),
        ("A K Q", "A 10", (False, BY_TOTAL)),
        ("2 2", "K 6 K", (True, BY_BUST)),
        ("K 9", "K 8", (True, BY_TOTAL)),
        ("K 8", "9 9", (False, BY_TOTAL)),
        ("2 2 3 3 4", "K 7", (False, BY_TOTAL)),
    ],
)
def test_the_winner_is_decided_in_the_order_of_the_rules(player, dealer, result):
    assert outcome(hand(player), hand(dealer)) == result


def test_all_get_a_first_card_then_all_a_second_and_the_first_sets_the_bet():
    game = stacked("A 7 K 2 3 4", players=(5, 2, 9))
    assert game.hands == {5: hand("A 2"), 2: hand("7 3"), 9: hand("K 4")}
    assert [game.bet(player) for player in (5, 2, 9)] == [100, 20, 50]
    assert (game.deciding, game.dealer) == ([5, 2, 9], b"")


def test_players_move_in_any_order_and_each_plays_against_the_dealer_alone():
    game = stacked("K K K 5 6 8 4 K K 8", players=(1, 2, 3))
    game.twist(2)
    game.twist(1)
    assert game.deciding == [2, 3]
    assert finish(game) == hand("K 8")
    results = [outcome(cards, game.dealer) for cards in game.hands.values()]
    assert results == [(False, BY_BUST), (True, BY_TOTAL), (False, BY_TOTAL)]


def test_five_cards_stick_by_themselves_but_21_does_not():
    game = stacked("A K A 2 2")
    for _ in range(3):
        assert game.deciding == [1]
        game.twist(1)
    assert game.deciding == []


def test_a_finished_player_cannot_twist_and_the_dealer_waits_for_everyone():
    game = stacked("2 3 4 5 6 7", players=(1, 2))
    game.stick(1)
    with pytest.raises(AssertionError):
        game.twist(1)
    with pytest.raises(AssertionError):
        game.draw_for_dealer()
    assert (game.hands[1], game.dealer) == (hand("2 4"), b"")


@pytest.mark.parametrize(
    ("pack", "stick_total", "dealer"),
    [
        ("K 7 2", 17, "K 7"),
        ("K 6 A 2", 17, "K 6 A"),
        ("A 6 2", 17, "A 6"),
        ("2 2 2 2 3 4", 17, "2 2 2 2 3"),
        ("K 2 3", 2, "K 2"),
        ("A K 3", 21, "A K"),
    ],
)
def test_the_dealer_twists_below_the_stick_total_up_to_five_cards(pack, stick_total, dealer):
    assert finish(stacked("9 9 " + pack, stick_total=stick_total)) == hand(dealer)


@pytest.mark.parametrize(
    ("pack", "twisters", "dealer"),
    [
        ("K K Q Q 5 5 2 3 K 4", (1, 2), ""),
        ("A A K Q 2 3 K 4", (), "2 3"),
        ("A K K Q 5 2 3 K 4", (2,), "2 3"),
        ("A A K 10 2 3 K 4", (), "2 3 K 4"),
    ],
    ids=["all bust", "all blackjack", "blackjack and bust", "blackjack and a plain 21"],
)
def test_the_dealer_draws_only_while_it_can_matter(pack, twisters, dealer):
    game = stacked(pack, players=(1, 2))
    for player in twisters:
        game.twist(player)
    assert finish(game) == hand(dealer)
