"""Serves the spectator page."""
