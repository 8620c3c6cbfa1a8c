"""The words and columns in which results are written down, by the dealer and the host alike."""

BLACKJACK_NAME = "blackjack"
BULLS_NAME = "bulls"

WON_BY = ("total", "bust", "blackjack")  # by a hand's `by`
WINNERS = ("", "player", "dealer")  # by a generic result's outcome

HANDS_COLUMNS = (
    "session", "round", "game", "seat", "bet", "player", "dealer", "player_total", "dealer_total",
    "stick_total", "winner", "by", "winnings", "balance", "secret", "solved", "turns",
)  # fmt: skip
