"""The SD card: its driver, FAT, and the files that the dealer reads and fills."""
