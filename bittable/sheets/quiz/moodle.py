"""Moodle's two text formats, Aiken and GIFT. An item's row is the line on which it starts."""

import html
import re
from collections.abc import Iterator

from bittable.sheets.cells import raised, tidy
from bittable.sheets.quiz.marks import numbered
from bittable.sheets.quiz.question import TRUE_OR_FALSE
from bittable.sheets.quiz.rows import fill
from bittable.sheets.reading import Doubt, Item

MOST_TEXT_LINES = 100_000

_AIKEN_ANSWER = re.compile(r"\s*([A-Za-z])[.)]\s+(.*)")
_AIKEN_MARK = re.compile(r"\s*ANSWER\s*:\s*([A-Z](?:\s*,\s*[A-Z])*)\b[.)]?\s*", re.IGNORECASE)

# GIFT's escaped signs are swapped for private characters while it is parsed.
_SIGNS = "~=#{}:\\n"
_HIDDEN = {sign: chr(0xF0000 + at) for at, sign in enumerate(_SIGNS)}
_SHOWN = str.maketrans({hidden: sign.replace("n", "\n") for sign, hidden in _HIDDEN.items()})
_GIFT = re.compile(
    r"(?>\s*(?:::.*?::)?\s*)(?:\[(html|moodle|plain|markdown)])?([^{]*)\{([^}]*)}(.*)", re.S
)
_GIFT_CHOICE = re.compile(r"\{\s*(?:[=~]|(?:T|F|TRUE|FALSE)\s*[#}])")
_GIFT_ANSWER = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~#]*)(?:#[^=~]*)?")
_RAISED = re.compile(r"<(su[bp])>([^<]*)")
_PLACES = {"sup": "superscript", "sub": "subscript"}


def read_moodle(lines: list[str]) -> Iterator[Item] | None:
    """None if the text is in neither format."""
    if len(lines) > MOST_TEXT_LINES:
        raise ValueError(f"it has over {MOST_TEXT_LINES:,} lines, and no headings")
    if any(map(_AIKEN_MARK.fullmatch, lines)) and any(map(_AIKEN_ANSWER.match, lines)):
        return _aiken(lines)
    paragraphs = list(_paragraphs(lines))
    is_gift = any(_GIFT_CHOICE.search(text) for _, text in paragraphs) and (
        2 * sum("{" in text for _, text in paragraphs) >= len(paragraphs)
    )
    return (_gift(*paragraph) for paragraph in paragraphs) if is_gift else None


def _aiken(lines: list[str]) -> Iterator[Item]:
    start, text, answers = 0, list[str](), list[str]()

    def finished(mark: str | None) -> Item:
        item, right = Item(start, {}), set[int]()
        with item.checking():
            if mark is None:
                raise ValueError("it has no line such as ANSWER: B")
            right = numbered(mark, answers, 1)
        fill(item, tidy("\n".join(text)), answers, right)
        return item

    for number, line in enumerate(lines, 1):
        mark, answer = _AIKEN_MARK.fullmatch(line), _AIKEN_ANSWER.fullmatch(line)
        if text and answer and ord(answer[1].upper()) - ord("A") == len(answers):
            answers.append(tidy(answer[2]))
        elif mark or answers and tidy(line):
            yield finished(mark[1] if mark else None)
            start, text, answers = number, [] if mark else [line], []
        elif text or tidy(line):
            start = start if text else number
            text.append(line)
    if tidy("".join(text)):
        yield finished(None)


def _paragraphs(lines: list[str]) -> Iterator[tuple[int, str]]:
    start, own = 0, list[str]()
    for number, line in enumerate([*lines, ""], 1):
        if line.lstrip().startswith(("//", "$CATEGORY", "```")):
            continue
        if tidy(line):
            start = start if own else number
            own.append(re.sub(r"\\(.)", lambda found: _HIDDEN.get(found[1], found[0]), line))
        elif own:
            yield start, "\n".join(own)
            own = []


def _gift(row: int, paragraph: str) -> Item:
    item, found = Item(row, {}), _GIFT.fullmatch(paragraph)
    form, before, block, after = found.groups("") if found else ("", paragraph, "", "")

    def words(text: str) -> str:
        text = text.translate(_SHOWN)
        return tidy(_without_tags(text) if form == "html" else text.strip())

    answers, right = list[str](), set[int]()
    choices = _GIFT_ANSWER.findall(block.partition("####")[0])
    with item.checking():
        if "{" in after:
            raise Doubt("it seems to be two questions: put a blank line between them")
        if (verdict := block.partition("#")[0].strip().upper()) in ("T", "TRUE", "F", "FALSE"):
            answers, right = list(TRUE_OR_FALSE[0]), {1 + verdict.startswith("F")}
        elif any(sign == "~" for sign, _, _ in choices):
            answers = [words(text) for _, _, text in choices]
            weights = [float(weight or 100 * (sign == "=")) for sign, weight, _ in choices]
            right = {at for at, weight in enumerate(weights, 1) if 0 < weight == max(weights)}
        else:
            raise ValueError("it is neither multiple choice nor true or false")
    if "<img" in before:
        item.notes.append("it needs a picture: choose or paste it in the console's preview")
    fill(item, words(f"{before}____{after}" if after.strip() else before), answers, right)
    return item


def _without_tags(text: str) -> str:
    text = re.sub(r"<(?!/?su[bp]>)[^<>]*>", "", re.sub(r"<br ?/?>|</p>", "\n", text))
    text = _RAISED.sub(lambda found: raised(html.unescape(found[2]), _PLACES[found[1]]), text)
    return html.unescape(re.sub(r"</?su[bp]>", "", text))
