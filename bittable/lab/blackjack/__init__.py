"""The lab's Blackjack: exact odds, simulation and scoring."""
