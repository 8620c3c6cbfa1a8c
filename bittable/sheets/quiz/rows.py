"""Reads one row of a spreadsheet as a question."""

import binascii
import html
import re
from contextlib import suppress

from bittable.sheets.cells import Date, Row, trimmed
from bittable.sheets.headings import meaning_of
from bittable.sheets.quiz.columns import KNOWN_HEADINGS, MARKS, ROW_NUMBER, Columns
from bittable.sheets.quiz.marks import NO_MARK, VOTE, by_text, marked, numbered, stray_mark
from bittable.sheets.quiz.question import SECONDS, TRUE_OR_FALSE
from bittable.sheets.reading import Doubt, Item, item_of

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_SPREADSHEETS_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d?")
# Those of quotation marks and letters. A question about HTML may mean &lt; and the like.
_ENTITY = re.compile(r"&(#0?3[49]|quot|apos|[lr][sd]quo|hellip|\w(acute|grave|uml|tilde|circ));")
_ENTITY_IN_A_WORD = re.compile(rf"\w{_ENTITY.pattern}|{_ENTITY.pattern}\w")
_FENCE = re.compile(r"^```\w*\n|\n```$", re.MULTILINE)
_HELP = re.compile(r"\((required|optional)", re.IGNORECASE)
_ENDINGS = {"data:image/png": b"IEND\xaeB`\x82", "data:image/jpeg": b"\xff\xd9"}
_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|ERROR!)")


def under(columns: Columns, row: Row) -> Item:
    item, answer_columns = item_of(row, columns.meanings), columns.of("answer", "right_answer")
    text, kind, seconds, picture = (
        row.at(next(iter(columns.of(each)), None))
        for each in ("question", "type", "seconds", "picture")
    )
    marks = [(columns.meanings[at], row.at(at)) for at in columns.of(*MARKS) if row.at(at)]
    answers, right = trimmed([row.at(at) for at in answer_columns]), set[int]()
    if not answers and len(marks) == 1 and (pair := _true_or_false(marks[0][1])):
        answers, marks = pair[0], [("right", pair[1])]
    with item.checking():
        if sum(bool(_HELP.search(cell)) for cell in row.cells) > 1:
            raise ValueError("it is the template's own help")
        if meaning_of("type", kind) == "typed" or marks and not answers:
            raise ValueError("its answer is typed, and the quiz needs answers to pick from")
        _check_width(columns, row)
        for meaning, cell in marks if meaning_of("type", kind) != "vote" else ():
            if meaning == "right":
                right |= marked(cell, answers, columns.is_lettered)
            else:
                right |= numbered(cell, answers, first=int(meaning[-1]))
        for place, at in enumerate(answer_columns, 1):
            if columns.meanings[at] == "right_answer" and row.at(at):
                right.add(place)
        if not (marks or right or kind) and (mark := stray_mark(answers)):
            raise Doubt(
                f'"{mark[:80]}" is among the answers, but looks like the mark: move it '
                'under the heading Right, or write "vote" there if it is an answer'
            )
    fill(item, text, answers, right)
    _add_time_and_picture(item, seconds, picture)
    return item


def _check_width(columns: Columns, row: Row) -> None:
    if columns.headings and any(row.cells[len(columns.meanings) :]):
        raise Doubt("it has more cells than there are headings: is a comma not in quotes?")
    for heading, meaning, cell in zip(columns.headings, columns.meanings, row.cells, strict=False):
        is_stray = cell and not (heading or meaning or ROW_NUMBER.fullmatch(cell))
        if is_stray and not columns.of(*MARKS, "right_answer"):
            raise Doubt("a cell has no heading: head the column of right answers with Right")


def _true_or_false(mark: str) -> tuple[list[str], str] | None:
    for answers in TRUE_OR_FALSE:
        for answer in answers:
            if mark.capitalize() in (answer, answer[0]):
                return list(answers), answer
    return None


def without_headings(row: Row) -> Item:
    """The question, its answers and then the mark, with no regard to columns."""
    item, right = item_of(row, []), set[int]()
    start = next((at for at, cell in enumerate(row.cells) if cell), 0)
    text, *answers = trimmed(row.cells[start:]) or [""]
    if answers and ROW_NUMBER.fullmatch(text) and "?" in answers[0]:
        text, *answers = answers
    mark = answers.pop() if answers else ""
    with item.checking():
        if answers and "?" not in text and answers[0].endswith("?"):
            raise Doubt(
                f"the question seems to be in the second cell: add the headings {KNOWN_HEADINGS}"
            )
        if answers and answers[-1] and mark.lower() in NO_MARK and not by_text(mark, answers):
            raise Doubt(f'"{mark}" may be an answer: end the row with "vote", or the right one')
        try:
            right = marked(mark, trimmed(answers), is_lettered=False)
        except ValueError as error:
            raise type(error)(f'{error} (a row ends with its right answer, or "vote")') from None
    is_an_answer = item.fault and mark and mark.lower() not in VOTE
    fill(item, text, trimmed(answers) + [mark] * bool(is_an_answer), right)
    return item


def fill(item: Item, text: str, answers: list[str], right: set[int]) -> None:
    """Gives it its fields, and notes what a spreadsheet or a website may have done to them."""
    cells = [text, *answers]
    dates = [c for c in cells if isinstance(c, Date) or _SPREADSHEETS_DATE.fullmatch(c)]
    if dates:
        item.notes.append(
            f'"{dates[0]}" may be a fraction or a ratio, such as 1/2, that the spreadsheet turned '
            "into a date or a time. If so, type it again: in a spreadsheet, as '1/2"
        )
    if errors := [cell for cell in cells if _ERROR.fullmatch(cell)]:
        item.notes.append(f"{errors[0]} may be the spreadsheet's own error, in place of a cell")
    if any(map(_ENTITY_IN_A_WORD.search, cells)):
        cells = [html.unescape(cell) for cell in cells]
        item.notes.append(
            "its HTML codes, such as &quot;, were read as the signs that they stand for"
        )
    text, *answers = (_FENCE.sub("", cell) for cell in cells)
    item.fields = {"text": text, "answers": answers, "right": sorted(right)}
    item.fields |= {"seconds": 0, "picture": ""}
    with item.checking():
        if ROW_NUMBER.fullmatch(text):
            raise Doubt(
                f'the question is only "{text[:80]}": '
                "head the column of its words with Question, or write it out"
            )


def _is_cut_short(picture: str) -> bool:
    kind, _, base64 = picture.partition(";base64,")
    with suppress(ValueError):
        return kind in _ENDINGS and not binascii.a2b_base64(base64).endswith(_ENDINGS[kind])
    return True


def _add_time_and_picture(item: Item, seconds: str, picture: str) -> None:
    time = re.fullmatch(r"(\d{1,4})([.,]0+)? ?(s|secs?|seconds)?", seconds, re.IGNORECASE)
    if time and int(time[1]) in SECONDS:
        item.fields["seconds"] = int(time[1])
    elif seconds:
        item.notes.append(
            f'its time, "{seconds:.20}", is not {SECONDS[0]} to {SECONDS[-1]} seconds, '
            "so it has the usual time"
        )
    if _is_cut_short(picture):
        item.notes.append(
            "its picture was cut short, as a spreadsheet does to a long cell, "
            "so choose or paste it again in the console's preview"
        )
    elif picture.startswith("data:"):
        item.fields["picture"] = picture
    elif picture:
        item.notes.append(
            f"it needs a picture, {picture:.60}. Nothing is fetched from a link, "
            "so choose or paste it in the console's preview"
        )
