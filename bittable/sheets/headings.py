"""Looks a cell up in headings.toml."""

import re
import tomllib
import unicodedata
from fnmatch import translate
from functools import cache, lru_cache
from importlib.resources import files

HEADINGS_WITHIN_ROWS = 200
_LONGEST = 200


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    known = tomllib.loads(files(__package__).joinpath("headings.toml").read_text(encoding="utf-8"))
    return {
        meaning: re.compile("|".join(map(translate, {*forms, *map(_run_together, forms)})))
        for meaning, forms in known[table].items()
    }


def _run_together(form: str) -> str:
    return form if "*" in form or "[" in form else form.replace(" ", "")


def words_of(cell: str) -> list[str]:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", cell.replace("#", " number "))
    plain = unicodedata.normalize("NFKD", parted).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))


@lru_cache(maxsize=4096)
def _look_up(table: str, cell: str) -> str:
    for text in (cell, re.split(r"[(:\n]| -", cell)[0]):
        words = " ".join(words_of(text))
        for meaning, pattern in _patterns(table).items():
            if pattern.match(words):
                return meaning
    return ""


def meaning_of(table: str, cell: str) -> str:
    """The key under which that table lists it, or ""."""
    return _look_up(table, cell) if 0 < len(cell) <= _LONGEST else ""
