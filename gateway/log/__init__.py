"""The radio log: its records, its format, and reading, writing and pacing it."""
