"""Reads the children from a class list. It passes on no other column, even in a message."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile

from bittable.sheets.cells import Row, trimmed
from bittable.sheets.class_list.columns import columns_under, find_headings, merit
from bittable.sheets.class_list.entries import (
    FIELDS,
    Entry,
    entry_of,
    labelled,
    repeats,
    whole_number,
)
from bittable.sheets.grid import read_grids
from bittable.sheets.headings import meaning_of
from bittable.sheets.reading import (
    MOST_ROWS,
    Doubt,
    Item,
    Reading,
    item_of,
    naming_the_file,
    opened,
)

_FORMS = (
    "write NAME, or SEAT,NAME, or TABLE,SEAT,NAME; "
    "or add a row of headings, such as Name,Seat or Surname,Forename"
)
_NAMES_WITHIN_COLUMNS = 8  # of a second table; looking in every cell of an export takes long
_SPACED = "separate the columns with commas or tabs, and give them headings"
_NUMBERED = re.compile(r"#?(\d{1,3})(?:[.):]\s*|\s+(?:[-–]\s+)?)(?=[^\W\d])")
_TITLE = re.compile(r"\b(class|year|grade|form|group|list|register|roster|club)\b", re.I)
_FOOTER = re.compile(r"(total|count|printed|generated|exported|page|end of)\b.*(\d|report)", re.I)
_PEOPLE = "(pupil|student|child|children|learner|player|member|name|record|row|boy|girl)s?"
_COUNT = re.compile(rf"[^\W\d][^:=]*[:=] ?\d+|\d+ {_PEOPLE}( .*)?|(number|no\.?) of .*\d", re.I)
_SUBTITLE = re.compile(r"(class|year|grade|form)(:? \d.*|: .+)", re.I)
_HEADING_AND_MORE = re.compile(r"((pupil|student|first|full) )?(fore|sur)?name \w[\w ]*", re.I)


def read_entries(data: bytes, name: str, notify: Callable[[str], None]) -> list[Entry]:
    """With no preview. Raises UserError, which names the cause."""
    items = read_list(name, data).settled(name, f"it holds no names: {_FORMS}", notify)
    return labelled([entry_of(item.fields) for item in items])


def read_list(name: str, data: bytes, meanings: list[str] | None = None) -> Reading:
    """`meanings` are the teacher's, for each column. Raises UserError if nothing can be shown."""
    with naming_the_file(name):
        grids = read_grids(opened(data), MOST_ROWS)
        sheets = [[row for row in grid.rows if not row.at(0).startswith("# ")] for grid in grids]
        headed = [rows for rows in sheets if find_headings(rows[:-1]) is not None]
        rows, *others = headed or [rows for rows in sheets if rows] or [[]]
        if others:
            sheet = "save the class's sheet as a file of its own"
            raise ValueError(f"it has {len(others) + 1} sheets: {sheet}")
    at = find_headings(rows)
    reading = (
        _unheaded(rows, meanings) if at is None else _headed(rows[at], rows[at + 1 :], meanings)
    )
    reading.notes += [grids[0].note] if grids and grids[0].note else []
    entries: dict[int, Entry] = {}
    for item in reading.items:
        with item.checking():
            _check_name(item)
            entries |= {} if item.fault else {item.row: entry_of(item.fields)}
    twice = repeats(entries)
    for item in reading.items:
        if item.row in twice:
            item.fault, item.is_in_doubt = twice[item.row], True
    _note_namesakes(reading, entries)
    if len(reading.meanings) < 2 and _is_lined_up(reading.items):
        reading.notes.append(f"each whole line is a name. If it holds more, {_SPACED}.")
    return reading


def _note_namesakes(reading: Reading, entries: dict[int, Entry]) -> None:
    """Rows that nothing tells apart are two children, except in a list of comings and goings."""
    is_of_visits = any(meaning_of("visits", heading) for heading in reading.headings)
    first: dict[Entry, int] = {}
    for item in reading.items:
        entry = entries.get(item.row)
        if entry and not entry.board and (earlier := first.setdefault(entry, item.row)) != item.row:
            if is_of_visits:
                item.fault = f"it is the child of row {earlier} again"
            else:
                item.notes.append(f"row {earlier} has this name too, so they count as two children")


def _check_name(item: Item) -> None:
    """It may start with its seat, as in "1. Otter"."""
    fields = item.fields
    if "seat" not in fields and (numbered := _NUMBERED.match(fields["name"])):
        fields["name"] = fields["name"][numbered.end() :]
        fields |= {} if "board" in fields else {"seat": numbered[1]}
    if "\n" in fields["name"]:
        raise Doubt("a quotation mark joins its name to the next line: delete it and its pair")
    if "seat" not in fields and "board" not in fields and fields["name"][:1].isdecimal():
        raise Doubt(f"put a comma after the seat: {_FORMS}")
    if meaning_of("row", fields["name"]) == "name":
        raise ValueError(f'"{fields["name"]}" is not a child')


def _is_lined_up(items: list[Item]) -> bool:
    """It may be a surname that stands in the second column, so this is no ground to refuse."""
    names = (item.fields["name"] for item in items)
    starts = Counter(gap.end() for name in names for gap in re.finditer(r"[^\W\d] {2,}\w", name))
    return max(starts.values(), default=0) > 1


def _without(rows: list[Row], kept: list[Row], notes: list[str]) -> list[Row]:
    """Gives `kept`, with a note of the rest, since a child's name may look like a title."""
    if gone := sorted({row.number for row in rows} - {row.number for row in kept}):
        notes.append(f"passed over as a title or a total: row {', '.join(map(str, gone[:20]))}.")
    return kept


def _without_totals(rows: list[Row]) -> list[Row]:
    """A line such as "Year 7" is a title, unless it is among its like, and so a team."""
    totals, titles = set(), set()
    for row in rows:
        filled = row.filled
        is_footer = _FOOTER.match(" ".join(filled)) and (len(filled) == 1 or filled[0][-1] == ":")
        is_sum = filled and filled[0].casefold() in ("total", "totals")
        if is_footer or is_sum or filled and all(map(_COUNT.fullmatch, filled)):
            totals.add(row.number)
        elif len(filled) == 1 and _SUBTITLE.fullmatch(filled[0]):
            titles.add(row.number)
    left_out = totals | titles if 2 * len(titles) <= len(rows) else totals
    return [row for row in rows if row.number not in left_out]


def _headed(top: Row, below: list[Row], meanings: list[str] | None) -> Reading:
    below, notes = [row for row in below if row.filled != top.filled], list[str]()
    own = list(takewhile(lambda row: not _starts_a_table(row), below))
    if len(own) < len(below):  # such as Teams' list of who came and went
        notes.append(f"another table starts at row {below[len(own)].number}, and was not read.")
        own = own[:-1] if own and len(own[-1].filled) == 1 else own  # its title
    own = _without(own, _without_totals(own), notes)
    reading = Reading(trimmed(top.cells), meanings) if meanings else columns_under(top, own)
    reading.notes += notes
    reading.items = list(_by_columns(reading.meanings, own, checks_width=True))
    return reading


def _starts_a_table(row: Row) -> bool:
    return len(row.filled) > 2 and merit(row.cells[:_NAMES_WITHIN_COLUMNS])[1] > 1


def _by_columns(meanings: list[str], rows: list[Row], checks_width: bool) -> Iterator[Item]:
    table = ""
    for row in rows:
        item = item_of(row, meanings)
        found = {meaning: row.at(at) for at, meaning in reversed([*enumerate(meanings)])}
        found["name"] = found.get("preferred") or found.get("name", "")
        if "table" in found and "seat" not in found:  # a merged cell is blank below its top
            table = found["table"] = found["table"] or table
        item.fields = {each: found[each] for each in FIELDS if each in found}
        with item.checking():
            if checks_width:
                _check_width(meanings, row, rows)
            if meaning_of("row", found.get("role", "")) == "role":
                raise ValueError("it is the teacher's")
        if found["name"] or item.is_in_doubt or found.get("surname") and found.get("id"):
            yield item


def _check_width(meanings: list[str], row: Row, rows: list[Row]) -> None:
    """A comma in a cell before the name moves other words under its heading."""
    cells, names_at = row.cells, meanings.index("name") if "name" in meanings else 0
    if len(cells) == 1 < len(meanings) and re.search(r"[,;]\S", cells[0]):
        raise Doubt("it is all in one pair of quotation marks, or has another separator")
    if len(cells) <= len(meanings):
        return
    may_have_moved = len(meanings) == 1 or any(
        not meaning and not re.fullmatch(r"(\d+\w?)?", cell)
        for meaning, cell in zip(meanings[:names_at], cells, strict=False)
    )
    is_padding = not any(cells[len(meanings) :]) and (
        names_at == len(meanings) - 1
        or (len(rows) > 1 and all(len(other.cells) == len(cells) for other in rows[:20]))
    )
    if may_have_moved and not is_padding:
        raise Doubt(
            "it has more cells than there are headings: "
            'put a cell that has a comma in "quotes", or head the other column'
        )


def _unheaded(rows: list[Row], meanings: list[str] | None) -> Reading:
    """The name follows up to two numbers."""
    reading = Reading()
    for row in rows[:20]:
        parts = re.split(r"\s{2,}", row.at(0))
        has_headings = len(parts) > 1 and any(merit(parts))
        if has_headings or (row is rows[0] and _HEADING_AND_MORE.fullmatch(parts[0])):
            reading.doubt = f"row {row.number} has columns lined up with spaces: {_SPACED}"
    rows = _without(rows, _without_titles(_without_totals(rows)), reading.notes)
    reading.headings = max((trimmed(row.cells) for row in rows), key=len, default=[])
    guessed = [*_typed_meanings(reading.headings), *[""] * len(reading.headings)]
    reading.meanings = meanings or guessed[: len(reading.headings)]
    if meanings:
        reading.items = list(_by_columns(meanings, rows, checks_width=False))
        return reading
    for row in rows:
        item, own = item_of(row, []), _typed_meanings(row.cells)
        item.fields = {meaning: row.at(at) for at, meaning in enumerate(own)}
        with item.checking():
            if any(row.cells[len(own) :]) or whole_number(item.fields["name"]) is not None:
                raise Doubt(_FORMS)
        if item.fields["name"] or item.fault:
            reading.items.append(item)
    return reading


def _typed_meanings(cells: list[str]) -> list[str]:
    numbers = len(list(takewhile(lambda cell: whole_number(cell) is not None, cells[:2])))
    return ["table", "seat", "name"][2 - numbers :]


def _without_titles(rows: list[Row]) -> list[Row]:
    numbers = [_number_at_start(row.at(0)) for row in rows]
    first = next((at for at, number in enumerate(numbers) if number is not None), 0)
    if rows and numbers[first] == 1 and len(rows[first].filled) <= 2:
        rows = rows[first:]  # whatever stands above number 1 is a title
    titles = [bool(_TITLE.search(row.at(0))) for row in rows]
    if not all(titles) and not any(titles[titles.index(False) :]):
        rows = rows[titles.index(False) :]
    return rows


def _number_at_start(cell: str) -> int | None:
    numbered = _NUMBERED.match(cell)
    return int(numbered[1]) if numbered else whole_number(cell)
