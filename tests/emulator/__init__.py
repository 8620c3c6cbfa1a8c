"""Tests that run hex files on the real firmware, in the emulator."""
