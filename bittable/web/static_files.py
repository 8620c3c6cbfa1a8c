"""The pages' own files: where they are, and their text."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")


def read(name: str) -> str:
    """`name` is a path inside static/, such as "play/play.js"."""
    return (STATIC / name).read_text(encoding="utf-8")
