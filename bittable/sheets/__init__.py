"""Spreadsheets: class lists and questions are read, and results are written."""
