"""The dealer board: the table, its screens, and the OLED and SD card drivers."""
