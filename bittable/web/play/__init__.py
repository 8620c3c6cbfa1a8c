"""Serves a table: its routes, its clock and its files."""
