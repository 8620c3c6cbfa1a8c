"""A player's finished round, from whichever file it came."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.blackjack import BONUS, LOSS, MOST_CARDS, PUSH, WIN, is_bust, winnings
from games.cards import PACK, card_name
from gateway.view.commentary import game_title
from gateway.view.people import Stretch
from gateway.words import counted
from protocol.results import winner_of

_CARDS = {card_name(card): card for card in range(PACK)}


class BlackjackRow(NamedTuple):
    session: int
    round: int
    seat: int
    bet: int
    cards: bytes
    payout: int
    """In halves of the bet."""
    stick_total: int
    stretch: Stretch | None = None
    """None where the file says nothing of boards."""
    table: int = 1
    house: int | None = None
    """None where the file does not say."""


class BullsRow(NamedTuple):
    session: int
    round: int
    seat: int
    solved: bool
    turns: int
    stretch: Stretch | None = None
    table: int = 1
    is_short: bool = False
    """Whether the secret had three digits."""


ResultRow = BlackjackRow | BullsRow


class OtherGames(Counter[str]):
    """How many results of each game there were that the lab does not study."""

    def notes(self) -> Iterator[str]:
        for game, count in sorted(self.items()):
            yield (
                f"Left out: {counted(count, 'result')} of {game_title(game)}. The report covers "
                "Blackjack and Bulls and Cows; the replay and the markbook have every game."
            )


def parse_hand(names: Sequence[str]) -> bytes:
    """A player's finished hand. Raises ValueError if there can be no such thing."""
    try:
        hand = bytes([_CARDS[name] for name in names])
    except KeyError as error:
        raise ValueError(f"player holds {error}, not a card such as AH or 10S") from None
    if not 2 <= len(hand) <= MOST_CARDS or is_bust(hand[:-1]):
        raise ValueError(f"player is {' '.join(names)!r}, which is not a possible hand")
    return hand


def payout_of(winner: str, bet: int, points: int | None) -> int:
    """Raises ValueError if none fits. `points` is None where the file does not say."""
    possible = [halves for halves in (LOSS, PUSH, WIN, BONUS) if winner_of(halves) == winner]
    if not possible:
        raise ValueError(f"winner is {winner!r}, not player, dealer or push")
    for halves in possible:
        if points in (None, winnings(bet, halves)):
            return halves
    did = f"the {winner} won" if possible[0] else "a push returns"
    raise ValueError(f"winnings is {points}, but {did} a bet of {bet}")
