"""How quickly the table answers, on the real firmware at two cycles an instruction."""
