"""A strategy's file, from inside its process: what its functions are shown, and may answer."""

import ctypes
import re
import reprlib
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bittable.strategy.files import printable
from bittable.strategy.loader import run_file, source_line
from bittable.strategy.odds import KIND_OF_CARD
from bittable.strategy.solver import History
from games.blackjack import is_soft, total
from games.bulls import is_valid_guess
from games.cards import FACES, PACK, card_name

FUNCTIONS = {"twist": "def twist(hand):", "guess": "def guess(history):"}

_name_of = [card_name(card) for card in range(PACK)].__getitem__
_COUNTED_FROM_1 = bytes(range(1, 256)) + b"\0"  # since a zero would end `Status.hand`
_LONGEST_CAUSE = 300
_BOARD_MODULES = ("table", "microbit", "radio", "machine", "music", "speech", "neopixel", "utime")
_BOARD_NAMES = ("table", "display", "button_a", "button_b", "accelerometer")
_FOR_A_BOARD = (
    "That is for a program on a micro:bit. A bot on the computer has only a function, "
    "twist(hand) or guess(history), that returns its move"
)


class HandView(NamedTuple):
    """What `twist` is shown. The manual promises these names."""

    cards: list[str]
    total: int
    soft: bool
    bet: int
    stick_total: int


class Answer(NamedTuple):
    """An item of the history that `guess` is shown. The manual promises these names."""

    guess: str
    bulls: int
    cows: int


class Status(ctypes.Structure):
    """In shared memory, so that it can be read however stuck the process is."""

    _fields_ = (
        ("call", ctypes.c_int64),  # counts the calls into the file; 0 between them
        ("line", ctypes.c_int64),
        ("hand", ctypes.c_char * 8),  # during a call of `twist`
        ("turn", ctypes.c_int64),  # during a call of `guess`
    )

    def situation(self) -> str:
        if self.turn:
            return f" (on turn {self.turn})"
        cards = " ".join(card_name(card - 1) for card in self.hand)
        return f" (holding {cards})" if cards else ""


class Mistake(Exception):
    """What stopped one strategy."""

    def __init__(self, file: str | Path, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = printable(file), line or None, printable(cause)

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


class Program:
    """Whatever goes wrong in the file is raised as a `Mistake`."""

    def __init__(self, path: Path, status: Status) -> None:
        self._path, self._status = path, status
        self._calls = status.call = 1
        try:
            names = run_file(path, status)
        except BaseException as error:
            raise self._mistake_from(error) from None
        status.call = 0
        self.functions = {name: names[name] for name in FUNCTIONS if callable(names.get(name))}
        self._first_lines = {name: self._first_line(name) for name in self.functions}

    def twists(self, bets: Sequence[int], stick_total: int, hand: bytes) -> bool:
        points, soft = _points(hand.translate(KIND_OF_CARD))
        self._status.hand, self._status.turn = hand.translate(_COUNTED_FROM_1), 0
        fields = [*map(_name_of, hand)], points, soft, bets[hand[0] % FACES], stick_total
        view = tuple.__new__(HandView, fields)  # in half the time of HandView(*fields)
        answer = self._call("twist", view)
        if not isinstance(answer, bool):
            raise self._wrong(answer, "twist must return True or False")
        return answer

    def guess(self, history: History) -> bytes:
        self._status.turn = len(history) + 1
        answer = self._call("guess", [Answer(code.decode(), *score) for code, *score in history])
        is_short = isinstance(answer, str) or isinstance(answer, int) and 0 < answer < 10_000
        code = str(answer).encode(errors="replace") if is_short else b""
        if not is_valid_guess(code):
            raise self._wrong(answer, "guess must return four different digits from 1 to 9")
        return code

    def _call(self, name: str, argument: object) -> object:
        status = self._status
        status.line = self._first_lines[name]
        status.call = self._calls = self._calls + 1
        try:
            answer = self.functions[name](argument)
        except BaseException as error:
            raise self._mistake_from(error) from None
        status.call = 0
        return answer

    def _first_line(self, name: str) -> int:
        code = getattr(self.functions[name], "__code__", None)
        return code.co_firstlineno if code and code.co_filename == str(self._path) else 0

    def _wrong(self, answer: object, rule: str) -> Mistake:
        cause = f"{rule}, but gave {_safely(reprlib.repr, answer)}{self._status.situation()}"
        return Mistake(self._path, self._status.line, cause)

    def _mistake_from(self, error: BaseException) -> Mistake:
        """It is placed at the last line of the file, or of a neighbour, that led to it."""
        places = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        text = _safely(str, error)
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno or 0))
            text = error.msg
            if "U+00A0" in text:
                text += ". That is a space copied from a web page: type the line's spaces again"
        elif isinstance(error, MemoryError):
            text = "it asked for more memory than there is"
        elif isinstance(error, EOFError):
            text += ". A strategy cannot use input()"
        path, line = self._path, self._status.line
        for file, number in places:
            if file == str(self._path):
                path, line = self._path, number
            elif Path(file).parent == self._path.resolve().parent:
                path, line = self._path.with_name(Path(file).name), number
        cause = f"{type(error).__name__}: {text[:_LONGEST_CAUSE]}".removesuffix(": ")
        cause += self._status.situation()
        hint = _hint_for(error, source_line(path, line))
        return Mistake(path, line, f"{cause}. {hint}." if hint else cause)


def _hint_for(error: BaseException, line: str) -> str:
    """For a beginner's mistake, where Python gives no advice. `line` is the source that raised."""
    if isinstance(error, ModuleNotFoundError) and error.name in _BOARD_MODULES:
        return _FOR_A_BOARD
    if isinstance(error, NameError) and error.name in _BOARD_NAMES:
        return _FOR_A_BOARD
    is_called = isinstance(error, TypeError) and str(error).endswith("object is not callable")
    fields = "|".join(HandView._fields + Answer._fields)
    if is_called and (call := re.search(rf"(\w*\.(?:{fields}))\s*\(", line)):
        return f"{call[1]} is a value, so write it with no () after it"
    return ""


@cache
def _points(kinds: bytes) -> tuple[int, bool]:
    return total(kinds), is_soft(kinds)


def _safely(spell: Callable[[Any], str], value: object) -> str:
    try:
        return spell(value)
    except Exception:  # such as a number of over 4,300 digits
        return f"a value of type {type(value).__name__}"
