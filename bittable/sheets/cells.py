"""What the reader gives: rows of text, with what a spreadsheet would not show of them."""

import re
from typing import NamedTuple, Self

MOST_COLUMNS = 100  # any further ones are not read

_UNSEEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")
_SPACES = re.compile(r"[^\S\n ]")
_PLAIN = "0123456789+-−()n"
_RAISED = {
    "superscript": ("^", str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ")),
    "subscript": ("_", str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ₙ")),
}


class Number(str):
    """A workbook's number as its cell shows it, which still knows its value."""

    value: float

    def __new__(cls, shown: str, value: float) -> Self:
        number = super().__new__(cls, shown)
        number.value = value
        return number


class Date(str):
    """A workbook's date or time, which may have been typed as a fraction or a ratio."""


class Unsaved(str):
    """A formula that was saved with no value. It is empty."""

    place: str
    """Such as "F2"."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts them."""
    cells: list[str]
    doubt: str = ""
    """Why it may be several rows."""
    is_hidden: bool = False

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def tidy(cell: str) -> str:
    """A cell of several lines keeps them, with their indents."""
    if cell.isprintable():
        return cell.strip()
    lines = _UNSEEN.sub("", cell).expandtabs(4).splitlines()
    text = _SPACES.sub(" ", "\n".join(map(str.rstrip, lines))).strip("\n")
    return text if "\n" in text else text.strip()


def raised(words: str, place: str | None) -> str:
    """As a "superscript" or "subscript": 2³ must not become 23. Failing that, as x^(y)."""
    if place not in _RAISED or not words.strip():
        return words
    sign, forms = _RAISED[place]
    return words.translate(forms) if set(words) <= set(_PLAIN + " ") else f"{sign}({words})"


def on_one_line(cell: str) -> str:
    return " ".join(cell.split())


def trimmed(cells: list[str]) -> list[str]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]
