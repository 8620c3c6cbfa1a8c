"""Frames as a listener on the host sees them. Boards never load this."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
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


@dataclass(frozen=True, slots=True)
class RulesMessage:
    header: Header
    stick_total: int
    bets: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class HandInPlay:
    round: int
    state: int
    cards: tuple[int, ...]


@dataclass(frozen=True, slots=True)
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
    result: HandResult | BullsResult | None
    play: HandInPlay | GuessesInPlay | None


@dataclass(frozen=True, slots=True)
class JoinMessage:
    header: Header
    token: int
    unique_id: str


@dataclass(frozen=True, slots=True)
class MoveMessage:
    header: Header
    token: int
    want: int
    prompt: int
    seat: int
    guess: str | None


@dataclass(frozen=True, slots=True)
class UnknownMessage:
    """A kind that a later release added."""

    header: Header


Message = TableMessage | RulesMessage | SeatMessage | JoinMessage | MoveMessage | UnknownMessage
