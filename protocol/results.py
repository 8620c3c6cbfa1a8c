"""The words and columns in which results are written down, by the dealer and the host alike."""

BLACKJACK_NAME = "blackjack"
BULLS_NAME = "bulls"

WON_BY = ("total", "bust", "blackjack")  # by a hand's `by`
PUSHED = "push"  # in place of a hand's winner
TIES = ("dealer", PUSHED)  # by bit 0 of the house rules
BLACKJACK_PAYS = ("1:1", "3:2")  # by bit 1
WINNERS = ("", "player", "dealer")  # by a generic result's outcome

HANDS_COLUMNS = (
    "session", "round", "game", "seat", "bet", "player", "dealer", "player_total", "dealer_total",
    "stick_total", "winner", "by", "winnings", "balance", "secret", "solved", "turns",
)  # fmt: skip


def winner_of(payout: int) -> str:
    return "player" if payout > 0 else "dealer" if payout else PUSHED
