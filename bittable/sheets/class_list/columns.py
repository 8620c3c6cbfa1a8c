"""Finds the headings of a class list, and so what each column means."""

import re

from bittable.sheets.cells import Row, trimmed
from bittable.sheets.headings import HEADINGS_WITHIN_ROWS, meaning_of, words_of
from bittable.sheets.reading import Reading

MEANINGS = {
    "": "not used",
    "name": "the name",
    "preferred": "the name, where it is filled in",
    "surname": "the surname",
    "id": "the school's id",
    "seat": "the seat",
    "table": "the table",
    "board": "the board's id",
    "site": "the site",
    "role": "pupil or teacher",
}
NAME_KINDS = ("name", "preferred", "first", "full", "person")  # the best first

_NO_NAME = re.compile(r".*\d.*|yes|no|true|false|.?", re.I)
_LIKE_AN_ID = re.compile(r"([0-9a-f][\s:-]?){8}|\de\+\d", re.I)  # even if mistyped or rounded


def kind_of(heading: str) -> str:
    """Empty for a column that is none of our business."""
    if kind := meaning_of("list", heading):
        return kind
    words = [word for word in words_of(heading[:80]) if not meaning_of("filler", word)]
    joined = re.sub("^(student|pupil)(?=.*name)", "", " ".join(words))
    return {"name": "full"}.get(kind := meaning_of("list", joined), kind)


def merit(cells: list[str]) -> tuple[int, int]:
    """How well a row would serve as the headings: (0, 0) if it names no column of names."""
    kinds = set(map(kind_of, cells)) - {""}
    ranks = [len(NAME_KINDS) - at for at, kind in enumerate(NAME_KINDS) if kind in kinds]
    if not ranks or "name" not in kinds and cells[0].isdecimal():  # 2,Player is a child
        return 0, 0
    return len(kinds), max(ranks)


def find_headings(rows: list[Row]) -> int | None:
    merits = [merit(row.cells) for row in rows[:HEADINGS_WITHIN_ROWS]]
    return merits.index(max(merits)) if any(map(any, merits)) else None


def columns_under(row: Row, below: list[Row]) -> Reading:
    """With no items yet."""
    reading = Reading(trimmed(row.cells))
    headings, kinds = reading.headings, [kind_of(heading) for heading in reading.headings]
    for at, kind in enumerate(kinds):
        filled = [each.at(at) for each in below if each.at(at)]
        if kind == "board" and filled and not any(map(_LIKE_AN_ID.search, filled)):  # exam boards
            kinds[at] = ""
            reading.notes.append(
                f"the column {headings[at]} holds no ids of 16 hex digits, so it is not used."
            )
        elif kind in ("name", "full") and "first" in kinds and "surname" not in kinds:
            first = kinds.index("first")  # Name and Vorname, or Nom and Prénom
            if not _is_after_an_adult(headings, first, at) and _differ(below, at, first):
                kinds[at] = "surname"
    best = next(kind for kind in NAME_KINDS if kind in kinds)
    for kind in (best, "seat", "table", "board", "site"):
        if len(same := [h for h, k in zip(headings, kinds, strict=True) if k == kind]) > 1:
            reading.doubt = f"it has the columns {' and '.join(same)}: rename or delete one"
    names_at = kinds.index(best)
    reading.doubt = reading.doubt or _rivals(headings, kinds, names_at, below)
    reading.meanings = [
        kind if kind in MEANINGS and kind not in NAME_KINDS and kinds.index(kind) == at else ""
        for at, kind in enumerate(kinds)
    ]
    usual = [kinds.index(kind) for kind in ("first", "full") if kind in kinds]
    reading.meanings[names_at] = "name"
    if best == "preferred" and usual:
        reading.meanings[names_at], reading.meanings[usual[0]] = "preferred", "name"
    return reading


def _rivals(headings: list[str], kinds: list[str], names_at: int, below: list[Row]) -> str:
    rivals = {"name": ("person", "full"), "first": ("person",), "full": ("person",)}
    for at, kind in enumerate(kinds):
        is_rival = kind in rivals.get(kinds[names_at], ()) or (
            kind in NAME_KINDS and _is_after_an_adult(headings, at, names_at)
        )
        if is_rival and _differ(below, at, names_at):
            both = f"{headings[at]} or {headings[names_at]}"
            return f"the names could be under {both}: rename or delete one"
    return ""


def _is_after_an_adult(headings: list[str], start: int, column: int) -> bool:
    return any(meaning_of("adult", heading) for heading in headings[start:column])


def _differ(rows: list[Row], rival: int, names: int) -> bool:
    """Whether the two columns could name two people."""
    for row in rows:
        one, other = (set(re.findall(r"\w+", row.at(at).casefold())) for at in (rival, names))
        if not (_NO_NAME.fullmatch(row.at(rival)) or one <= other or other <= one):
            return True
    return False
