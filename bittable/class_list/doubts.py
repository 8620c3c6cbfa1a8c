"""Refuses a list in which another column could be taken for the names. Raises ValueError."""

import re

from bittable.class_list.sheet import Sheet
from bittable.quiz.rows import Row

_ADULT = re.compile(r"contact|parent|guardian|carer|kin\b|mother|father|emergency|doctor", re.I)
_NO_NAME = re.compile(r".*\d.*|yes|no|true|false|.?", re.I)


def check_columns(sheet: Sheet, kinds: list[str | None], names_at: int) -> None:
    _check_rivals(sheet, kinds, names_at)
    for line, column in sheet.formulas:
        if column < len(kinds) and kinds[column]:
            raise ValueError(
                f"line {line} has a formula with no value under {sheet.headings[column]}: "
                "open the file in a spreadsheet, and save it again"
            )
    for line, column in sheet.joined:
        if column < len(kinds) and kinds[column]:
            raise ValueError(
                f"a quotation mark on line {line} joins it to the next: delete it and its pair"
            )


def check_row(sheet: Sheet, kinds: list[str | None], names_at: int, row: Row) -> None:
    """A comma in a cell before the name moves other words under its heading."""
    line, cells = row
    if len(cells) == 1 < len(kinds) and re.search(r"[,;]\S", cells[0]):
        raise ValueError(f"line {line} is all in one pair of quotation marks: delete them")
    if len(cells) <= len(kinds):
        return
    may_have_moved = len(kinds) == 1 or any(
        not kind and not re.fullmatch(r"(\d+\w?)?", cell)
        for kind, cell in zip(kinds[:names_at], cells, strict=False)
    )
    is_padding = not any(cells[len(kinds) :]) and (
        names_at == len(kinds) - 1
        or (len(sheet.rows) > 1 and all(len(other) == len(cells) for _, other in sheet.rows))
    )
    if may_have_moved and not is_padding:
        raise ValueError(
            f"line {line} has more cells than there are headings: "
            'put a cell that has a comma in "quotes", or head the other column'
        )


def _check_rivals(sheet: Sheet, kinds: list[str | None], names_at: int) -> None:
    rivals = {"name": ("person", "full"), "first": ("person",), "full": ("person",)}
    for at, kind in enumerate(kinds):
        is_before_an_adult = kind in ("person", "full", "first", "preferred") and any(
            map(_ADULT.search, sheet.headings[at:names_at])
        )
        if not is_before_an_adult and kind not in rivals.get(kinds[names_at] or "", ()):
            continue
        pairs = [(row[at], row[names_at]) for _, row in sheet.rows if len(row) > max(at, names_at)]
        if any(_differ(*pair) for pair in pairs):
            raise ValueError(
                f"the names could be under {sheet.headings[at]} or {sheet.headings[names_at]}: "
                "rename or delete one"
            )


def _differ(rival: str, name: str) -> bool:
    """Whether they could be two people."""
    one, other = (set(re.findall(r"\w+", cell.casefold())) for cell in (rival, name))
    return not (_NO_NAME.fullmatch(rival) or one <= other or other <= one)
