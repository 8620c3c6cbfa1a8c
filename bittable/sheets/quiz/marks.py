"""Which answers a cell marks as right: by their text, their numbers or their letters."""

import math
import re

from bittable.sheets.cells import Number, on_one_line
from bittable.sheets.reading import Doubt

VOTE = ("vote", "poll")
NO_MARK = ("", "none", "-")

_PLACE = re.compile(r"(?:answer|option|choice|opt)? ?\(?(?:(\d)(?:[.,]0+)?|([a-i]))[.)]?", re.I)
_BETWEEN_MARKS = re.compile(r"[,;|/&+\n]|\band\b|\bor\b", re.I)


def _parts(cell: str) -> set[str]:
    return {part.strip() for part in _BETWEEN_MARKS.split(cell)} - {""}


def by_text(cell: str, answers: list[str]) -> set[int]:
    """The answers that the cell repeats: exactly, or else in another case or number format."""

    def loosely(answer: str) -> bool:
        if isinstance(cell, Number) and isinstance(answer, Number):
            return math.isclose(cell.value, answer.value)
        return on_one_line(answer).casefold() == on_one_line(cell).casefold()

    exact = {at for at, answer in enumerate(answers, 1) if cell and answer == cell}
    return exact or {at for at, answer in enumerate(answers, 1) if cell and loosely(answer)}


def by_place(cell: str, first: int = 1) -> set[int]:
    """Counted from 1, whichever number the cell calls `first`. None, unless every part is one."""
    places = set()
    for part in [cell] if _PLACE.fullmatch(cell) else _parts(cell):
        if not (place := _PLACE.fullmatch(part)):
            return set()
        places.add(int(place[1]) + 1 - first if place[1] else ord(place[2].lower()) - ord("a") + 1)
    return places


def numbered(cell: str, answers: list[str], first: int) -> set[int]:
    """In a column that is known to hold numbers. A spreadsheet may have turned 1,3 into 1.3."""
    places = by_place(re.sub(r"(?<=\d)[. ](?=[1-9])", ",", cell), first)
    return _checked(cell, _if_within(places, answers) or by_text(cell, answers), answers)


def marked(cell: str, answers: list[str], is_lettered: bool) -> set[int]:
    """In a column that may hold any kind of mark. Raises Doubt if two kinds fit."""
    texts, places = by_text(cell, answers), _if_within(by_place(cell), answers)
    parts = [by_text(part, answers) for part in _parts(cell)]
    is_one = bool(texts)
    if not texts and all(len(part) == 1 for part in parts):
        texts = set().union(*parts)
    if texts and is_lettered and cell[0].isdigit():
        places = set()  # under A, B and C, a place would be given as a letter
    if texts and places and texts != places or is_one and len(texts) > 1:
        ways = (f'"answer {chr(64 + at)}" for "{answers[at - 1]}"' for at in sorted(texts | places))
        raise Doubt(f'the right answer "{cell}" could mean two: write {", or ".join(ways)}')
    return _checked(cell, texts or places, answers)


def _if_within(places: set[int], answers: list[str]) -> set[int]:
    return places if all(0 < at <= len(answers) for at in places) else set()


def _checked(cell: str, right: set[int], answers: list[str]) -> set[int]:
    if not right and cell.lower() not in VOTE + NO_MARK:
        raise ValueError(
            f'the right answer "{cell[:80]}" is not one answer\'s text, '
            f"number (1 to {len(answers)}) or letter"
        )
    return right


def stray_mark(answers: list[str]) -> str:
    """In a row that is typed short, the mark lands in an answer's column."""
    for at in range(2, len(answers)):
        cell, before = answers[at], [*filter(None, answers[:at])]
        place = min(by_place(cell), default=0) if _PLACE.fullmatch(cell) else 0
        is_odd_one = place and not any(by_place(each) or each[0].isdigit() for each in before)
        if by_text(cell, before) or 0 < place <= at or is_odd_one or cell.lower() in VOTE:
            return cell
    return ""
