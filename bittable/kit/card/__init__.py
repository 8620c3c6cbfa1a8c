"""The computer's side of the dealer's SD card: what goes on it, and how it is put there."""
