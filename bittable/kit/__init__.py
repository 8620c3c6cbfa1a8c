"""Getting the game onto hardware: build, flash and card."""
