"""The laptop's dealer: the host's commands, and what outlasts the dealer's boots."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from bittable.classroom.board_slot import BoardSlot
from bittable.classroom.marks import Score
from bittable.classroom.school_class import SchoolClass
from bittable.classroom.stored import BIG, DealerSettings, StoredTable, read_settings
from bittable.classroom.virtual_table import VirtualTable
from dealer_node.choosing import games_named
from dealer_node.game import GameEntry
from dealer_node.games import GAMES, game_numbered
from dealer_node.hosted import HostedDealer, player_of
from dealer_node.reports import RoundReport, SeatReport, SeatScores
from gateway.errors import UserError
from gateway.view.commentary import game_title
from gateway.words import PHASES, Json
from protocol import frames

PLAIN_COMMANDS = ("start", "pause", "resume", "end_round", "next_round", "podium", "lobby")
RESUME_AFTER_MS = 2000  # after a break in the air, so that no board is still taken for silent


class LaptopDealer:
    """A command that does not fit the moment raises UserError, in words for the host."""

    def __init__(self, table: VirtualTable, stored: StoredTable, school_class: SchoolClass) -> None:
        options = table.options
        self.games = games_named(options.games)
        self.on_report: Callable[[RoundReport], None] = lambda report: None
        self.has_stored_reports: Callable[[], bool] = lambda: True
        wanted = options.game or stored.game
        self._first_game = next((g for g in self.games if g.name == wanted), self.games[0])
        self._first_seats = stored.seats
        self._room, self._given = table.room, options.settings
        self._latest: HostedDealer | None = None  # it keeps its seats when its power is cut
        self._air_is_broken = self._paused_for_air = False
        self._question_seconds: int | None = None
        self.slot: BoardSlot = table.add_dealer(self._boot)
        self.take_class(stored, school_class)

    def take_class(self, stored: StoredTable, school_class: SchoolClass) -> None:
        """At the start, or between games."""
        self._class, self._corrections = school_class, school_class.corrections.count
        self.settings: DealerSettings = read_settings(asdict(stored.settings) | self._given)
        self.removed = set(stored.removed)
        """Real boards that are kept from the table."""
        if node := self._latest:
            node.set_rules(*self.settings.rules)
            node.clear_standings()
            self._set_pace(node)
            for seat in node.seats():
                if seat.board and not seat.is_present:
                    self.remove(seat.board)

    def step(self) -> None:
        """A few times a second."""
        if node := self.node:
            if self._corrections != (count := self._class.corrections.count):
                self._corrections = count
                node.announce_correction()
            node.follow_scores()
            node.admit_latecomers()

    # What its dealer asks of it.

    def take_report(self, report: RoundReport) -> None:
        self.on_report(report)

    def scores_at(self, board: str | None) -> SeatScores:
        marks, scores, hands = self._class.marks, {}, Score()
        for game in GAMES:
            if (score := marks.score(board, game.name)) is not None:
                is_generic = game.number >= frames.FIRST_GENERIC_GAME
                most = frames.MOST_SCORE if is_generic else BIG
                scores[game.number] = max(-most, min(score, most))
                if game.rules:
                    hands = marks.scores[self._class.register.holders[board or ""]][game.name]
        return SeatScores(scores, hands.won, hands.played - hands.won)

    def clear_scores(self) -> None:
        self._class.marks.clear_scores()

    def keeps_out(self, board: str) -> bool:
        return board in self.removed

    # What the host asks of it.

    @property
    def node(self) -> HostedDealer | None:
        """While it is running."""
        return self._latest if self.slot.board.node else None

    @property
    def game(self) -> GameEntry:
        return game_numbered(self._latest.table.game) if self._latest else self._first_game

    def seats(self) -> list[SeatReport]:
        return self._latest.seats() if self._latest else []

    def kept_seats(self) -> list[str | None]:
        return self._latest.kept_seats() if self._latest else self._first_seats

    def allowed(self) -> dict[str, bool]:
        return self.node.allowed() if self.node else {}

    def command(self, name: str) -> None:
        """One of PLAIN_COMMANDS."""
        getattr(self._check(name), name)()
        self._paused_for_air &= name not in ("pause", "resume")

    def choose(self, name: str) -> None:
        games = {game.name: game for game in self.games}
        if name not in games:
            raise UserError(f"There is no such game: choose from {', '.join(games)}.")
        self._check("choose").choose(games[name])

    def change_settings(self, changes: Json) -> None:
        settings = read_settings(asdict(self.settings) | changes)
        if settings.rules != self.settings.rules:
            self._check("rules").set_rules(*settings.rules)
        self.settings = settings
        if self.node:
            self._set_pace(self.node)

    def pace_for(self, question_seconds: int | None) -> None:
        """A file of questions has a length of its own, and each has its time, or else 0."""
        self._question_seconds = question_seconds
        if self.node:
            self._set_pace(self.node)

    def _set_pace(self, node: HostedDealer) -> None:
        settings = self.settings
        rounds = settings.rounds if self._question_seconds is None else 0
        node.set_pace(self._question_seconds or settings.turn_seconds, rounds, settings.waits)

    def check_between_games(self) -> None:
        self._check("afresh")

    def clear_standings(self) -> None:
        self._check("afresh").clear_standings()

    def remove(self, board: str) -> None:
        """Its seat is emptied once any hand of its own has been settled."""
        self._first_seats = [None if each == board else each for each in self._first_seats]
        if self._latest:
            self._latest.remove(player_of(board))

    def is_leaving(self, board: str) -> bool:
        return bool(self.node and self.node.is_leaving(player_of(board)))

    def set_air_broken(self, broken: bool) -> None:
        """Pauses a game, and later resumes it unless the host has touched the pause meanwhile."""
        self._air_is_broken = broken
        if not broken:
            self._room.after(RESUME_AFTER_MS, self._resume_after_break)
        elif self.allowed().get("pause"):
            self.command("pause")
            self._paused_for_air = True

    def describe(self) -> Json:
        table = self.node and self.node.table
        return {
            "games": [{"name": game.name, "title": game_title(game.name)} for game in self.games],
            "game": self.game.name,
            "phase": PHASES[table.phase] if table else None,
            "allowed": self.allowed(),
            "settings": asdict(self.settings),
            "rounds_to_play": table.rounds_to_play if table else 0,
            "rounds_played": table.rounds_played if table else 0,
            "warning": self._warning(),
        }

    def _warning(self) -> str:
        table = self.node and self.node.table
        if not self.slot.board.powered:
            return "The dealer has no power. Switch it on at the virtual table."
        if table and table.link.flags & frames.YIELDING:
            return f"Another dealer has table {table.number}. Switch it off, or use --table."
        if table and table.link.flags & frames.SOLO:
            return "The dealer is playing alone. Hold its A+B at the virtual table."
        return ""

    def _resume_after_break(self) -> None:
        if self._paused_for_air and not self._air_is_broken:
            self._paused_for_air = False
            if self.allowed().get("resume"):
                self.command("resume")

    def _check(self, command: str) -> HostedDealer:
        if not self.node or not self.allowed().get(command):
            between = self.node and command not in PLAIN_COMMANDS
            raise UserError("End the game first." if between else "The dealer cannot do that now.")
        return self.node

    def _boot(self, *hardware: Any) -> HostedDealer:
        node = HostedDealer(self, *hardware)
        node.offer(tuple(game.name for game in self.games), self.game)
        node.set_rules(*self.settings.rules)
        self._set_pace(node)
        node.restore(self.kept_seats())
        self._latest = node
        return node
