"""Finds the headings in a file of questions, and so what each column means."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import zip_longest

from bittable.sheets.cells import Row, trimmed
from bittable.sheets.headings import HEADINGS_WITHIN_ROWS, meaning_of, words_of
from bittable.sheets.quiz.marks import by_place, by_text

MEANINGS = {
    "": "not used",
    "question": "the question",
    "answer": "an answer",
    "right": "which is right, by text, letter or number",
    "from_1": "which is right, counted from 1",
    "from_0": "which is right, counted from 0",
    "right_answer": "an answer that is right",
    "seconds": "its time, in seconds",
    "picture": "its picture",
    "type": "its type",
}
MARKS = ("right", "from_1", "from_0")
KNOWN_HEADINGS = "Question, then A, B, C and D (or Answer 1, Answer 2 and so on), and Right"
ROW_NUMBER = re.compile(r"(q|question|no|#)?\.? ?\d+[.):]?", re.IGNORECASE)


@dataclass
class Columns:
    headings: list[str]
    meanings: list[str]
    doubt: str = ""
    notes: list[str] = field(default_factory=list)

    def of(self, *meanings: str) -> list[int]:
        return [*_in_order(tuple(self.headings), tuple(self.meanings), meanings)]

    @cached_property
    def is_lettered(self) -> bool:
        headings = ("".join(self.headings[at : at + 1]) for at in self.of("answer"))
        return all({*words_of(each)[:2]} & {*"abcdef"} for each in headings)


@lru_cache(maxsize=64)  # every row asks
def _in_order(
    headings: tuple[str, ...], meanings: tuple[str, ...], wanted: tuple[str, ...]
) -> list[int]:
    """By their letters or numbers, if their headings differ only in those."""
    found = [at for at, meaning in enumerate(meanings) if meaning in wanted]
    words = {at: words_of("".join(headings[at : at + 1])[:200]) for at in found}
    is_a_series = all(words.values()) and len({tuple(w[:-1]) for w in words.values()}) == 1
    return sorted(found, key=words.__getitem__) if is_a_series else found


def _kind(heading: str) -> str:
    return meaning_of("quiz", re.sub(r"^\d\. (?=\w\w)", "", heading))  # Socrative numbers them


def find_headings(rows: list[Row]) -> int | None:
    for at, row in enumerate(rows[:HEADINGS_WITHIN_ROWS]):
        kinds = set(map(_kind, row.cells))
        if "question" in kinds and kinds & {"answer", "numbered", "bare", "right", "index"}:
            return at
    return None


def with_lower_headings(upper: Row, lower: Row) -> Row | None:
    """If the answers' own headings are a row lower, under one that is merged across them."""
    tops, lows = ([_kind(cell) for cell in row.cells] for row in (upper, lower))
    above, below = (sum(map(kinds.count, ("answer", "numbered"))) for kinds in (tops, lows))
    if above > 1 or below < 2 or lower.at(tops.index("question")):
        return None
    pairs = zip_longest(upper.cells, tops, lower.cells, lows, fillvalue="")
    cells = [
        low if low_kind in ("answer", "numbered") else top * (top_kind != "right")
        for top, top_kind, low, low_kind in pairs
    ]
    return lower._replace(cells=cells)


def columns_under(row: Row, above: Row | None, below: list[Row]) -> Columns:
    headings = list(row.cells)
    for at, heading in enumerate(above.cells if above and len(above.filled) > 1 else ()):
        if not row.at(at) and _kind(heading) == "right":  # a heading of two rows
            headings += [""] * (at + 1 - len(headings))
            headings[at] = heading
    columns = Columns(trimmed(headings), [])
    kinds = _sorted_out([_kind(heading) for heading in columns.headings], columns.headings, row)
    columns.meanings = [kind if kind in MEANINGS else "right" * (kind == "index") for kind in kinds]
    _choose_question(columns, row, below)
    if "index" in kinds or "right" in kinds:
        _choose_counting(columns, "index" in kinds, below)
    unknown = [h for h, kind in zip(columns.headings, kinds, strict=True) if h and not kind]
    if len(columns.of("answer", "right_answer")) == 1:
        columns.doubt = f"head row {row.number} with {KNOWN_HEADINGS}"
    elif unknown and not columns.of(*MARKS, "right_answer"):
        columns.doubt = (
            f'in row {row.number}, "{unknown[0]:.40}" is not a known heading: head the '
            "column of right answers with Right, or add an empty one if all are votes"
        )
    return columns


def _sorted_out(kinds: list[str], headings: list[str], row: Row) -> list[str]:
    """Some headings mean one thing alone, and another beside certain others."""
    has_mark = "right" in kinds or "index" in kinds
    swaps = {
        "numbered": "answer",
        "bare": "answer" if has_mark or kinds.count("bare") > 1 else "right",
    }
    if "wrong" in kinds:  # Gimkit
        swaps |= {"wrong": "answer", "right": "right_answer", "bare": "right_answer"}
    elif "numbered" in kinds and kinds.count("answer") > 1 and not has_mark:  # Moodle
        swaps["numbered"] = "right"
    kinds = [swaps.get(kind, kind) for kind in kinds]
    is_merged = kinds.count("answer") == 1 and "right" in kinds
    for at in range(1, len(kinds)):  # one heading may be merged across several columns
        is_socrative = kinds[at - 1] == "right" and not row.at(at - 1)
        if not headings[at] and (is_socrative or is_merged and kinds[at - 1] == "answer"):
            kinds[at] = kinds[at - 1]
    return kinds


def _choose_question(columns: Columns, row: Row, below: list[Row]) -> None:
    """Of those headed as the question, it is the one that holds more than the rows' numbers."""
    headed = columns.of("question")
    worded = [
        at for at in headed if any(r.at(at) and not ROW_NUMBER.fullmatch(r.at(at)) for r in below)
    ]
    if len(worded) > 1:
        columns.doubt = f"in row {row.number}, head only one column with Question"
    for at in headed:
        columns.meanings[at] = "question" * (at == (worded or headed)[0])


def _choose_counting(columns: Columns, is_index: bool, below: list[Row]) -> None:
    """A programmer's file may count its answers from 0, and only some marks can show that."""
    marks, answers, signs = columns.of("right"), columns.of("answer"), set()
    for row in below:
        own = trimmed([row.at(at) for at in answers])
        for cell in (row.at(at) for at in marks):
            if cell[:1].isdigit() and (is_index or not by_text(cell, own)):
                places = by_place(cell)
                signs |= {"from_0"} if 0 in places else {"from_1"} if len(own) in places else {""}
    meaning = "right"
    if is_index and len(signs - {""}) == 1:
        (meaning,) = signs - {""}
        columns.notes.append(f"its right answers are counted from {meaning[-1]}.")
    elif "from_0" in signs or is_index and signs:
        columns.doubt = (
            f'does the column "{columns.headings[marks[0]]:.40}" count from 0 or from 1? '
            "Give the right answers as letters, under the heading Right"
        )
    elif any(meaning_of("template", re.split(r"\n| -", each)[0]) for each in columns.headings):
        meaning = "from_1"
    for at in marks:
        columns.meanings[at] = meaning


def guessed_columns(rows: list[Row]) -> tuple[Columns, bool]:
    """With no headings. Also whether every row fits them, as in a template of Kahoot or Blooket."""
    cells = max((trimmed(row.cells) for row in rows), key=len)
    start = next(at for at, cell in enumerate(cells) if cell)
    is_numbered = len(cells) > start + 1 and bool(ROW_NUMBER.fullmatch(cells[start]))
    meanings = [""] * (start + is_numbered) + ["question"]
    is_template = len(cells) == len(meanings) + 6 and all(
        row.at(len(cells) - 2).isdecimal() and by_place(row.at(len(cells) - 1)) for row in rows
    )
    ending = ["seconds", "from_1"] if is_template else ["right"]
    meanings += ["answer"] * (len(cells) - len(meanings) - len(ending)) + ending
    return Columns([], meanings[: len(cells)]), is_template


def looks_like_headings(first: Row, rest: list[Row]) -> bool:
    """It is either worded as headings, or the only row that asks nothing."""
    words = [cell.lower() for cell in first.filled]
    endings = "".join(word[-1] for word in words if not word[:-1].isdigit())
    return "?" not in "".join(words) and (
        any(_kind(word) in ("question", "right") for word in words)
        or (len(words[0].split()) == 1 and ("ab" in endings or "12" in endings))
        or (bool(rest) and all("?" in "".join(row.cells) for row in rest))
    )
