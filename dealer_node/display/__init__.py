"""The OLED's driver, and what draws on it: the canvas, the font and the card pictures."""
