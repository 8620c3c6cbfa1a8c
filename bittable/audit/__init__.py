"""Checks a radio log against the rules."""
