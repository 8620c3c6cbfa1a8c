"""The printable pages of a teacher's kit. Each is one HTML file that needs no other."""
