"""The fault run: the real nodes and table view, seeded faults, and promises checked throughout."""
