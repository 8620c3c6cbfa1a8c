"""Gets the game onto hardware: flashing, the SD card, the doctor and the handouts."""
