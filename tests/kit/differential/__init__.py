"""Generates programs from seeds, and compares what CPython and both firmwares print."""
