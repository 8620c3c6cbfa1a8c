"""What every game shares: its entry in the list, the run of rounds, and the dealer's buttons."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.buttons import BOTH_BUTTONS, BUTTON_A
from dealer_node.scene import TO_PODIUM, Scene
from protocol.blocks import name_block
from protocol.frames import (
    ENDED_VOID,
    FIRST_GENERIC_GAME,
    NO_BLOCK,
    PAUSED,
    PHASE_DEALER,
    PHASE_PLAYING,
    PHASE_RESULTS,
    PHASE_WAITING,
)

if TYPE_CHECKING:
    from dealer_node.table import Table
    from protocol.seat import Seat

GATHER_MS = 2000  # how often a game with nobody to play looks for players
SILENCE_CHECK_MS = 500
NAMED_DECIDERS = 3  # when no more seats than this are awaited, the dealer shows which


class GameEntry:
    """What the dealer knows of a game that is not loaded.

    `load` imports the game's scene, which the build makes an overlay. `score` gives a seat's
    score, or None for no place; by default it is the seat's points. Pages never show the
    picks or the scores of single seats in a `private` game, other than on its podium. A game with
    `rules` has them sent in RULES, and one with `load_solo` can be played on the dealer alone.
    """

    def __init__(
        self,
        number: int,
        name: str,
        title: str,
        icon: int,
        load: Callable[[Table], Game],
        score: Callable[[Seat], int | None] | None = None,
        score_format: str = "%d",
        private: bool = False,
        rules: bytes = b"",
        load_solo: Callable[[Table], Game] | None = None,
    ) -> None:
        self.number = number
        self.name = name
        self.title = title
        self.icon = icon
        self.load = load
        self.load_solo = load_solo
        self.rules = rules
        self.score = score or (lambda seat: seat.scores.get(number))
        self.score_format = score_format
        self.block = name_block(name, private) if number >= FIRST_GENERIC_GAME else NO_BLOCK


class Game(Scene):
    """A subclass starts and ends rounds when it is told to, and takes the moves between."""

    waits_for_teacher = False  # before every round, whatever the table's setting

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        table.rounds_played = 0
        table.told_to_go_on = False
        self._block = table.block
        self._check_at = 0

    def start_round(self, seats: list[Seat]) -> None:
        """Call `table.begin_round` and ask these seats; or else `wait_for_players`."""

    def time_out(self) -> None:
        """The players' turn is over, and some have not finished."""

    def play_dealer(self) -> None:
        """Called in PHASE_DEALER, each time that the timer runs out."""

    def wait_for_players(self) -> None:
        self.table.enter(PHASE_WAITING, GATHER_MS)

    def step(self) -> None:
        table = self.table
        if table.phase == PHASE_PLAYING:
            if table.clock >= self._check_at:
                self._check_at = table.clock + SILENCE_CHECK_MS
                if table.waits_in_vain():
                    self.end_round_now()
            if table.is_due():
                self.time_out()
        elif not table.is_due():
            return
        elif table.phase == PHASE_DEALER:
            self.play_dealer()
        elif 0 < table.rounds_to_play <= table.rounds_played:
            self.show_podium()
        elif table.phase != PHASE_RESULTS or table.may_go_on():
            self.start_round(table.heard_seats())

    def press(self, button: int, down_at: int) -> None:
        table = self.table
        paused = table.link.flags & PAUSED
        if button == BOTH_BUTTONS:
            self.show_podium()
        elif button != BUTTON_A:
            table.link.set_paused(not paused)
        elif not paused:
            self.end_round_now()

    def end_round_now(self) -> None:
        """As its timer would."""
        if self.table.phase == PHASE_PLAYING:
            self.table.deadline = self.table.clock

    def show_podium(self) -> None:
        self.abandon()
        self.leaving = TO_PODIUM

    def abandon(self) -> None:
        table = self.table
        table.link.set_flag(PAUSED, False)
        if table.phase in (PHASE_PLAYING, PHASE_DEALER):
            table.end_round(ENDED_VOID)
        table.block = self._block
        for seat in table.link.seats:
            seat.play = NO_BLOCK


def last_deciders(table: Table, players: int) -> list[int]:
    """The seats that the rest of a round's `players` are waiting for, once they are few."""
    deciding = [seat.number for seat in table.deciding()]
    return deciding if len(deciding) <= NAMED_DECIDERS and len(deciding) < players else []
