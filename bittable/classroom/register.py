"""The children of a class, and who holds which board or phone."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from bittable.classroom.class_file import ClassFile
from bittable.sheets.class_list.entries import MAX_NAME, Entry, told_apart
from gateway.errors import UserError

MOST_LISTED = 500


def digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()


def plain_text(text: str) -> str:
    """On one line, with nothing invisible that could disturb a page."""
    return " ".join("".join(c for c in text if c.isprintable() or c.isspace()).split())


def clean_name(text: str) -> str:
    if len(name := plain_text(text)) > MAX_NAME:
        raise UserError(f"A name has at most {MAX_NAME} characters.")
    return name


@dataclass(frozen=True)
class Pupil:
    id: int
    name: str
    """Empty for one who played without giving any."""
    surname: str
    school_id: str
    position: int | None
    """On the class list; None for one who is not on it."""
    is_bot: bool


class Register:
    """A pupil holds at most one board, and a board has at most one holder."""

    def __init__(self, file: ClassFile, clock: Callable[[], int]) -> None:
        self._file, self._clock = file, clock
        self._reload()

    def _reload(self) -> None:
        rows = self._file.rows("SELECT * FROM pupils ORDER BY position IS NULL, position, id")
        self.pupils = {row["id"]: Pupil(*row) for row in rows}
        self.labels = _labels([pupil for pupil in self.pupils.values() if pupil.name])
        """By pupil: the name for screens, which no two share."""
        latest = self._file.rows("SELECT board, pupil, max(id) FROM holdings GROUP BY board")
        self.holders: dict[str, int] = {board: pupil for board, pupil, _ in latest if pupil}

    def listed(self) -> list[Pupil]:
        return [pupil for pupil in self.pupils.values() if pupil.position is not None]

    def children(self) -> list[Pupil]:
        """All who have a name, with those on the list first."""
        return [pupil for pupil in self.pupils.values() if pupil.name and not pupil.is_bot]

    def board_of(self, pupil: int) -> str | None:
        return next((board for board, holder in self.holders.items() if holder == pupil), None)

    def name_at(self, board: str | None) -> str | None:
        return self.labels.get(self.holders.get(board or "", 0))

    def labelled(self, label: str) -> int | None:
        wanted = label.casefold()
        return next((p.id for p in self.children() if self.labels[p.id].casefold() == wanted), None)

    def add(self, name: str = "", *, is_bot: bool = False) -> int:
        pupil = self._file.run("INSERT INTO pupils VALUES (NULL, ?, '', '', NULL, ?)", name, is_bot)
        self._reload()
        return pupil

    def rename(self, pupil: int, name: str, surname: str | None = None) -> None:
        statement = "UPDATE pupils SET name = ?, surname = coalesce(?, surname) WHERE id = ?"
        self._file.run(statement, name, surname, pupil)
        self._reload()

    def delete(self, *pupils: int) -> None:
        with self._file.change():
            for pupil in pupils:
                self._file.run("DELETE FROM pupils WHERE id = ?", pupil)
            kept = {row: pupil for row, pupil in self._listed_as().items() if pupil not in pupils}
            self._file["listed_as"] = kept
        self._reload()

    def forget_if_unused(self, *pupils: int) -> None:
        """One who is not on the list, and has no results, is not offered to the class again."""
        if unlisted := {pupil for pupil in pupils if self.pupils[pupil].position is None}:
            used = self._file.each("SELECT pupil FROM results UNION SELECT pupil FROM carried")
            self.delete(*unlisted - {pupil for (pupil,) in used})

    def give(self, board: str, pupil: int | None) -> None:
        """From now on. The pupil's last board then has no holder."""
        if self.holders.get(board) == pupil:
            return
        with self._file.change():
            if pupil and (last := self.board_of(pupil)):
                self.give(last, None)
            self._file.run(
                "INSERT INTO holdings VALUES (NULL, ?, ?, ?)", board, self._clock(), pupil
            )
        self.holders.pop(board, None)
        if pupil:
            self.holders[board] = pupil

    def take_list(self, entries: Sequence[Entry], keeps_ids: bool) -> list[int]:
        """Makes it the class list, and returns each entry's pupil. Nobody's results are touched."""
        rows = _one_for_each_child(entries)
        if len(set(rows)) > MOST_LISTED:
            raise UserError(f"That list has over {MOST_LISTED} names. Give one class at a time.")
        found, keys, listed_as = self._matches(entries), _keys(entries), self._listed_as()
        with self._file.change():
            self._file.run("UPDATE pupils SET position = NULL")
            for position, row in enumerate(dict.fromkeys(rows), 1):
                entry, known = entries[row], self.pupils.get(found.get(row, 0))
                name, surname = entry.given_name or entry.name, entry.surname
                # An unchanged row must not undo a rename, and a names file has only the label.
                if known and (
                    listed_as.get(keys[row]) == known.id or known.surname and not surname
                ):
                    name, surname = known.name, known.surname
                school_id = keeps_ids and entry.school_id or known and known.school_id or ""
                fields = name, surname, school_id, position
                if known:
                    change = "name = ?, surname = ?, school_id = ?, position = ?"
                    self._file.run(f"UPDATE pupils SET {change} WHERE id = ?", *fields, known.id)
                else:
                    found[row] = self._file.run(
                        "INSERT INTO pupils VALUES (NULL, ?, ?, ?, ?, 0)", *fields
                    )
            self._file["listed_as"] = {key: found[row] for row, key in keys.items()}
        listed_before = self.listed()
        self._reload()
        self.forget_if_unused(*(p.id for p in listed_before if not self.board_of(p.id)))
        return [found[row] for row in rows]

    def find_list(self, entries: Sequence[Entry]) -> list[int | None]:
        """Each entry's pupil, if the class still has them. It changes nothing."""
        found = self._matches(entries)
        return [found.get(row) for row in _one_for_each_child(entries)]

    def _listed_as(self) -> dict[str, int]:
        """By `_keys` of the last list: the pupil that each row was."""
        stored = self._file["listed_as"]
        return stored if isinstance(stored, dict) else {}

    def _matches(self, listed: Sequence[Entry]) -> dict[int, int]:
        """By each child's first row: the pupil that it is. The surest evidence is used first."""
        keys, listed_as = _keys(listed), self._listed_as()
        entries = {row: listed[row] for row in keys}
        found: dict[int, int] = {}
        free = self.children()
        first_names = Counter(
            (entry.given_name or entry.name).casefold() for entry in entries.values()
        )

        def same(one: str, other: str) -> bool:
            return one.casefold().replace("’", "'") == other.casefold().replace("’", "'")

        def is_only_namesake(_: int, entry: Entry, pupil: Pupil) -> bool:
            name = entry.given_name or entry.name
            namesakes = [other for other in free if same(other.name, name)]
            is_alone = namesakes == [pupil] and first_names[name.casefold()] == 1
            return is_alone and not (entry.surname and pupil.surname)

        tests: list[Callable[[int, Entry, Pupil], object]] = [
            lambda _, entry, pupil: entry.school_id and entry.school_id == pupil.school_id,
            lambda row, _, pupil: listed_as.get(keys[row]) == pupil.id,
            lambda _, entry, pupil: (
                same(entry.given_name or entry.name, pupil.name)
                and same(entry.surname, pupil.surname)
            ),
            lambda _, entry, pupil: (
                same(entry.name, self.labels[pupil.id]) and not (entry.surname and pupil.surname)
            ),
            is_only_namesake,
        ]
        for test in tests:
            for row, entry in entries.items():
                fitting = (p for p in free if not _ids_differ(entry, p) and test(row, entry, p))
                if row not in found and (pupil := next(fitting, None)):
                    found[row] = pupil.id
                    free.remove(pupil)
        return found


def _ids_differ(entry: Entry, pupil: Pupil) -> bool:
    return bool(entry.school_id) and pupil.school_id not in ("", entry.school_id)


def _one_for_each_child(entries: Sequence[Entry]) -> list[int]:
    """For each entry, the first that is the same child: rows of one name that have boards are."""
    first: dict[str, int] = {}
    return [first.setdefault(e.name, row) if e.board else row for row, e in enumerate(entries)]


def _keys(entries: Sequence[Entry]) -> dict[int, str]:
    """By each child's first row: what knows that row again, without keeping an old name."""
    keys, namesakes = {}, Counter[tuple[str, str]]()
    for row in dict.fromkeys(_one_for_each_child(entries)):
        name = entries[row].given_name or entries[row].name, entries[row].surname
        namesakes[name] += 1
        keys[row] = digest([name, namesakes[name]])
    return keys


def _labels(pupils: Iterable[Pupil]) -> dict[int, str]:
    """As little of a surname as tells namesakes apart, and then a number."""
    by_age = sorted(pupils, key=lambda pupil: pupil.id)
    shortest = told_apart([(pupil.name, pupil.surname) for pupil in by_age])
    labels, taken = {}, {label.casefold() for label in shortest}
    numbers: defaultdict[str, int] = defaultdict(int)
    for pupil, label in zip(by_age, shortest, strict=True):
        stem = label
        while numbers[stem.casefold()] and label.casefold() in taken:
            numbers[stem.casefold()] += 1
            label = f"{stem[: MAX_NAME - 4]} {numbers[stem.casefold()]}"
        numbers[stem.casefold()] = numbers[stem.casefold()] or 1
        taken.add(label.casefold())
        labels[pupil.id] = label
    return labels
