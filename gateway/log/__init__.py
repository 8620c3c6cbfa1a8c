"""The radio log: its records, its format, and reading and writing it."""
