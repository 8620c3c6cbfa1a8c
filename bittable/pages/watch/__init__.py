"""The spectator page: any number of tables, to look at only."""
