"""Tracks one seat from its frames, and turns each change into events."""

from typing import NamedTuple

from gateway.events import EventBuilder, Occupant, Round
from gateway.games import VIEW_OF_BLOCK
from gateway.games.game import Part, PastScores
from gateway.scores import score_of
from gateway.view.boards import same_occupant
from gateway.view.boot import rounds_between
from gateway.view.rounds import Rounds
from gateway.words import STATES, UNKNOWN, Json
from protocol import frames
from protocol.messages import Play, Result, RulesMessage, SeatMessage

RESULT_COUNTS = 254  # the dealer's count runs from 2 to 255, and round again
_MOST_VISITS = 192  # at one go; a larger step is the count going back after a damaged frame


class Settled(NamedTuple):
    """The round of a seat's last result, and its score in that game."""

    round: int
    game: str
    score: int | None
    is_charted: bool


class SeatView:
    def __init__(self, number: int, builder: EventBuilder, rounds: Rounds) -> None:
        self.number = number
        self.part: Part | None = None
        self.occupant = builder.occupants[number] = Occupant()
        self._builder = builder
        self._rounds = rounds
        self._last: SeatMessage | None = None
        self._last_round = 0  # the table's, when that message came
        self._settled_round = 0  # of the last result that was told
        self._settled_game = UNKNOWN
        self.past = PastScores()
        self.resumed = False
        """Its standing dates from before the dealer's boot."""

    def awaits_result(self, of: Round) -> bool:
        return self.part is not None and self.part.round is of and self.part.result is None

    def round_owed(self) -> Round | None:
        """One that has ended, and whose result for this seat has not been heard."""
        part = self.part
        is_owed = part and not part.result and part.round.reason not in (None, "void")
        return part.round if part and is_owed else None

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
            self._follow(message.play, message)
        elif self.part and (self.part.result is None or message.result is None):
            self.part = None  # a void hand, or a standing that has started afresh
        if has_moved and not present:
            self._add_visits(message.visit, earlier)
        if message.results <= 1:
            self.resumed = message.results == 1 and not message.result
        self._last = message
        self._last_round = self._rounds.latest.number if self._rounds.latest else 0

    def is_restated_by(self, message: SeatMessage) -> bool:
        """Whether that takes the place of a standing with a result, as a correction does."""
        return bool(self._last and self._last.result and message.results and not message.result)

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
        owed = self.round_owed()
        if owed and all(block.round != owed.number for block in (result, message.play) if block):
            missed = missed or None  # that hand was settled, whatever the count says
        if missed != 0:
            self._builder.gap("results", missed, None, self.number)
        if result is None or message.results == 1:
            self.past.history.clear()
            self.past.by_game.clear()
            for game, score in message.scores:
                if (name := self._rounds.name_of(game)) != UNKNOWN:
                    self.past.by_game[name] = score
        if result:
            part = self._follow(result, message)
            fields = part.settle(result, message)
            fields["state"] = STATES.get(result.state, UNKNOWN)
            part.result = self._builder.add("result", "result", part.round, self.number, **fields)
            self._settled_game = part.round.game

    def _is_news(self, message: SeatMessage, result: Result) -> bool:
        """A new result opens a new prompt, so one damaged repeat is not told as another."""
        last = self._last
        if not last or not self._settled_round:
            return True
        if result.round == self._settled_round:
            return False
        return (message.prompt, message.results) != (last.prompt, last.results)

    def _results_missed(self, message: SeatMessage) -> int | None:
        """By the dealer's count. None if the standing also began afresh, which hides how many."""
        if not self._last or not message.result or message.results == 1:
            return 0
        before = self._last.results
        step = (message.results - before) % RESULT_COUNTS
        rounds = rounds_between(self._last_round, message.result.round)
        return step - 1 if 1 <= step <= rounds + 2 else None

    def _follow(self, block: Play | Result, message: SeatMessage) -> Part:
        view, part = VIEW_OF_BLOCK[type(block)], self.part
        game = self._rounds.name_of(*view.game_in(block))
        of = part.round if part else None
        if of is None or of.number != block.round or of.game != game:
            of = self._rounds.get(block.round, game)
        if part is None or part.round is not of or type(part) is not view.part:
            part = self.part = view.part(of, self.number, self._builder, self.past)
        part.follow(block, message)
        part.state = block.state
        return part

    def settled(self) -> Settled | None:
        """A score can follow its result, as a race's win does, but it changes with no other."""
        last, number, game, past = self._last, self._settled_round, self._settled_game, self.past
        if not last or not number:
            return None
        standing = {"balance": last.balance, "wins": last.wins, "scores": past.by_game}
        score = score_of(standing | {"history": past.history}, game)
        return Settled(number, game, score, bool(past.history) and past.history[-1][0] == number)

    def _final_place(self) -> int | None:
        """On the podium, a SEAT frame's value is the dealer's place for it, or 0 for none."""
        last = self._last
        if not last or last.play or last.sign not in (frames.SIGN_WAIT, frames.SIGN_WON):
            return None
        return last.value if last.value <= frames.SEATS else None

    def describe(
        self, shown: Round | None, rules: RulesMessage | None, history: int, on_podium: bool
    ) -> Json:
        """The seat in `state`, with its part in the round that is `shown` and its last balances."""
        last = self._last
        assert last
        part = self.part if self.part and self.part.round is shown else None
        idle = "sitting_out" if last.sign == frames.SIGN_SITTING_OUT else "waiting"
        return {
            "seat": self.number,
            "board": self.occupant.board,
            "present": bool(last.visit & 1),
            "state": STATES.get(part.state, UNKNOWN) if part else idle,
            "cards": [],
            "total": None,
            "bet": None,
            "turns": 0,
            "guesses": [],
            "result": None,
            "generic_result": None,
            "balance": last.balance,
            "wins": last.wins,
            "resumed": self.resumed,
            "scores": self.past.by_game.copy(),
            "history": [[number, score] for number, score in self.past.history[-history:]],
            **(part.describe(rules) if part else {}),
            "place": self._final_place() if on_podium else None,
        }
