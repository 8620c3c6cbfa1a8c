"""A player's finished round, from whichever file it came."""

from typing import NamedTuple


class BlackjackResult(NamedTuple):
    session: int
    round: int
    seat: int
    bet: int
    cards: bytes
    won: bool
    stick_total: int


class BullsResult(NamedTuple):
    session: int
    round: int
    seat: int
    solved: bool
    turns: int


Result = BlackjackResult | BullsResult
