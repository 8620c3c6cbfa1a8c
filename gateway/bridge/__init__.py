"""The bridge's USB serial line: its ports, its lines, and reading them."""
