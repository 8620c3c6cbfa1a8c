"""The rules of Blackjack and of Bulls and Cows, the same on a board and on the host."""
