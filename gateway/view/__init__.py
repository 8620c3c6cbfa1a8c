"""What a listener knows of a table: frames go in, and events and state come out. No I/O."""
