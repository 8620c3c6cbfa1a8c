"""Tracks one seat from its frames, and turns each change into events."""

from collections import deque
from dataclasses import dataclass, field

from gateway.view.boards import Occupant, same_occupant
from gateway.view.boot import rounds_between
from gateway.view.rounds import EventBuilder, Round, Rounds
from gateway.words import CARDS, FACES, OUTCOMES, STATES, UNKNOWN, Event, Json, card_names
from protocol import frames
from protocol.messages import (
    AnsweredGuess,
    BullsResult,
    GenericResult,
    GuessesInPlay,
    HandInPlay,
    HandResult,
    Play,
    Result,
    SeatMessage,
)
from protocol.results import WON_BY

GUESSES_SHOWN = 12
BALANCES_SHOWN = 40
RESULT_COUNTS = 254  # the dealer's count runs from 2 to 255, and round again
_MOST_VISITS = 192  # at one go; a larger step is the count going back after a damaged frame

Block = Play | Result
_HAND_BLOCKS = HandInPlay, HandResult
_GUESS_BLOCKS = GuessesInPlay, BullsResult


@dataclass
class SeatRound:
    """A seat's part in one round."""

    round: Round
    state: int = frames.STATE_PLAYING
    cards: tuple[int, ...] = ()
    total: int | None = None
    turns: int = 0
    guesses: deque[AnsweredGuess] = field(default_factory=lambda: deque(maxlen=GUESSES_SHOWN))
    result: Event | None = None


class SeatView:
    def __init__(self, number: int, builder: EventBuilder, rounds: Rounds) -> None:
        self.number = number
        self.part: SeatRound | None = None
        self.occupant = builder.occupants[number] = Occupant()
        self._builder = builder
        self._rounds = rounds
        self._last: SeatMessage | None = None
        self._last_round = 0  # the table's, when that message came
        self._settled_round = 0  # of the last result that was told
        self.balances: list[tuple[int, int]] = []
        """The last hands' rounds, each with the balance after it."""
        self._scores: dict[str, int] = {}  # of generic games, by name
        self._resumed = False  # its standing dates from before the dealer's boot

    def awaits_result(self, of: Round) -> bool:
        return self.part is not None and self.part.round is of and self.part.result is None

    @property
    def token(self) -> int:
        return self._last.token if self._last else 0

    def apply(self, message: SeatMessage, board: str | None = None) -> None:
        """`board` is the one that joined with the message's token, if that was heard."""
        earlier = self.occupant
        if not board or board != earlier.board:
            self._identify(message, board)
        present = message.visit & 1
        has_moved = not self._last or message.visit != self._last.visit
        if present and has_moved:
            self._add_visits(message.visit, earlier)
        if not message.result or self._is_news(message, message.result):
            self._apply_result(message)
        if message.play:
            part = self._follow(message.play)
            if message.sign in (frames.SIGN_TOTAL, frames.SIGN_WAIT) and part.cards:
                part.total = message.value or part.total
        elif self.part and (self.part.result is None or message.result is None):
            self.part = None  # a void hand, or a standing that has started afresh
        if has_moved and not present:
            self._add_visits(message.visit, earlier)
        if message.results <= 1:
            self._resumed = message.results == 1 and not message.result
        self._last = message
        self._last_round = self._rounds.latest.number if self._rounds.latest else 0

    def _identify(self, message: SeatMessage, board: str | None) -> None:
        known = self.occupant.board
        if board and known:
            is_same = board == known
        else:
            is_same = not self._last or same_occupant(self._last, message)
        if not is_same:
            self.occupant = self._builder.occupants[self.number] = Occupant()
        self.occupant.board = self.occupant.board or board

    def _add_visits(self, visit: int, earlier: Occupant) -> None:
        before = self._last.visit if self._last else visit - (visit & 1)
        steps = (visit - before) % 256
        for step in range(1, steps + 1) if steps <= _MOST_VISITS else ():
            count = (before + step) % 256
            kind = "joined" if count & 1 else "left"
            event = self._builder.add(kind, f"{kind}{count}", None, self.number)
            if earlier is not self.occupant and (visit - count) % 256 > 1 - (visit & 1):
                # It came before the present occupant's arrival.
                event["board"] = earlier.board if step == 1 and kind == "left" else None

    def _apply_result(self, message: SeatMessage) -> None:
        result = message.result
        self._settled_round = result.round if result else 0
        missed = self._results_missed(message)
        part = self.part
        owed = part and not part.result and part.round.reason not in (None, "void")
        if part and owed and self._moved_on(message, part.round):
            missed = missed or None  # that hand was settled, whatever the count says
        if missed != 0:
            self._builder.gap("results", missed, None, self.number)
        if result is None or message.results == 1:
            self.balances.clear()
            self._scores.clear()
        if result:
            self._settle(result, message.balance)

    def _is_news(self, message: SeatMessage, result: Result) -> bool:
        """A new result opens a new prompt, so one damaged repeat is not told as another."""
        last = self._last
        if not last or not self._settled_round:
            return True
        if result.round == self._settled_round:
            return False
        return (message.prompt, message.results) != (last.prompt, last.results)

    @staticmethod
    def _moved_on(message: SeatMessage, of: Round) -> bool:
        result, play = message.result, message.play
        return not (result and result.round == of.number or play and play.round == of.number)

    def _results_missed(self, message: SeatMessage) -> int | None:
        """By the dealer's count. None if the standing also began afresh, which hides how many."""
        if not self._last or not message.result or message.results == 1:
            return 0
        before = self._last.results
        step = (message.results - before) % RESULT_COUNTS
        rounds = rounds_between(self._last_round, message.result.round)
        return step - 1 if 1 <= step <= rounds + 2 else None

    def _settle(self, result: Result, balance: int) -> None:
        part = self._follow(result)
        fields: Json
        if isinstance(result, HandResult):
            self._rounds.show_dealer(part.round, result.dealer)
            if result.dealer:
                part.round.dealer_total = result.dealer_total
            part.total = result.player_total
            self.balances.append((result.round, balance))
            del self.balances[:-BALANCES_SHOWN]
            fields = {
                "bet": result.bet,
                "player": card_names(result.player),
                "dealer": card_names(result.dealer),
                "player_total": result.player_total,
                "dealer_total": result.dealer_total,
                "winner": "player" if result.player_won else "dealer",
                "by": WON_BY[result.by],
                "winnings": result.bet if result.player_won else -result.bet,
                "balance": balance,
            }
        elif isinstance(result, BullsResult):
            solved = result.state == frames.STATE_SOLVED
            fields = {"secret": result.secret, "solved": solved, "turns": result.turns}
        else:
            fields = {
                "choice": result.choice or None,
                "outcome": OUTCOMES[result.outcome],
                "points": result.points,
                "score": result.score,
            }
            if result.private:
                fields["private"] = True
            self._scores[result.name] = result.score
        fields["state"] = STATES.get(result.state, UNKNOWN)
        part.result = self._builder.add("result", "result", part.round, self.number)
        part.result |= fields

    def _follow(self, block: Block) -> SeatRound:
        """Tell whatever cards, moves and guesses the block holds that are news."""
        game = self._game_of(block)
        part = self.part
        if part is None or part.round.number != block.round or part.round.game != game:
            of = self._rounds.get(block.round, game)
            part = self.part = part if part and part.round is of else SeatRound(of)
        if isinstance(block, _HAND_BLOCKS):
            self._follow_hand(part, block.cards if isinstance(block, HandInPlay) else block.player)
            if block.state == frames.STATE_STUCK and part.state != block.state:
                self._builder.add("move", "stick", part.round, self.number, move="stick")
        elif isinstance(block, _GUESS_BLOCKS):
            self._follow_guesses(part, block.guesses, block.turns)
        else:
            if block.state == frames.STATE_ANSWERED and part.state != block.state:
                self._builder.add("move", "pick", part.round, self.number, move="pick")
            if block.score and game != UNKNOWN:
                self._scores[game] = block.score
        part.state = block.state
        return part

    def _game_of(self, block: Block) -> str:
        if isinstance(block, _HAND_BLOCKS):
            return self._rounds.name_of(frames.BLACKJACK)
        if isinstance(block, _GUESS_BLOCKS):
            return self._rounds.name_of(frames.BULLS)
        told = block.name if isinstance(block, GenericResult) else None
        return self._rounds.name_of(block.game, told)

    def _follow_hand(self, part: SeatRound, cards: tuple[int, ...]) -> None:
        if len(cards) <= len(part.cards):
            return
        add = self._builder.add
        for count in range(len(part.cards) + 1, len(cards) + 1):
            if count > 2:
                add("move", f"twist{count - 2}", part.round, self.number, move="twist")
            add("card", f"card{count}", part.round, self.number, card=CARDS[cards[count - 1]])
        part.cards, part.total = cards, None

    def _follow_guesses(
        self, part: SeatRound, guesses: tuple[AnsweredGuess, ...], turns: int
    ) -> None:
        fresh = [guess for guess in guesses if guess.turn > part.turns]
        missed = turns - part.turns - len(fresh)
        if missed > 0:
            self._builder.gap("guesses", missed, part.round, self.number)
        for guess in fresh:
            part.guesses.append(guess)
            self._builder.add(
                "guess", f"guess{guess.turn}", part.round, self.number, **_guess_fields(guess)
            )
        part.turns = max(turns, part.turns)

    def final_place(self) -> int | None:
        """On the podium, a SEAT frame's value is the dealer's place for it, or 0 for none."""
        last = self._last
        if not last or last.play or last.sign not in (frames.SIGN_WAIT, frames.SIGN_WON):
            return None
        return last.value if last.value <= frames.SEATS else None

    def describe(
        self, shown: Round | None, bets: tuple[int, ...] | None, history: int = BALANCES_SHOWN
    ) -> Json:
        """The seat in `state`, with its part in the round that is `shown` and its last balances."""
        last = self._last
        assert last
        part = self.part if self.part and self.part.round is shown else None
        idle = "sitting_out" if last.sign == frames.SIGN_SITTING_OUT else "waiting"
        cards = part.cards if part else ()
        result = part.result if part else None
        return {
            "seat": self.number,
            "board": self.occupant.board,
            "present": bool(last.visit & 1),
            "state": STATES.get(part.state, UNKNOWN) if part else idle,
            "cards": card_names(cards),
            "total": part and part.total,
            "bet": bets[cards[0] % len(FACES)] if bets and cards else None,
            "turns": part.turns if part else 0,
            "guesses": list(map(_guess_fields, part.guesses)) if part and part.guesses else [],
            "result": result and _picked(result, "winner", "by", "winnings", "secret", "solved"),
            "generic_result": result and _picked(result, "choice", "outcome", "points", "private"),
            "balance": last.balance,
            "wins": last.wins,
            "resumed": self._resumed,
            "scores": self._scores.copy(),
            "history": [[number, balance] for number, balance in self.balances[-history:]],
        }


def _guess_fields(guess: AnsweredGuess) -> Json:
    return {"guess": guess.guess, "bulls": guess.bulls, "cows": guess.cows, "turn": guess.turn}


def _picked(result: Event, *names: str) -> Json | None:
    return {name: result[name] for name in names if name in result} or None
