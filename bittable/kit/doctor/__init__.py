"""The checks behind `bittable doctor`. Each says what it saw, and what to do about it."""
