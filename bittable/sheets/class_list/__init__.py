"""Reads class lists and names files, as people type them and as schools export them."""
