"""The bridge board: radio to USB serial."""
