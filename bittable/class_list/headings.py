"""What a column's heading means."""

import re
import unicodedata

NAME_KINDS = ("name", "preferred", "first", "full", "person")  # the best first

_PERSON = {
    "student", "pupil", "child", "children", "learner", "player", "member", "participant",
}  # fmt: skip
_PERSON |= {f"{word}s" for word in _PERSON}
_FILLERS = _PERSON | {"s", "of", "the", "legal"}
_NUMBER = r"(?:number|num|no|nr|id)?"
_KINDS = {
    "preferred": r"(?:preferred|chosen|display)(?:first|fore)?name|knownas|nickname",
    "first": r"(?:first|fore|given|christian)names?|first|vorname|voornaam|prenom|nombre|imie",
    "full": r"(?:full)?names?|naam|nom|(?:sur|last)name(?:fore|first)name",
    "surname": r"(?:sur|last|family)names?|last|nachname|achternaam|apellidos?|nazwisko",
    "seat": f"seats?{_NUMBER}",
    "table": f"tables?{_NUMBER}",
    "board": f"(?:board|microbit)s?{_NUMBER}",
    "site": "site",
}


def kind_of(heading: str) -> str | None:
    """None for a column that is none of our business."""
    plain = unicodedata.normalize("NFKD", heading).casefold()
    words = re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))
    if words in (["name"], ["names"]):
        return "name"
    if len(words) == 1 and words[0] in _PERSON:
        return "person"
    telling = "".join(word for word in words if word not in _FILLERS)
    telling = re.sub(f"^(?:{'|'.join(sorted(_PERSON))})(?=.*name)", "", telling)  # StudentName
    return next((kind for kind, form in _KINDS.items() if re.fullmatch(form, telling)), None)


def merit(cells: list[str]) -> tuple[int, int]:
    """How well a row would serve as the headings: (0, 0) if it names no column of names."""
    kinds = {kind for kind in map(kind_of, cells) if kind}
    ranks = [len(NAME_KINDS) - at for at, kind in enumerate(NAME_KINDS) if kind in kinds]
    if not ranks or "name" not in kinds and cells[0].isdecimal():  # 2,Player is a child
        return 0, 0
    return len(kinds), max(ranks)
