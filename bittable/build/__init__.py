"""Makes the hex files: the settings, the linker and the stock firmware."""
