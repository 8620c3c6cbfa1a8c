"""What the dealer keeps about one seat, all of which one SEAT frame tells."""

from struct import pack

from protocol.frames import NO_BLOCK, PROMPT_BITS, SEAT_FORMAT, SIGN_PAUSED, SIGN_WAIT

NOBODY = 0
_PROMPT_MASK = (1 << PROMPT_BITS) - 1
_NO_SCORES: dict[int, int] = {}  # shared, to spare the heap; a seat's are replaced, never changed


class Seat:
    """It has 17 attributes. An 18th would cost a board 48 bytes for each seat."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.prompt = 0  # the input wanted, above the prompt's number; outlives an occupant
        self.answered = 0  # the low byte of the last prompt that took a move
        self.visit = 0  # steps at each arrival and departure, so it is odd while present
        self.heard_at = 0
        self.give_to(NOBODY)

    def give_to(self, player: int) -> None:
        self.player = player
        self.token = 0
        self.play = NO_BLOCK
        self.ask(0, SIGN_WAIT, 0)
        self.clear_standing()

    def clear_standing(self) -> None:
        self.balance = self.won = self.lost = 0  # Blackjack
        self.wins = 0  # rounds of Bulls and Cows
        self.scores = _NO_SCORES  # of generic games, by their numbers
        self.results = 0
        self.result = NO_BLOCK

    def is_present(self) -> int:
        return self.visit & 1

    def want(self) -> int:
        return self.prompt >> PROMPT_BITS

    def ask(self, want: int, sign: int, value: int) -> None:
        """Open a new prompt. Moves that name an earlier one can no longer act."""
        self.prompt = want << PROMPT_BITS | self.prompt + 1 & _PROMPT_MASK
        self.sign = sign
        self.value = value

    def finish(self, result: bytes) -> None:
        self.result = result
        self.play = NO_BLOCK
        # The count wraps to 2, so that 1 always means the first result of a standing.
        self.results = self.results + 1 if self.results < 255 else 2

    def frame_body(self, paused: int, understood: int = True) -> bytes:
        """A want that the board has not `understood` is sent as none."""
        closed = paused or not understood
        head = pack(
            SEAT_FORMAT,
            self.token,
            self.prompt & _PROMPT_MASK if closed else self.prompt,
            self.number,
            self.answered,
            SIGN_PAUSED if paused else self.sign if understood else SIGN_WAIT,
            0 if closed else self.value,
            self.visit & 255,
            self.results,
            min(self.wins, 255),
            self.balance,
        )
        return head + self.result + self.play
