"""The `bittable` command and the host tools behind it."""
