"""`bittable check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bittable.messages import print_in_utf_8, say

if TYPE_CHECKING:
    from bittable.sheets.quiz.question import Question


def check(
    questions: Annotated[Path | None, typer.Option(metavar="FILE", help="A quiz.")] = None,
    names: Annotated[Path | None, typer.Option(metavar="FILE", help="A class list.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
) -> None:
    """Print a quiz or a class list as it is read.

    Each doubtful row gets a note, on standard error.

    Example: bittable check --questions rivers.xlsx
    """
    if questions and not names:
        data, lines = _quiz(questions_in(questions)[1])
    elif names and not questions:
        data, lines = _class_list(names)
    else:
        raise typer.BadParameter("give one of --questions FILE and --names FILE")
    print_in_utf_8()
    print(json.dumps(data, ensure_ascii=False, indent=2) if as_json else "\n".join(lines))


def questions_in(path: Path) -> "tuple[str, list[Question]]":
    """With the quiz's name. Its notes go to standard error."""
    from bittable.sheets.quiz.files import read_questions
    from bittable.sheets.quiz.sample import SAMPLE, SAMPLE_NAME
    from bittable.sheets.reading import read_file

    if str(path) == "sample" and not path.exists():
        return SAMPLE_NAME, read_questions(SAMPLE_NAME, SAMPLE, say)
    return path.name, read_questions(str(path), read_file(path), say)


def _quiz(questions: "list[Question]") -> tuple[list[Any], list[str]]:
    from bittable.sheets.quiz.question import count_questions, is_right_always_first

    data, lines = [], []
    for number, each in enumerate(questions, 1):
        right = [each.answers[at - 1] for at in each.right]
        more = {"seconds": each.seconds} if each.seconds else {}
        data.append({"text": each.text, "answers": list(each.answers), "right": right} | more)
        facts = [f"{each.seconds} s"] * bool(each.seconds) + ["with a picture"] * bool(each.picture)
        facts += ["a vote"] * (not right)
        lines.append(_indented(f"{number}. ", each.text + f"  ({', '.join(facts)})" * bool(facts)))
        for at, answer in enumerate(each.answers, 1):
            lines.append(_indented(f"   {'✓' if at in each.right else ' '} {at}) ", answer))
    lines += ["", f"{count_questions(questions)}."]
    if is_right_always_first(questions):
        lines.append("The right answer is always first, so the answers will be shuffled.")
    return data, lines


def _indented(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _class_list(path: Path) -> tuple[list[Any], list[str]]:
    from bittable.classroom.names import read_names
    from gateway.words import counted

    data, lines = [], []
    for entry in read_names(path, may_be_plain=True).entries:
        fields = {
            each: getattr(entry, each) for each in ("surname", "site", "table", "seat", "board")
        }
        fields = {what: value for what, value in fields.items() if value}
        data.append({"name": entry.name} | fields)
        lines.append("  ".join([entry.name, *(f"({what} {fields[what]})" for what in fields)]))
    return data, [*lines, "", f"{counted(len(data), 'name')}."]
