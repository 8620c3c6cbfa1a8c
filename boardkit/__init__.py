"""What the boards share: buttons, LED signs, settings, and restart after an error."""
