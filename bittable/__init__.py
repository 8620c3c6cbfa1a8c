"""The `bittable` command and the host tools behind it."""

__version__ = "2.0.0"
