"""The pages of a table: the console, the projector, the virtual boards and the phones."""
