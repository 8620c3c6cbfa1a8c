"""What the dealer keeps about one seat, all of which one SEAT frame tells."""

from struct import pack

from protocol.frames import (
    BLACKJACK,
    BULLS,
    NO_BLOCK,
    PROMPT_BITS,
    SEAT_FORMAT,
    SIGN_PAUSED,
    SIGN_WAIT,
)

NOBODY = 0
HAND_WON = 1 << 18  # added to `hands`, where any other hand adds 1
VALUE_BITS = 16
VALUE_MASK = (1 << VALUE_BITS) - 1
_PROMPT_MASK = (1 << PROMPT_BITS) - 1
_NO_SCORES: dict[int, int] = {}  # shared, to spare the heap; a seat's are replaced, never changed


class Seat:
    """With a 13th attribute, it would cost a board 48 bytes more for each seat."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.prompt = 0  # the input wanted, above the prompt's number; outlives an occupant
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
        self.scores = _NO_SCORES  # by the number of each game in which it has one
        self.hands = 0  # those won and the rest, which `divmod` by HAND_WON parts
        self.results = 0
        self.result = NO_BLOCK

    def add_points(self, game: int, points: int) -> None:
        self.scores = dict(self.scores)
        self.scores[game] = self.scores.get(game, 0) + points

    def is_present(self) -> int:
        return self.visit & 1

    def want(self) -> int:
        return self.prompt >> PROMPT_BITS

    def sign(self) -> int:
        return self.shown >> VALUE_BITS

    def ask(self, want: int, sign: int, value: int) -> None:
        """Open a new prompt. Moves that name an earlier one can no longer act."""
        self.prompt = want << PROMPT_BITS | self.prompt + 1 & _PROMPT_MASK
        self.shown = sign << VALUE_BITS | value

    def finish(self, result: bytes) -> None:
        self.result = result
        self.play = NO_BLOCK
        # The count wraps to 2, so that 1 always means the first result of a standing.
        self.results = self.results + 1 if self.results < 255 else 2

    def frame_body(self, paused: int, understood: int = True, answered: int = 0) -> bytes:
        """A want that the board has not `understood` is sent as none."""
        closed = paused or not understood
        head = pack(
            SEAT_FORMAT,
            self.token,
            self.prompt & _PROMPT_MASK if closed else self.prompt,
            self.number,
            answered,
            SIGN_PAUSED if paused else self.shown >> VALUE_BITS if understood else SIGN_WAIT,
            0 if closed else self.shown & VALUE_MASK,
            self.visit & 255,
            self.results,
            min(self.scores.get(BULLS, 0), 255),
            self.scores.get(BLACKJACK, 0),
        )
        return head + self.result + self.play
