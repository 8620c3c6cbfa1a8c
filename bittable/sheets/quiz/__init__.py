"""A teacher's questions. docs/files.md describes the files."""
