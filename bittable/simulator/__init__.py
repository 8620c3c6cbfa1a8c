"""A seeded room of virtual boards that run the unchanged node code."""
