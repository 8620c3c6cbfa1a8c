"""What the table promises whatever goes wrong, and how the observer says that one was broken."""

from enum import Enum


class Promise(Enum):
    ONCE = "no move acts twice or on another prompt"
    KEPT = "no confirmed move is lost while the dealer lives"
    CARDS = "no card is on the table too often"
    BALANCE = "each balance is the sum of its results"
    SECRET = "no secret is on the air early"
    TRUTH = "spectators are never told anything false"
    RECOVERY = "play goes on once the faults stop"
    NEWEST = "old state never replaces newer"
    SEATS = "a seat is one board's, and tables never mix"
    SEATED = "once the air is clear every live board is seated or told that the table is full"
    RULE = "a board's seat changes only by the documented rule"
    RELAY = "a bridge sends only what it was asked to, and that once"

    def require(self, holds, otherwise, *evidence):
        if not holds:
            raise Broken(self, otherwise, evidence)


class Broken(AssertionError):
    def __init__(self, promise, what, evidence):
        lines = [f'"{promise.value}" is broken: {what}', *map(repr, evidence)]
        super().__init__("\n    ".join(lines))
        self.promise = promise
