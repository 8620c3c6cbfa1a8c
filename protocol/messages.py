"""Frames as a listener on the host sees them. Boards never load this."""

from dataclasses import dataclass

from protocol.results import winner_of


# The classes that a log has most of are not frozen, which would make them four times as slow
# to build.
@dataclass(slots=True, unsafe_hash=True)
class Header:
    kind: int
    locked: bool
    dealer: int
    boot: int
    serial: int
    """The dealer counts its frames from 1; a player gives the newest that it has heard."""


@dataclass(frozen=True, slots=True)
class ShoeState:
    packs: int
    shuffles: int
    dealer: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Tally:
    options: int
    right: int
    """0 until the round has been marked, and for a vote."""
    counts: tuple[int, ...]
    """Of each option's picks; none while the players are picking."""
    also_right: tuple[int, ...] = ()

    @property
    def right_answers(self) -> tuple[int, ...]:
        return (self.right, *self.also_right) if self.right else ()


@dataclass(slots=True, unsafe_hash=True)
class TableMessage:
    header: Header
    flags: int
    uptime: int
    seats: int
    table: int
    game: int
    phase: int
    round: int
    """The round in play or last begun; 0 before the first."""
    seconds_left: int
    ended_round: int
    ended_game: int
    ended_reason: int
    shoe: ShoeState | None
    name: str | None = None
    """Of a generic game, as the next two are."""
    private: bool = False
    tally: Tally | None = None
    digits: int | None = None
    """In a secret of Bulls and Cows."""


@dataclass(frozen=True, slots=True)
class RulesMessage:
    header: Header
    stick_total: int
    bets: tuple[int, ...]
    house: int = 0


@dataclass(frozen=True, slots=True)
class CaptionMessage:
    header: Header
    round: int
    which: int
    text: str


@dataclass(slots=True, unsafe_hash=True)
class HandInPlay:
    round: int
    state: int
    cards: tuple[int, ...]


@dataclass(slots=True, unsafe_hash=True)
class HandResult:
    round: int
    state: int
    player_won: bool
    by: int
    bet: int
    player_total: int
    dealer_total: int
    player: tuple[int, ...]
    dealer: tuple[int, ...]
    """Empty for a bust hand, which is settled before the dealer draws."""
    payout: int
    """In halves of the bet."""

    @property
    def winnings(self) -> int:
        return self.bet * self.payout // 2

    @property
    def winner(self) -> str:
        return winner_of(self.payout)


@dataclass(frozen=True, slots=True)
class AnsweredGuess:
    turn: int
    guess: str
    bulls: int
    cows: int


@dataclass(frozen=True, slots=True)
class GuessesInPlay:
    round: int
    state: int
    turns: int
    guesses: tuple[AnsweredGuess, ...]
    """The latest few, oldest first."""


@dataclass(frozen=True, slots=True)
class BullsResult:
    round: int
    state: int
    secret: str
    turns: int
    guesses: tuple[AnsweredGuess, ...]


@dataclass(frozen=True, slots=True)
class GenericPlay:
    round: int
    state: int
    game: int
    score: int


@dataclass(frozen=True, slots=True)
class GenericResult:
    round: int
    state: int
    game: int
    name: str
    choice: int
    """0 if the player made none."""
    outcome: int
    points: int
    score: int
    """The seat's sum of points in this game, with these counted."""
    private: bool = False


Result = HandResult | BullsResult | GenericResult
Play = HandInPlay | GuessesInPlay | GenericPlay


@dataclass(slots=True, unsafe_hash=True)
class SeatMessage:
    header: Header
    token: int
    want: int
    prompt: int
    seat: int
    """0 answers a board that cannot be seated."""
    answered: int
    sign: int
    value: int
    visit: int
    results: int
    wins: int
    balance: int
    result: Result | None
    play: Play | None
    scores: tuple[tuple[int, int], ...] = ()
    """Generic games' numbers with the scores, which a resumed standing may give."""


@dataclass(frozen=True, slots=True)
class StandingMessage:
    header: Header
    token: int
    place: int
    """0 for a seat that has no score yet."""
    score: int


@dataclass(frozen=True, slots=True)
class ShortAnswer:
    seat: int
    answered: int
    want: int
    sign: int
    value: int


@dataclass(frozen=True, slots=True)
class CrowdMessage:
    header: Header
    more: bool
    answers: tuple[ShortAnswer, ...]


@dataclass(frozen=True, slots=True)
class JoinMessage:
    header: Header
    token: int
    unique_id: str
    wants: int | None = None
    """Bit n is set if the player knows want n. None if the player does not say."""
    last_seat: int = 0
    last_seats: int = 0
    last_results: int = 0


@dataclass(frozen=True, slots=True)
class MoveMessage:
    header: Header
    token: int
    want: int
    prompt: int
    seat: int
    guess: str | None
    pick: int | None = None


@dataclass(frozen=True, slots=True)
class UnknownMessage:
    """A kind that a later release added."""

    header: Header


Message = (
    TableMessage
    | RulesMessage
    | CaptionMessage
    | CrowdMessage
    | SeatMessage
    | StandingMessage
    | JoinMessage
    | MoveMessage
    | UnknownMessage
)
