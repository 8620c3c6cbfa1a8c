"""Models of what is wired to a board, shared with the firmware emulator."""
