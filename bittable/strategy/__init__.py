"""Ways to play both games, for the lab and the bots."""
