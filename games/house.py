"""The house's settings for Blackjack."""

# Where no config.txt gives others.
DEFAULT_BETS = (100, 10, 10, 10, 10, 10, 20, 20, 30, 50, 50, 50, 50)  # by first card, ace first
DEFAULT_STICK_TOTAL = 17

# The house rules are a sum of these flags, as in a RULES frame. The original game has neither.
TIES_PUSH = 1
PAYS_3_TO_2 = 2
