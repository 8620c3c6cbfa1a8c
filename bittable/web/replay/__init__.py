"""Serves the replay page, or writes it as one file."""
