"""The dealer's own program on the laptop: what the host tells it, and what outlasts its boots."""

from dataclasses import asdict

from bittable.simulator.room import Room
from bittable.web.play.board_slot import BoardSlot
from bittable.web.play.saved import Settings, Standing, read_settings
from dealer_node.choosing import choose_game, games_named
from dealer_node.game import Game, GameEntry
from dealer_node.games import game_numbered
from dealer_node.lobby import Lobby
from dealer_node.node import DealerNode
from dealer_node.scene import TO_GAME, TO_LOBBY, TO_PODIUM, Scene
from dealer_node.table import Table
from gateway.errors import UserError
from gateway.view.commentary import game_title
from gateway.words import PHASES, Json
from protocol import frames
from protocol.blocks import open_block
from protocol.seat import NOBODY, Seat
from protocol.seating import own_seat, player_number

RETURN_MS = 9000  # boards notice a restart after 4.5 s, and then join again
RESUME_AFTER_MS = 2000  # after a break in the air, so that no board is still taken for silent
LAST_JOIN_MS = 100  # a JOIN that was already on its way would undo a removal
_BETWEEN_GAMES = (frames.PHASE_LOBBY, frames.PHASE_PODIUM)


def player_of(board: str) -> int:
    """The number by which a dealer knows the board with these 16 hex digits."""
    return player_number(int(board[:8], 16), int(board[8:], 16))


class LaptopDealer:
    """A command that does not fit the moment raises UserError, in words for the host."""

    def __init__(
        self,
        slot: BoardSlot,
        room: Room,
        game: str | None,
        games: tuple[str, ...],
        settings: Settings,
        standings: list[Standing],
    ) -> None:
        self.settings = settings
        self.standings = standings
        """As of the last `step`, so that they outlast a power cut."""
        self._slot, self._room = slot, room
        self._games = games_named(games)
        self._game = self._game_named(game) if game else self._games[0]
        self._leaving: dict[int, float] = {}  # when each was removed, until its seat is emptied
        self._returning = (0, 0.0)  # after a restart: how many players, and until when
        self._air_is_broken = self._paused_for_air = False
        slot.board.on_start = self._set_up

    @property
    def table(self) -> Table | None:
        node = self._slot.board.node
        return node.table if node else None

    @property
    def game(self) -> str:
        return self._game.name

    @property
    def scene(self) -> Scene | None:
        node = self._slot.board.node
        return node.scene if node else None

    @property
    def asks_to_clear(self) -> bool:
        return isinstance(self.scene, Lobby) and self.scene.is_asking()

    def step(self) -> None:
        table = self.table
        if not table or table.link.flags & frames.SOLO:
            return
        self._game = game_numbered(table.game)
        self._empty_seats(table)
        self.standings = [
            Standing(seat.player, seat.balance, seat.won, seat.lost, seat.wins, dict(seat.scores))
            if not self.has_left(seat)
            else Standing()
            for seat in table.link.seats
        ]

    def allowed(self) -> dict[str, bool]:
        """Which of the host's commands fit this moment."""
        table = self.table
        if not table:
            return {}
        phase, flags = table.phase, table.link.flags
        in_game = self._game_scene() is not None and not flags & frames.SOLO
        running = in_game and not flags & frames.PAUSED
        ready = bool(table.heard_seats() and flags & frames.ADMITTING) and not self._is_returning()
        held = phase == frames.PHASE_RESULTS and self._waits_for_host(table)
        return {
            "choose": phase in _BETWEEN_GAMES,
            "start": phase == frames.PHASE_LOBBY and ready,
            "pause": running,
            "resume": in_game and not running,
            "end_round": running and phase == frames.PHASE_PLAYING,
            "next_round": running and held,
            "podium": in_game,
            "lobby": phase == frames.PHASE_PODIUM,
            "bets": phase in _BETWEEN_GAMES and self._has_bets(),
            "afresh": phase in _BETWEEN_GAMES,
        }

    def command(self, name: str) -> None:
        """One of those in `allowed` that take no argument."""
        table, node = self._check(name), self._slot.board.node
        assert node
        game = self._game_scene()
        if name == "start":
            node.scene.leaving = TO_GAME
        elif name == "lobby":
            node.scene.leaving = TO_LOBBY
        elif name in ("pause", "resume"):
            self._paused_for_air = False
            table.link.set_paused(name == "pause")
        elif name == "next_round":
            table.start_next_round()
            table.deadline = table.clock
        elif game and name == "end_round":
            game.end_round_now()
        elif game and name == "podium":
            game.show_podium()

    def choose(self, game: str) -> None:
        entry, table = self._game_named(game), self._check("choose")
        if table.phase == frames.PHASE_PODIUM:
            self.command("lobby")
        choose_game(table, entry)

    def change_settings(self, changes: Json) -> None:
        """The protocol fixes the bets for one boot, so new bets restart the dealer."""
        settings = read_settings(asdict(self.settings) | changes)
        if settings.bets != self.settings.bets:
            players = len(self._check("bets").heard_seats())
            self.step()
            self._returning = players, self._room.ms + RETURN_MS
            self._slot.board.reset()
        self.settings = settings
        if self.table:
            self._apply_settings(self.table)

    def clear_standings(self) -> None:
        self._check("afresh").clear_standings()
        self._rank_again()
        self.step()

    def remove(self, player: int) -> None:
        """It leaves at once, and its seat is emptied once any hand of its own has been settled."""
        if player != NOBODY:
            self._leaving[player] = self._room.ms
        if self.table:
            self._empty_seats(self.table)
        self.standings = [Standing() if s.player == player else s for s in self.standings]

    def is_leaving(self, player: int) -> bool:
        """Until its seat is emptied it must not join again, or it would get its score back."""
        return player in self._leaving

    def correct(self, state: Json) -> None:
        """Adds to a listener's `state` what the frames do not tell."""
        table = self.table
        if not table or state["session"] != table.boot:
            return
        seats = {seat.number: seat for seat in table.link.seats if not self.has_left(seat)}
        state["seats"] = [seen for seen in state["seats"] if seen["seat"] in seats]
        if table.phase == frames.PHASE_RESULTS and self._waits_for_host(table):
            state["seconds_left"] = 0
        for seen in state["seats"] if state["game"] == table.game_name else ():
            seen["place"], score = table.standing_of(seats[seen["seat"]])
            if seen["place"] and table.game >= frames.FIRST_GENERIC_GAME:
                seen["scores"].setdefault(table.game_name, score)

    def has_left(self, seat: Seat) -> bool:
        return not seat.is_present() and (seat.player == NOBODY or seat.player in self._leaving)

    def set_air_broken(self, broken: bool) -> None:
        """Pauses a game, and later resumes it unless the host has touched the pause meanwhile."""
        self._air_is_broken = broken
        if not broken:
            self._room.after(RESUME_AFTER_MS, self._resume_after_break)
        elif self.allowed().get("pause"):
            self.command("pause")
            self._paused_for_air = True

    def describe(self) -> Json:
        table = self.table
        return {
            "games": [{"name": game.name, "title": game_title(game.name)} for game in self._games],
            "has_bets": self._has_bets(),
            "game": self._game.name,
            "phase": PHASES[table.phase] if table else None,
            "allowed": self.allowed(),
            "settings": asdict(self.settings),
            "rounds_played": table.rounds_played if table else 0,
            "warning": self._warning(),
        }

    @staticmethod
    def _waits_for_host(table: Table) -> bool:
        return not table.may_go_on() and not 0 < table.rounds_to_play <= table.rounds_played

    def _rank_again(self) -> None:
        """A podium's places are fixed when it goes up."""
        node = self._slot.board.node
        if node and node.table.phase == frames.PHASE_PODIUM and not node.scene.leaving:
            node.scene.leaving = TO_PODIUM

    def _has_bets(self) -> bool:
        return game_numbered(frames.BLACKJACK) in self._games

    def _game_named(self, name: str) -> GameEntry:
        games = {game.name: game for game in self._games}
        if name not in games:
            raise UserError(f"There is no such game: choose from {', '.join(games)}.")
        return games[name]

    def _empty_seats(self, table: Table) -> None:
        for player, removed_at in list(self._leaving.items()):
            seat = own_seat(table.link.seats, player)
            if seat and (seat.token or seat.is_present()):
                table.remove(seat)
            if self._room.ms < removed_at + LAST_JOIN_MS or seat and _is_in_round(table, seat):
                continue
            del self._leaving[player]
            if seat:
                seat.give_to(NOBODY)
                seat.heard_at = 0  # so that the next newcomer takes it
                table.link.publish(seat)
                self._rank_again()

    def _warning(self) -> str:
        table = self.table
        if not self._slot.board.powered:
            return "The dealer has no power. Switch it on at the virtual table."
        if self._is_returning():
            return "The dealer is restarting with the new bets. Seats and scores are kept."
        if table and table.link.flags & frames.YIELDING:
            return f"Another dealer has table {table.number}. Switch it off, or use --table."
        if table and table.link.flags & frames.SOLO:
            return "The dealer is playing alone. Hold its A+B at the virtual table."
        return ""

    def _is_returning(self) -> bool:
        players, until = self._returning
        return (
            self._room.ms < until and (len(self.table.heard_seats()) if self.table else 0) < players
        )

    def _resume_after_break(self) -> None:
        if self._paused_for_air and not self._air_is_broken:
            self._paused_for_air = False
            if self.allowed().get("resume"):
                self.command("resume")

    def _game_scene(self) -> Game | None:
        return self.scene if isinstance(self.scene, Game) else None

    def _check(self, command: str) -> Table:
        if not self.table or not self.allowed().get(command):
            between = self.table and command in ("choose", "bets", "afresh")
            raise UserError("End the game first." if between else "The dealer cannot do that now.")
        return self.table

    def _set_up(self, node: DealerNode) -> None:
        """At each boot, as a dealer board does from its SD card."""
        table = node.table
        table.game_names = tuple(game.name for game in self._games)
        table.bets = self.settings.bets
        self._apply_settings(table)
        choose_game(table, self._game)
        taken = [at for at, standing in enumerate(self.standings, 1) if standing.player != NOBODY]
        for standing in self.standings[: max(taken, default=0)]:
            seat = table.link.add_seat()
            seat.player, seat.balance = standing.player, standing.balance
            seat.won, seat.lost, seat.wins = standing.won, standing.lost, standing.wins
            seat.scores = dict(standing.scores)
            seat.results = int(standing != Standing(standing.player))  # 0 is a standing not begun
            seat.heard_at = int(seat.player != NOBODY)  # it waits for its board as any seat does
            table.link.resumed = True
            table.resumed |= bool(seat.results)

    def _apply_settings(self, table: Table) -> None:
        table.turn_ms = 1000 * self.settings.turn_seconds
        table.rounds_to_play = self.settings.rounds
        table.waits_between_rounds = self.settings.waits


def _is_in_round(table: Table, seat: Seat) -> bool:
    """Listeners need until the next round to hear a result."""
    if seat.play != frames.NO_BLOCK:
        return True
    shown = table.phase not in (*_BETWEEN_GAMES, frames.PHASE_WAITING)
    return shown and seat.result != frames.NO_BLOCK and open_block(seat.result)[2] == table.round
