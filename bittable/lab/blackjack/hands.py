"""One hand of Blackjack, played through the dealer's own rules code, and the built-in players."""

from collections.abc import Callable
from typing import NamedTuple

from bittable.lab.blackjack.house import House
from bittable.strategy.odds import odds_against
from games.blackjack import BlackjackRound, outcome, payout, total, winnings
from games.cards import FACES
from gateway.words import Json
from protocol.results import WON_BY, winner_of

Played = tuple[bytes, bytes, int]  # the player's cards, the dealer's, and the payout

_SEAT = 1


class BuiltIn(NamedTuple):
    description: str
    twists: Callable[[bytes], bool]


def built_in(stick_at: int | None, house: House) -> BuiltIn:
    """Stick at a total, or with None, play best."""
    if stick_at is None:
        return BuiltIn("best play", odds_against(house.stick_total, house.rules).should_twist)
    return BuiltIn(f"stick at {stick_at}", lambda hand: total(hand) < stick_at)


def play_hand(
    deal: Callable[[], int], house: House, twists: Callable[[bytes], bool]
) -> tuple[bytes, bytes]:
    """The player's cards and the dealer's, when the hand is over."""
    game = BlackjackRound(deal, (_SEAT,), house.bets, house.stick_total)
    while game.deciding:
        if twists(game.hands[_SEAT]):
            game.twist(_SEAT)
        else:
            game.stick(_SEAT)
    while game.draw_for_dealer():
        pass
    return game.hands[_SEAT], game.dealer


def settle(player: bytes, dealer: bytes, house: House) -> Json:
    halves, (_, by) = payout(player, dealer, house.rules), outcome(player, dealer)
    bet = house.bets[player[0] % FACES]
    return {
        "player_total": total(player),
        "dealer_total": total(dealer),
        "winner": winner_of(halves),
        "by": WON_BY[by],
        "winnings": winnings(bet, halves),
    }
