"""An open class: its file, and the parts that read and write it."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from bittable.classroom.class_file import ClassFile
from bittable.classroom.corrections import Corrections
from bittable.classroom.marks import Marks
from bittable.classroom.register import Register
from bittable.classroom.stored import FAULTS, QuizProgress, StoredQuiz, StoredTable, structured
from gateway.errors import UserError

T = TypeVar("T")
_KEYS = {StoredTable: "table", StoredQuiz: "quiz", QuizProgress: "quiz_progress"}


class SchoolClass:
    def __init__(self, file: ClassFile, clock: Callable[[], int]) -> None:
        """`clock` gives ms since 1970. It raises UserError, with the cause, for a damaged file."""
        self.file = file
        self._stored = check_stored(file)
        self.clock = clock
        self.register = Register(file, clock)
        self.marks = Marks(file, self.register)
        self.corrections = Corrections(file, self.register, self.marks, clock)

    @property
    def name(self) -> str:
        return str(self.file["name"] or "")

    def stored(self, kind: type[T]) -> T:
        """A StoredTable, a StoredQuiz or a QuizProgress."""
        value: T = self._stored[kind]
        return value

    def store(self, value: Any) -> None:
        """One of those. It is written only if it has changed."""
        if value != self._stored[type(value)]:
            self.file[_KEYS[type(value)]] = asdict(value)
            self._stored[type(value)] = value


def check_stored(file: ClassFile) -> dict[type, Any]:
    """All that `stored` gives, by type. Raises UserError, with the cause, if any is damaged."""
    found: dict[type, Any] = {}
    for kind, key in _KEYS.items():
        try:
            data = file[key]
            found[kind] = kind() if data is None else structured(data, kind)
        except FAULTS:
            raise UserError(f'its "{key}" is damaged') from None
    return found
