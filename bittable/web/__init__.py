"""The virtual table, spectator and replay pages."""
