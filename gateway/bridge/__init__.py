"""The bridge's USB serial line: its ports, its lines, and reading and writing them."""
