"""Tells a player what is going on and what to press.

The dealer may be a real board, so all of it comes from the player's own board, the SEAT frames
that it has heard, and the last TABLE frame. `table` is None if none has been heard lately.
"""

from functools import lru_cache

from bittable.games import GAME_OF_BLOCK, GAME_OF_WANT, hosted_game
from bittable.games.game import Hint
from bittable.simulator.room import PlayerBoard
from gateway.games import name_in
from gateway.view.commentary import game_title
from protocol import frames
from protocol.decode import FrameError, decode
from protocol.messages import Result, SeatMessage, TableMessage

_DEALER_B = ("button_b",)
_ORDINALS = {1: "st", 2: "nd", 3: "rd"}


@lru_cache(maxsize=4 * frames.SEATS)
def _seat_message(frame: bytes) -> SeatMessage | None:
    try:
        message = decode(frame)
    except FrameError:
        return None
    return message if isinstance(message, SeatMessage) else None


def seat_state(board: PlayerBoard) -> SeatMessage | None:
    """The last that this board heard of its seat."""
    return _seat_message(board.node.link.state) if board.node else None


def result_on_show(seat: SeatMessage, table: TableMessage) -> Result | None:
    return seat.result if seat.result and seat.result.round == table.round else None


def is_stepping_to_a_pick(board: PlayerBoard) -> bool:
    seat = seat_state(board)
    return bool(seat and seat.want == frames.WANT_PICK and board.node and board.node.entry.offer)


def _teachers_step(table: TableMessage) -> Hint | None:
    """In a game whose rounds the teacher opens and marks."""
    if table.tally and table.phase == frames.PHASE_DEALER:
        text = "The dealer's [A] steps to the right answer, or none, and its [B] marks it."
    elif not table.seconds_left and (
        table.phase == frames.PHASE_WAITING or table.tally and table.phase == frames.PHASE_RESULTS
    ):
        text = "The dealer's [A] sets how many answers there are, and its [B] opens the question."
    else:
        return None
    return Hint("", text, (), _DEALER_B)


def for_dealer(powered: bool, table: TableMessage | None, asks_to_clear: bool) -> Hint:
    """For someone who has the dealer's buttons."""
    if not powered:
        return Hint("The dealer has no power.", "Switch it on, and the players find it again.")
    if asks_to_clear:
        return Hint("Clear every score?", "The dealer's [A] clears them, and [B] keeps them.")
    if not table or table.phase == frames.PHASE_STARTING:
        return Hint("Listening for the dealer…")
    if table.flags & frames.PAUSED:
        return Hint("Paused.", "Press the dealer's button [B] to go on.", (), _DEALER_B)
    if table.phase == frames.PHASE_LOBBY:
        title = game_title(name_in(table))
        text = f"Press the dealer's button [B] to start {title}, or its [A] for another game."
        return Hint("", text, (), _DEALER_B)
    if table.phase == frames.PHASE_PODIUM:
        return Hint("The game is over.", "The dealer's [B] goes to the lobby.", (), _DEALER_B)
    if table.flags & frames.SOLO and (solo := hosted_game(name_in(table)).solo_hint):
        return solo
    usual = "The dealer's [A] ends the round, [B] pauses, and holding [A+B] ends the game."
    return _teachers_step(table) or Hint("", usual)


def for_player(board: PlayerBoard, table: TableMessage | None, dealer: Hint | None) -> Hint:
    """`dealer` is the dealer's own hint, if this person can press its buttons too."""
    if not board.powered:
        return Hint("Your board has no power.", "Switch it on, and it gets its seat back.")
    seat = seat_state(board)
    if trouble := _link_trouble(board, seat, table):
        return trouble
    assert seat and board.node
    if seat.sign == frames.SIGN_PAUSED:
        return dealer if dealer and dealer.dealer_keys else Hint("The game is paused.")
    if board.node.link.move:
        return Hint("Sending your move, again and again until the dealer shows it…")
    if game := GAME_OF_WANT.get(seat.want):
        return game.prompt(seat, board.node.entry.digits, _outcome(seat, table) if table else "")
    if seat.want:
        return Hint("The dealer is playing a game that this version of bittable does not know.")
    if not table:
        return Hint(f"You have seat {seat.seat}.")
    if table.phase == frames.PHASE_LOBBY:
        title = game_title(name_in(table))
        return dealer or Hint(f"You have seat {seat.seat}. {title} has not started yet.")
    if table.phase == frames.PHASE_PODIUM:
        return (dealer or Hint(""))._replace(situation=_final_place(seat, table))
    step = dealer and _teachers_step(table) or Hint("")
    if seat.play:
        return step._replace(situation=GAME_OF_BLOCK[type(seat.play)].waiting(seat.play, table))
    if _teachers_step(table):
        outcome = _outcome(seat, table) if table.tally else ""
        return step._replace(situation=outcome or "Get ready for the next question.")
    outcome = _outcome(seat, table) or "You are in from the next round."
    if table.phase == frames.PHASE_RESULTS and not table.seconds_left:
        where = "Press Next round on the console." if dealer else ""
        return Hint(f"{outcome} The next round waits for the host.", where)
    if table.phase == frames.PHASE_RESULTS and dealer:
        return Hint(outcome, "To change game, hold the dealer's [A+B].")
    return Hint(outcome)


def why_refused(board: PlayerBoard, key: str) -> str:
    """Of a keypad key that is about to be pressed. Empty if the board will not refuse it."""
    seat = seat_state(board)
    if not seat or not board.node or board.node.link.move or key not in "0123456789ABCD":
        return ""
    game = GAME_OF_WANT.get(seat.want)
    return game.refusal(seat, board.node.entry.digits, key) if game else ""


def _link_trouble(
    board: PlayerBoard, seat: SeatMessage | None, table: TableMessage | None
) -> Hint | None:
    node = board.node
    if node and node.solo:
        return Hint(
            "Your board heard no dealer, so it is playing alone.", "Leave it, and it joins."
        )
    if not node or not seat:
        return Hint("Your board is looking for the dealer…")
    if table and table.header.boot != seat.header.boot:
        return Hint("The dealer has restarted. Your board is finding its seat again…")
    if not node.link.is_seated(board.running_ms):
        if node.link.move:
            return Hint("Your board cannot hear the dealer, so your move waits until it can.")
        return Hint("Your board cannot hear the dealer, which is off or out of range.")
    if seat.seat:
        return None
    if seat.sign == frames.SIGN_FULL:
        return Hint("The table is full. You get the next free seat.")
    if table and table.flags & frames.SOLO:
        return Hint("The dealer is playing alone, and seats nobody until that game ends.")
    return Hint("The dealer is finding you a seat…")


def _outcome(seat: SeatMessage, table: TableMessage) -> str:
    result = result_on_show(seat, table)
    return GAME_OF_BLOCK[type(result)].outcome(result, seat, table) if result else ""


def _final_place(seat: SeatMessage, table: TableMessage) -> str:
    """On the podium, a SEAT frame's value is the place."""
    if seat.play or seat.sign not in (frames.SIGN_WAIT, frames.SIGN_WON):
        return "The game is over."
    if not seat.value:
        return f"The game is over. {hosted_game(name_in(table)).no_place}"
    ending = "th" if seat.value // 10 == 1 else _ORDINALS.get(seat.value % 10, "th")
    return f"The game is over. You came {seat.value}{ending}."
