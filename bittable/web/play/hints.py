"""Tells a client what to press next, from what the boards themselves know."""

from typing import NamedTuple

from bittable.simulator.room import DealerBoard, PlayerBoard
from dealer_node.table import Table
from games.bulls import CODE_LENGTH
from gateway.view.commentary import GAME_TITLES, counted
from gateway.words import GAMES
from protocol import frames
from protocol.decode import decode
from protocol.messages import BullsResult, GuessesInPlay, HandResult, SeatMessage


class Hint(NamedTuple):
    text: str
    """[A] stands for a key."""
    own_keys: tuple[str, ...] = ()
    dealer_keys: tuple[str, ...] = ()


def seat_state(board: PlayerBoard) -> SeatMessage | None:
    """The last that this board heard of its seat."""
    message = decode(board.node.link.state) if board.node and board.node.link.state else None
    return message if isinstance(message, SeatMessage) else None


def for_dealer(dealer: DealerBoard) -> Hint:
    """For someone who has the dealer's buttons."""
    if not dealer.powered:
        return Hint("The dealer has no power. Switch it on, and the players find it again.")
    table = dealer.node and dealer.node.table
    if not table or table.phase == frames.PHASE_STARTING:
        return Hint("The dealer is starting…")
    if table.link.flags & frames.PAUSED:
        return Hint("Paused. Press the dealer's button [B] to go on.", (), ("button_b",))
    if table.phase == frames.PHASE_LOBBY:
        title = GAME_TITLES[GAMES[table.game]]
        text = f"Press the dealer's button [B] to start {title}, or its [A] for the other game."
        return Hint(text, (), ("button_b",))
    if table.phase == frames.PHASE_PODIUM:
        return Hint("Those are the winners. The lobby is next.")
    if table.link.flags & frames.SOLO:
        return Hint("One-board Blackjack: the dealer's [A] twists, [B] sticks, [A+B] leaves.")
    return Hint("The dealer's [A] ends the round, [B] pauses, and holding [A+B] ends the game.")


def for_player(board: PlayerBoard, dealer: DealerBoard, has_dealer: bool) -> Hint:
    """`has_dealer` is whether this client can press the dealer's buttons too."""
    if not board.powered:
        return Hint("Your board has no power. Switch it on, and it gets its seat and hand back.")
    table = dealer.node and dealer.node.table
    if not table or not _is_under_way(table):
        return for_dealer(dealer) if has_dealer else Hint("Waiting for the dealer.")
    seat = seat_state(board)
    if not seat or not board.node:
        return Hint("Your board is looking for the dealer…")
    if board.node.link.move:
        return Hint("Sending your move, again and again until the dealer shows it…")
    if seat.want == frames.WANT_GUESS and (digits := board.node.entry.digits.decode()):
        typed = " ".join(digits.ljust(CODE_LENGTH, "_"))
        ready = len(digits) == CODE_LENGTH
        return Hint(f"Your guess: {typed}. [D] enters it, and [C] deletes.", ("D",) * ready)
    hint = _for_seat(seat, table.round)
    if has_dealer and table.phase == frames.PHASE_RESULTS:
        return hint._replace(text=f"{hint.text} To change game, hold the dealer's [A+B].")
    return hint


def _is_under_way(table: Table) -> bool:
    in_game = frames.PHASE_WAITING <= table.phase <= frames.PHASE_RESULTS
    return in_game and not table.link.flags & (frames.PAUSED | frames.SOLO)


def _for_seat(seat: SeatMessage, in_round: int) -> Hint:
    either = ("A", "B", "button_a", "button_b")
    if seat.sign == frames.SIGN_SITTING_OUT:
        return Hint("You are sitting out. Press [A] to play the next hand.", ("A", "button_a"))
    if seat.want == frames.WANT_CHOICE:
        return Hint(f"You have {seat.value}. Press [A] for a card, or [B] to stick.", either)
    if seat.want == frames.WANT_GUESS:
        if isinstance(seat.play, GuessesInPlay) and seat.play.guesses:
            last = seat.play.guesses[-1]
            answer = f"{counted(last.bulls, 'bull')} and {counted(last.cows, 'cow')}"
            return Hint(f"{last.guess} has {answer}. Guess again, then press [D].")
        return Hint("Find your secret: press four different digits from [1] to [9], then [D].")
    result = seat.result if seat.result and seat.result.round == in_round else None
    if isinstance(result, HandResult):
        bust = f"Bust on {result.player_total}. " if result.state == frames.STATE_BUST else ""
        outcome = "win" if result.player_won else "lose"
        return Hint(f"{bust}You {outcome} {result.bet}, and have {seat.balance} points.")
    if isinstance(result, BullsResult):
        if result.state == frames.STATE_SOLVED:
            return Hint(f"You found {result.secret} in {counted(result.turns, 'turn')}!")
        return Hint(f"Your secret was {result.secret}.")
    if seat.play:
        return Hint("Now the others finish, and then the dealer draws.")
    return Hint("You are in from the next round.")
