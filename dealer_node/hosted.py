"""The dealer as a computer runs it: with commands beside its buttons. Boards never load this."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from operator import attrgetter, is_
from struct import pack, unpack_from
from typing import TYPE_CHECKING, Any, cast

from dealer_node.choosing import choose_game, games_named
from dealer_node.game import Game, GameEntry
from dealer_node.lobby import Lobby
from dealer_node.node import DealerNode
from dealer_node.picking import PickingGame
from dealer_node.reports import Host, RoundReport, SeatReport, SeatScores
from dealer_node.scene import TO_GAME, TO_LOBBY, TO_PODIUM, TO_SOLO
from protocol import frames
from protocol.blocks import generic_play_block, house_ending, open_block
from protocol.decode import decode
from protocol.messages import SeatMessage
from protocol.seat import HAND_WON, NOBODY, Seat
from protocol.seating import AWAY_MS, own_seat, player_number

if TYPE_CHECKING:
    from boardkit.hardware import Board
    from protocol.tuning import Radio

LONGEST_STORING_MS = 1500  # after which a result is told anyway, before players take us for gone
RESULT_REPEATS_MS = 2500  # a result stays on the air this long, even if its score is corrected
_RESULT = attrgetter("result")
BRIDGE_GAP_MS = 20  # a V1 bridge passes a crowd's moves on closer together than this
_UNSETTLED = (frames.NO_BLOCK, 0)
_BETWEEN_GAMES = (frames.PHASE_LOBBY, frames.PHASE_PODIUM)
_IN_PLAY = (frames.PHASE_PLAYING, frames.PHASE_DEALER)


def player_of(board: str) -> int:
    """The number by which a dealer knows the board with these 16 hex digits."""
    return player_number(*unpack_from(">II", bytes.fromhex(board)))


class _Port:
    """The dealer's radio, less the frames that it does not admit. It completes those it sends."""

    def __init__(
        self, radio: Radio, admits: Callable[[bytes], bool], complete: Callable[[bytes], bytes]
    ) -> None:
        self.config = radio.config
        self._radio, self._admits, self._complete = radio, admits, complete

    def send_bytes(self, frame: bytes) -> None:
        self._radio.send_bytes(self._complete(frame))

    def receive_bytes(self) -> bytes | None:
        return next(filter(self._admits, iter(self._radio.receive_bytes, None)), None)


class HostedDealer(DealerNode):
    """One boot. A command may be given only while `allowed` says so.

    No frame tells of a result until the host has stored it.
    """

    def __init__(
        self,
        host: Host,
        board: Board,
        radio: Radio,
        table: int,
        unique_id: bytes,
        randrange: Callable[[int], int],
    ) -> None:
        port = cast("Radio", _Port(radio, self._admits, self._with_scores))
        super().__init__(board, port, table, unique_id, randrange, frames.SEATS)
        self.table.link.crowd.gap_ms = BRIDGE_GAP_MS
        self._host = host
        self._session = unique_id[:2] + self.table.boot.to_bytes(3)
        self._boards: dict[int, str] = {}  # by player
        self._leaving: set[int] = set()  # players, until their seats are emptied
        self._before_solo: list[str | None] = []
        self._reported: dict[int, tuple[bytes, int]] = {}  # by seat: its last result, and when
        self._results: list[bytes] = []
        self._ended = self.table.ended
        self._held: deque[bytes] = deque()  # the frames of reports
        self._held_until = self._corrected_in = 0

    # Setting up, before the first step.

    def offer(self, names: tuple[str, ...], first: GameEntry) -> None:
        self.table.game_names = names
        choose_game(self.table, first)

    def restore(self, boards: Sequence[str | None]) -> None:
        """From seat 1, as a dealer board does from its SD card."""
        table = self.table
        taken = [number for number, board in enumerate(boards, 1) if board]
        for board in boards[: min(max(taken, default=0), frames.SEATS)]:
            seat, table.link.resumed = table.link.add_seat(), True
            if board:
                seat.player = player_of(board)
                seat.heard_at = 1  # it waits for its board as any seat does
                self._boards[seat.player] = board
                _set_scores(seat, self._host.scores_at(board))
                table.resumed |= bool(seat.results)

    # Commands.

    def allowed(self) -> dict[str, bool]:
        table, flags = self.table, self.table.link.flags
        in_game = isinstance(self.scene, Game) and not flags & frames.SOLO
        running = in_game and not flags & frames.PAUSED
        ready = bool(table.heard_seats() and flags & frames.ADMITTING)
        return {
            "start": table.phase == frames.PHASE_LOBBY and ready,
            "pause": running,
            "resume": in_game and not running,
            "end_round": running and table.phase == frames.PHASE_PLAYING,
            "next_round": running and self._waits_for_host(),
            "podium": in_game,
            "lobby": table.phase == frames.PHASE_PODIUM,
            **dict.fromkeys(("choose", "rules", "afresh"), table.phase in _BETWEEN_GAMES),
        }

    def start(self) -> None:
        self.scene.leaving = TO_GAME

    def pause(self) -> None:
        self.table.link.set_paused(True)

    def resume(self) -> None:
        self.table.link.set_paused(False)

    def end_round(self) -> None:
        cast(Game, self.scene).end_round_now()

    def next_round(self) -> None:
        self.table.start_next_round()
        self.table.deadline = self.table.clock

    def podium(self) -> None:
        cast(Game, self.scene).show_podium()

    def lobby(self) -> None:
        self.scene.leaving = TO_LOBBY

    def choose(self, game: GameEntry) -> None:
        if self.table.phase == frames.PHASE_PODIUM:
            self.lobby()
        choose_game(self.table, game)

    def set_rules(self, rules: bytes, house: int, digits: int) -> None:
        """`rules` has the bets and the stick total. They may also be set before the first step."""
        table = self.table
        table.rules, table.house, table.digits = rules, house, digits
        if table.link.rules and any(game.rules for game in games_named(table.game_names)):
            table.link.change_rules(rules + house_ending(house))

    def set_pace(self, turn_seconds: int, rounds: int, waits: bool) -> None:
        """At any time. With 0 `rounds`, no podium comes by itself."""
        table = self.table
        table.turn_ms, table.rounds_to_play = 1000 * turn_seconds, rounds
        table.waits_between_rounds = waits

    def clear_standings(self) -> None:
        self.table.clear_standings()
        self._rank_again()

    def follow_scores(self) -> None:
        """At any time: gives each seat the scores that the host has for whoever holds its board."""
        self._report()
        table = self.table
        for seat in () if table.link.flags & frames.SOLO else table.link.seats:
            due = self._host.scores_at(self._boards.get(seat.player))
            if due.scores == seat.scores or self._has_left(seat):
                continue
            if seat.result != frames.NO_BLOCK:
                is_early = (
                    open_block(seat.result)[2] != table.ended[0] and seat.play == frames.NO_BLOCK
                )
                is_fresh = table.now < self._reported[seat.number][1] + RESULT_REPEATS_MS
                if is_fresh or is_early and table.phase in _IN_PLAY:
                    continue
                self.announce_correction()
            self._hold_published()  # an audit must hear each standing that a score moves from
            _set_scores(seat, due)
            table.link.publish(seat)
            self._hold_published()
            self._rank_again()

    def announce_correction(self) -> None:
        """Until a round has been played from start to end, so that every listener hears of it."""
        self._corrected_in = self.table.round
        self.table.link.set_flag(frames.CORRECTED, True)

    def admit_latecomers(self) -> None:
        """At any time: those who have come since a round of picks opened are asked too."""
        if isinstance(self.scene, PickingGame) and self.table.phase == frames.PHASE_PLAYING:
            for seat in self.table.heard_seats():
                self.scene.admit_latecomer(seat)

    def remove(self, player: int) -> None:
        """At any time. Nobody waits for it, and a hand that it holds ends as on a time-out."""
        if seat := own_seat(self.table.link.seats, player):
            self._leaving.add(player)
            self.table.link.remove(seat)
            self._empty_seats()

    # Reports.

    def asks_to_clear(self) -> bool:
        return isinstance(self.scene, Lobby) and self.scene.is_asking()

    def is_leaving(self, player: int) -> bool:
        return player in self._leaving

    def seats(self) -> list[SeatReport]:
        deciding = self.table.deciding()
        return [
            SeatReport(
                seat.number,
                self._boards.get(seat.player),
                bool(seat.is_present()),
                bool(seat.is_present()) and seat in deciding,
                seat.sign() == frames.SIGN_SITTING_OUT,
            )
            for seat in self.table.link.seats
            if not self._has_left(seat)
        ]

    def kept_seats(self) -> list[str | None]:
        """For `restore` at the next boot."""
        if self.table.link.flags & frames.SOLO:  # seat 1 is on loan
            return self._before_solo
        seats = self.table.link.seats
        return [None if self._has_left(seat) else self._boards.get(seat.player) for seat in seats]

    # The loop.

    def step(self, now: int) -> object:
        table, was_asking = self.table, self.asks_to_clear()
        self._empty_seats()
        if self._waits_for_host() and not table.is_due():
            table.enter(frames.PHASE_RESULTS, 0)  # nothing is being counted down to
        is_busy = super().step(now)
        if was_asking and isinstance(self.scene, Lobby) and self.scene.has_just_cleared():
            self._host.clear_scores()
        self._report()
        return is_busy

    def _send(self, now: int) -> bool:
        self._report()
        if not self._held:
            return super()._send(now)
        if now < self._held_until and not self._host.has_stored_reports():
            return False
        self._radio.send_bytes(self._held.popleft())
        return True

    def _change_scene(self) -> None:
        if self.scene.leaving == TO_SOLO:
            self._before_solo = self.kept_seats()
        super()._change_scene()

    def _admits(self, frame: bytes) -> bool:
        if len(frame) < frames.JOIN_SIZE or frame[frames.KIND_AT] != frames.JOIN:
            return True
        self._report()  # it may be given a seat that holds one
        board = frame[frames.WANT_AT : frames.JOIN_SIZE].hex()
        player = player_of(board)
        if len(self._boards) > 2 * frames.SEATS:
            seated = {seat.player for seat in self.table.link.seats}
            self._boards = {each: self._boards[each] for each in seated & self._boards.keys()}
        self._boards[player] = board
        # One that is leaving would get its score back.
        return not self._host.keeps_out(board) and player not in self._leaving

    def _with_scores(self, frame: bytes) -> bytes:
        """A resumed standing has no result to tell listeners its scores in generic games."""
        if frame[frames.KIND_AT] != frames.SEAT_FRAME or frame[frames.SEAT_SIZE]:
            return frame
        message = cast(SeatMessage, decode(frame))
        seat = self.table.link.seats[message.seat - 1] if message.results else None
        if not seat or seat.result != frames.NO_BLOCK:
            return frame
        generic = [each for each in seat.scores.items() if each[0] >= frames.FIRST_GENERIC_GAME]
        block = b"".join(pack(frames.SCORE_FORMAT, *each) for each in generic)
        fits = block and len(frame) + len(block) < frames.MAX_UNTAGGED
        return frame + bytes((len(block),)) + block if fits else frame

    def _hold_published(self) -> list[bytes]:
        """Makes their frames now, so that no later change is folded into them."""
        link, told = self.table.link, []
        link.crowd.waiting.clear()  # they are published too, and get SEAT frames with the rest
        while any(map(link.is_sending, link.seats)) and (frame := link.next_frame(self.table.now)):
            told.append(frame)
        if not self._held:
            self._held_until = self.table.now + LONGEST_STORING_MS
        self._held += told
        return told

    def _report(self) -> None:
        table, link, settled = self.table, self.table.link, []
        # This runs twice in every step, so the seats are first compared all at once.
        before, self._results = self._results, list(map(_RESULT, link.seats))
        is_same = len(before) == len(self._results) and all(map(is_, before, self._results))
        for seat in () if is_same else link.seats:
            if seat.result is not self._reported.get(seat.number, _UNSETTLED)[0]:
                self._reported[seat.number] = seat.result, table.now
                if seat.result != frames.NO_BLOCK:
                    message = self._message(frames.SEAT_FRAME, seat.frame_body(False))
                    settled.append((message, self._boards.get(seat.player)))
        has_ended, self._ended = table.ended != self._ended, table.ended
        if has_ended and table.round != self._corrected_in:
            link.set_flag(frames.CORRECTED, False)
        if link.flags & frames.SOLO or not (settled or has_ended):
            return
        told = self._hold_published()
        head = pack(frames.LINK_FORMAT, link.flags, table.now // 1000, len(link.seats))
        state = self._message(frames.TABLE_FRAME, head + table.describe())
        has_rules = link.rules != frames.NO_BLOCK
        rules = self._message(frames.RULES_FRAME, link.rules) if has_rules else None
        self._host.take_report(RoundReport(state, rules, settled, has_ended, told))

    def _message(self, kind: int, body: bytes) -> Any:
        header = pack(frames.HEADER_FORMAT, frames.MAGIC, frames.VERSION, kind, self._session, 0)
        return decode(header + body)

    def _waits_for_host(self) -> bool:
        table = self.table
        is_last = 0 < table.rounds_to_play <= table.rounds_played
        return table.phase == frames.PHASE_RESULTS and not (table.may_go_on() or is_last)

    def _has_left(self, seat: Seat) -> bool:
        return not seat.is_present() and (seat.player == NOBODY or seat.player in self._leaving)

    def _empty_seats(self) -> None:
        for player in list(self._leaving):
            seat = own_seat(self.table.link.seats, player)
            if seat and self._is_in_round(seat):
                continue
            self._leaving.remove(player)
            if seat:
                seat.give_to(NOBODY)
                # So that the next newcomer takes it. At a full table, the JOIN of one that has
                # been turned away would have an unheard seat kept, as if after a restart.
                seat.heard_at = -AWAY_MS - 1 if len(self.table.link.seats) == frames.SEATS else 0
                self.table.link.publish(seat)
                self._rank_again()

    def _is_in_round(self, seat: Seat) -> bool:
        """Listeners need until the next round to hear a result."""
        table = self.table
        is_shown = table.phase not in (*_BETWEEN_GAMES, frames.PHASE_WAITING)
        return (
            seat.play != frames.NO_BLOCK or is_shown and open_block(seat.result)[2] == table.round
        )

    def _rank_again(self) -> None:
        """A podium's places are fixed when it goes up."""
        if self.table.phase == frames.PHASE_PODIUM and not self.scene.leaving:
            self.scene.leaving = TO_PODIUM


def _set_scores(seat: Seat, due: SeatScores) -> None:
    """On the air it is a standing resumed from before, which has no result."""
    seat.clear_standing()
    seat.scores, seat.hands = due.scores, due.won * HAND_WON + due.lost
    seat.results = int(bool(due.scores))
    game, state, number, _ = open_block(seat.play)
    if game >= frames.FIRST_GENERIC_GAME:
        seat.play = generic_play_block(game, state, number, due.scores.get(game, 0))
