"""The laptop's part in a quiz: a file of questions, asking them, and the sheet of answers."""
