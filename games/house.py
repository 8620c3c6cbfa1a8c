"""The house's settings for Blackjack, where no config.txt gives others."""

DEFAULT_BETS = (100, 10, 10, 10, 10, 10, 20, 20, 30, 50, 50, 50, 50)  # by first card, ace first
DEFAULT_STICK_TOTAL = 17
