"""The player board: keypad, guess entry and LED display."""
