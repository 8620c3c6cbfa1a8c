"""What a table keeps between runs, as plain data. docs/console.md describes the format."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from bittable.class_list.entries import MAX_NAME
from bittable.quiz.quizmaster import Quizmaster
from bittable.web.play.board_slot import TOKEN
from boardkit.settings import TURN_SECONDS
from games.config import MOST_BET
from games.house import DEFAULT_BETS
from gateway.errors import UserError
from gateway.words import Json
from protocol.frames import LAST_GAME, MOST_SCORE, SEATS

FORMAT = "bittable-table"
VERSION = 1
TURN_SECONDS_RANGE = (5, 600)
MOST_ROUNDS = 999

_BOARD = re.compile(r"[0-9a-f]{16}")
_NAME = re.compile(rf"[^\x00-\x1f]{{0,{MAX_NAME}}}")
_GAME = re.compile(r"[a-z0-9]{0,16}")
_CODE = re.compile(r"[0-9]{0,8}")
_ROW = re.compile(r"[ -~]{1,400}")
_BIG = (1 << 30) - 1

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    turn_seconds: int = TURN_SECONDS
    rounds: int = 0
    """Before the podium; 0 for no end."""
    waits: bool = False
    """Between rounds, for the host."""
    bets: tuple[int, ...] = DEFAULT_BETS


@dataclass(frozen=True)
class Standing:
    """One seat, as the dealer has it."""

    player: int = 0
    balance: int = 0
    won: int = 0
    lost: int = 0
    wins: int = 0
    scores: dict[int, int] = field(default_factory=dict)


@dataclass
class SavedTable:
    runs: int = 0
    settings: Settings = Settings()
    game: str = ""
    """The one that was chosen last."""
    standings: list[Standing] = field(default_factory=list)
    seats: dict[int, str] = field(default_factory=dict)
    """The board that has each seat."""
    names: dict[str, str] = field(default_factory=dict)
    """By board."""
    removed: list[str] = field(default_factory=list)
    """Real boards that are kept from the table."""
    code: str = ""
    joining: bool = True
    # The tokens of the virtual boards.
    dealer: str | None = None
    host: str | None = None
    bots: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    """Rows of CSV."""
    quiz: Json | None = None
    """The questions and the sheet of answers, as the quizmaster has them."""

    def to_data(self) -> Json:
        """Only what JSON has: no tuples, and no keys but strings."""
        return vars(self) | {
            "format": FORMAT,
            "version": VERSION,
            "settings": asdict(self.settings) | {"bets": list(self.settings.bets)},
            "standings": [vars(s) | {"scores": _text_keys(s.scores)} for s in self.standings],
            "seats": _text_keys(self.seats),
        }


def read_saved(data: Any) -> SavedTable:
    """Raises UserError, with the field that is wrong."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise UserError("it is not a saved table")
    if data.get("version") != VERSION:
        raise UserError(f"its version is not {VERSION}, so a later release may have written it")
    readers: dict[str, Callable[[Any], Any]] = {
        "runs": lambda runs: _number(runs, 0, _BIG),
        "settings": read_settings,
        "game": lambda game: _text(game, _GAME),
        "standings": lambda seats: _list(seats, _standing, SEATS),
        "seats": lambda seats: {
            _number(int(seat), 1, SEATS): _text(board, _BOARD) for seat, board in seats.items()
        },
        "names": lambda names: {_text(b, _BOARD): _text(name, _NAME) for b, name in names.items()},
        "removed": lambda boards: _list(boards, lambda board: _text(board, _BOARD)),
        "code": lambda code: _text(code, _CODE),
        "joining": lambda joining: joining is True,
        "dealer": lambda token: token and _token(token),
        "host": lambda token: token and _token(token),
        "bots": lambda tokens: _list(tokens, _token),
        "phones": lambda tokens: _list(tokens, _token),
        "results": lambda rows: _list(rows, lambda row: _text(row, _ROW)),
        "quiz": lambda quiz: Quizmaster(quiz).saved(),
    }
    data = {"game": "", "quiz": None} | data  # which earlier files lack
    fields = {}
    for name, read in readers.items():
        try:
            fields[name] = read(data[name])
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError, UserError):
            raise UserError(f'its "{name}" is missing or damaged') from None
    return SavedTable(**fields)


def read_settings(data: Json) -> Settings:
    """From the file or from the console. Raises UserError, in words for the host."""
    bets = data["bets"]
    if not isinstance(bets, list | tuple) or len(bets) != len(DEFAULT_BETS):
        raise UserError(f"There are {len(DEFAULT_BETS)} bets, one for each first card.")
    return Settings(
        _number(data["turn_seconds"], *TURN_SECONDS_RANGE, "The turn time"),
        _number(data["rounds"], 0, MOST_ROUNDS, "The number of rounds"),
        data["waits"] is True,
        tuple(_number(bet, 0, MOST_BET, "A bet") for bet in bets),
    )


def _standing(data: Json) -> Standing:
    return Standing(
        _number(data["player"], 0, _BIG),
        _number(data["balance"], -_BIG, _BIG),
        _number(data["won"], 0, _BIG),
        _number(data["lost"], 0, _BIG),
        _number(data["wins"], 0, _BIG),
        {
            _number(int(game), 1, LAST_GAME): _number(score, -MOST_SCORE, MOST_SCORE)
            for game, score in data["scores"].items()
        },
    )


def _number(value: Any, low: int, high: int, what: str = "It") -> int:
    if type(value) is not int or not low <= value <= high:
        raise UserError(f"{what} must be a whole number from {low} to {high}.")
    return value


def _text(value: Any, form: re.Pattern[str]) -> str:
    if not form.fullmatch(value):
        raise ValueError
    return str(value)


def _token(value: Any) -> str:
    return _text(value, TOKEN)


def _list(values: Any, read: Callable[[Any], T], longest: int = _BIG) -> list[T]:
    if type(values) is not list or len(values) > longest:
        raise ValueError
    return [read(value) for value in values]


def _text_keys(by_number: dict[int, T]) -> dict[str, T]:
    return {str(number): value for number, value in by_number.items()}
