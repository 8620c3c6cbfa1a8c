"""The radio protocol: frames, and both ends of the link. No I/O; the time is handed in."""
