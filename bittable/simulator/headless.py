"""Runs a table of bots, pressing the dealer's buttons as a teacher would."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bittable.simulator.board import Program, VirtualBoard
from bittable.simulator.room import DealerBoard, Room
from boardkit.settings import DIGITS, HOUSE
from dealer_node import games
from dealer_node.buttons import BOTH_HOLD_MS
from dealer_node.game import Game
from dealer_node.node import DealerNode
from dealer_node.table import Table
from gateway.errors import UserError
from protocol.frames import PHASE_DEALER, PHASE_LOBBY, PHASE_PLAYING, PHASE_RESULTS, SEATS

GAMES = {game.name: game.number for game in games.GAMES}

_HOLD_MARGIN_MS = 200
_SEATING_MS = 60_000
_LONGEST_ROUND_MS = 3_600_000
_LAST_REPEATS_MS = 5000
_TEACHER_THINKS_MS = 3000


def dealer_with(house: int = HOUSE, digits: int = DIGITS) -> Program[DealerNode]:
    """As if built with these house rules, and with all the seats of a laptop."""
    return partial(DealerNode, capacity=SEATS, house=house, digits=digits)


def table_of(dealer: DealerBoard) -> Table:
    assert dealer.node, "the dealer is not running"
    return dealer.node.table


def press(room: Room, dealer: DealerBoard, button: str) -> None:
    dealer.tap(button)
    room.run(200)


def start_holding_both(board: VirtualBoard[Any], ms: float = BOTH_HOLD_MS) -> float:
    """Hold A+B for safely longer than `ms`. Returns how long it is until they are let go."""
    for button in ("button_a", "button_b"):
        board.tap(button, ms + _HOLD_MARGIN_MS)
    return ms + _HOLD_MARGIN_MS


def hold_both(room: Room, board: VirtualBoard[Any], ms: float = BOTH_HOLD_MS) -> None:
    """The same, and run until the board has seen them let go."""
    room.run(start_holding_both(board, ms) + 100)


def choose_game(room: Room, dealer: DealerBoard, game: str) -> None:
    """In the lobby."""
    order = list(GAMES)
    for _ in range((order.index(game) - order.index(table_of(dealer).game_name)) % len(order)):
        press(room, dealer, "button_a")


def start_game(room: Room, dealer: DealerBoard, game: str, players: int) -> None:
    """Wait in the lobby for that many players, choose the game and start it."""

    def all_seated() -> bool:
        if not dealer.node or dealer.node.table.phase != PHASE_LOBBY:
            return False
        return len(dealer.node.table.present_seats()) >= players

    _wait(room, all_seated, _SEATING_MS, "the players could not all join")
    choose_game(room, dealer, game)
    press(room, dealer, "button_b")


def finish_round(room: Room, dealer: DealerBoard) -> None:
    """Run to the results of the round in play, or of the next if none is."""
    table, scene = table_of(dealer), dealer.node and dealer.node.scene
    if isinstance(scene, Game) and scene.waits_for_teacher:
        _ask_and_mark(room, dealer)
        return
    _wait(room, lambda: table.phase != PHASE_RESULTS, _LONGEST_ROUND_MS, "no round began")
    _wait(room, lambda: table.phase == PHASE_RESULTS, _LONGEST_ROUND_MS, "a round never ended")


def _ask_and_mark(room: Room, dealer: DealerBoard) -> None:
    """As a teacher who steps to any number of answers, and then to any right one, or none."""
    table = table_of(dealer)
    random = room.random(f"teacher/{table.round}")

    def choose() -> None:
        room.run(_TEACHER_THINKS_MS)
        for _ in range(random.randrange(5)):
            press(room, dealer, "button_a")
        press(room, dealer, "button_b")

    def has_closed() -> bool:
        if table.phase not in (PHASE_PLAYING, PHASE_DEALER):
            choose()
        return table.phase == PHASE_DEALER

    _wait(room, has_closed, _LONGEST_ROUND_MS, "a question never closed")
    choose()


def play_rounds(room: Room, dealer: DealerBoard, game: str, players: int, rounds: int) -> None:
    """From the lobby to the podium."""
    start_game(room, dealer, game, players)
    for _ in range(rounds):
        finish_round(room, dealer)
    hold_both(room, dealer)
    room.run(_LAST_REPEATS_MS)


def _wait(room: Room, done: Callable[[], bool], timeout_ms: int, otherwise: str) -> None:
    deadline = room.ms + timeout_ms
    while not done():
        if room.ms > deadline:
            raise UserError(f"{otherwise}, with {room.ether.loss:.0%} of frames lost")
        room.run(100)
