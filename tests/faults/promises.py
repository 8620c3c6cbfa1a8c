"""What the table promises whatever goes wrong, and how the observer says that one was broken."""

from enum import Enum


class Promise(Enum):
    # Each card, stick, guess, give-up or pick needs a move from that seat's board for the prompt
    # then open. Each move needs a press of its own, made after that prompt reached the board. A
    # question's tally is the sum of those picks, and each result holds the pick that its board
    # sent.
    ONCE = "no move acts twice or on another prompt"
    # Hands and guesses only grow, and end in a result or a void round. What a `CROWD` frame told a
    # seat, its next `SEAT` frame bears out. The LEDs show the answer to a move that counted, and a
    # cross for one that did not.
    KEPT = "no confirmed move is lost while the dealer lives"
    # Each card is counted against the packs in the shoe.
    CARDS = "no card is on the table too often"
    # Each hand is judged again from its cards, and each pick against the marked answer. A standing
    # starts afresh only when cleared, handed over, lent to one-board play or read from the card.
    BALANCE = "each balance is the sum of its results"
    # Every byte of a seat's blocks and value is accounted for, nothing follows a revealed number,
    # and the dealer shows no card while anyone is deciding. There is no tally while a question is
    # open, and no right answer until it is marked.
    SECRET = "no secret is on the air early"
    # Every event, and every fourth `state`, matches the ledger. No id repeats, and a `gap` reports
    # the number of results missed.
    TRUTH = "spectators are never told anything false"
    # Within 120 s every live board that there is a seat for has a move counted and then a result,
    # and the table view has caught up. Seated boards send keep-alives throughout.
    RECOVERY = "play goes on once the faults stop"
    # Each frame that a player accepts was sent after the one before, across resets of either board.
    NEWEST = "old state never replaces newer"
    # No board has two seats, accepts a forgery or leaves a dealer that it hears. No seat is given
    # away while its board is being heard.
    SEATS = "a seat is one board's, and tables never mix"
    # Within 30 s, with nobody's help. It is told so only if every seat has been given out.
    SEATED = "once the air is clear every live board is seated or told that the table is full"
    # A board gets the seat that it last had, unless another has it, or the dealer of an open table
    # has heard a stranger's copy of its `JOIN` without the bytes that ask for it. No board takes a
    # seat that is waiting for another, until the table is full and the seat has waited its time.
    RULE = "a board's seat changes only by the documented rule"
    # Each frame that it transmits matches one request, however often that was resent. Its UART
    # never holds more than 63 bytes.
    RELAY = "a bridge sends only what it was asked to, and that once"

    def require(self, holds, otherwise, *evidence):
        if not holds:
            raise Broken(self, otherwise, evidence)


class Broken(AssertionError):
    def __init__(self, promise, what, evidence):
        lines = [f'"{promise.value}" is broken: {what}', *map(repr, evidence)]
        super().__init__("\n    ".join(lines))
        self.promise = promise
