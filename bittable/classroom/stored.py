"""What a class remembers of its table between runs, beside its marks, and how that is checked."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar, get_args

from bittable.classroom.board_slot import TOKEN
from bittable.sheets.quiz.question import Question
from boardkit.settings import DIGITS, TURN_SECONDS
from games.config import MOST_BET
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from gateway.errors import UserError
from gateway.words import house_flags
from protocol.blocks import rules_body
from protocol.results import BLACKJACK_PAYS, TIES

if TYPE_CHECKING:
    from cattrs import Converter

BIG = (1 << 30) - 1
FAULTS = (AttributeError, LookupError, TypeError, ValueError, OverflowError, UserError)
"""Which `structured` may raise."""
_BETS = f"There are {len(DEFAULT_BETS)} bets, one for each first card."
T = TypeVar("T")


class Within(NamedTuple):
    low: int
    high: int
    what: str = "It"


Count = Annotated[int, Within(0, BIG)]
Token = Annotated[str, TOKEN]
BoardId = Annotated[str, re.compile(r"[0-9a-f]{16}")]


@dataclass(frozen=True)
class DealerSettings:
    turn_seconds: Annotated[int, Within(5, 600, "The turn time")] = TURN_SECONDS
    rounds: Annotated[int, Within(0, 999, "The number of rounds")] = 0
    """Before the podium; 0 for no end."""
    waits: bool = False
    """Between rounds, for the host."""
    bets: tuple[Annotated[int, Within(0, MOST_BET, "A bet")], ...] = DEFAULT_BETS
    ties: str = TIES[0]
    blackjack_pays: str = BLACKJACK_PAYS[0]
    digits: Annotated[int, Within(3, 4, "The number of digits")] = DIGITS

    @property
    def rules(self) -> tuple[bytes, int, int]:
        """As the dealer takes them."""
        house = house_flags(self.ties, self.blackjack_pays)
        return rules_body(self.bets, DEFAULT_STICK_TOTAL), house, self.digits

    def __post_init__(self) -> None:
        if self.ties not in TIES or self.blackjack_pays not in BLACKJACK_PAYS:
            raise UserError("A tie is dealer or push, and blackjack pays 1:1 or 3:2.")
        if len(self.bets) != len(DEFAULT_BETS):
            raise UserError(_BETS)


@dataclass
class StoredTable:
    runs: Count = 0
    settings: DealerSettings = DealerSettings()
    game: str = ""
    """The one that was chosen last."""
    seats: list[BoardId | None] = field(default_factory=list)
    """From seat 1, at the laptop's dealer."""
    removed: list[BoardId] = field(default_factory=list)
    """Real boards that are kept from the table."""
    code: Annotated[str, re.compile(r"[0-9]{0,8}")] = ""
    joining: bool = True
    # The tokens of the virtual boards.
    dealer: Token | None = None
    host: Token | None = None
    bots: list[Token] = field(default_factory=list)
    phones: list[Token] = field(default_factory=list)


@dataclass(frozen=True)
class StoredQuiz:
    name: str = ""
    questions: list[Question] = field(default_factory=list)
    """As they were given."""
    shuffle: Count = 0
    """The seed for the order of their answers; 0 to leave it."""


@dataclass(frozen=True)
class QuizProgress:
    done: Count = 0
    """How many questions have been marked."""
    game: int | None = None
    """The row that has them."""


def structured(data: Any, kind: type[T]) -> T:
    """From JSON. It raises one of FAULTS if the data does not fit the type's annotations."""
    return _converter().structure(data, kind)


def read_settings(data: Any) -> DealerSettings:
    """From the console. Raises UserError, in words for the host."""
    try:
        return structured(data, DealerSettings)
    except TypeError:
        raise UserError(_BETS) from None


@cache
def _converter() -> "Converter":
    from cattrs import Converter  # slow to import, and a practice table needs none

    converter = Converter(detailed_validation=False)
    converter.register_structure_hook_func(lambda kind: hasattr(kind, "__metadata__"), _checked)
    return converter


def _checked(value: Any, kind: Any) -> Any:
    match get_args(kind)[1]:
        case Within(low, high, what) if type(value) is not int or not low <= value <= high:
            raise UserError(f"{what} must be a whole number from {low} to {high}.")
        case re.Pattern() as pattern if not pattern.fullmatch(value):
            raise ValueError
    return value
