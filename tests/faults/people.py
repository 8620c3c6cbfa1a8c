"""The teacher at the dealer's buttons, and the children at the players'."""

from bittable.simulator.bots import Bot
from bittable.simulator.headless import start_holding_both
from boardkit.signs import NO_DEALER_ICON
from dealer_node.games.quiz import QUIZ
from protocol import frames
from protocol.decode import FrameError
from tests.faults.witness import lit

_GLANCE_MS = 500


class Teacher:
    """Keeps a game going, knowing only what the dealer has said."""

    def __init__(self, observer, board, game):
        self.game = game
        self.is_impatient = lambda ledger: False  # for the round to end
        self._observer, self._board = observer, board
        self._round_seen = 0
        self._random = observer.room.random(f"teacher/{board.name}")
        self._glance()

    def _glance(self):
        ledger = self._observer.latest.get(self._board.name)
        busy_ms = self._act(ledger) if ledger and self._board.node else 0
        self._observer.room.after(_GLANCE_MS + busy_ms, self._glance)

    def _act(self, ledger):
        table, board = ledger.table, self._board
        if table.phase == frames.PHASE_LOBBY:
            if table.game != self.game:
                board.tap("button_a")
            elif any(seat.last and seat.last.visit & 1 for seat in ledger.seats.values()):
                board.tap("button_b")
        elif table.flags & frames.SOLO or table.game != self.game:
            return start_holding_both(board)
        elif table.flags & frames.PAUSED or table.phase == frames.PHASE_PODIUM:
            board.tap("button_b")
        elif table.phase == frames.PHASE_PLAYING:
            # Not at the first glance, when the deal may not have reached every seat.
            if table.round == self._round_seen and self.is_impatient(ledger):
                board.tap("button_a")
            self._round_seen = table.round
        elif table.game == QUIZ:  # steps to a number of answers or to the right one, or goes on
            board.tap(self._random.choice(("button_a", "button_b")))
        return 0


class Child(Bot):
    """A bot that copes with what a storm does to its board."""

    def _prompt(self):
        node = self.board.node
        if node and node.solo or lit(self.board) in (0, NO_DEALER_ICON):
            return None
        try:
            return super()._prompt()
        except FrameError:  # a copy that was cut short, after all that a board reads of it
            return None
