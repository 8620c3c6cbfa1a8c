"""Bugs put in on purpose, to show that the fault run can fail.

Each stands in for one method of the real code, and is handed that method first.
"""

import struct
from dataclasses import dataclass
from functools import partialmethod
from unittest.mock import patch

from dealer_node.games.blackjack.scene import BlackjackGame
from dealer_node.games.bulls.scene import BullsGame
from dealer_node.picking import PickingGame
from games.shoe import Shoe
from gateway.view.follower import Follower
from player_node.node import PlayerNode
from protocol import frames
from protocol.dealer_link import DealerLink
from protocol.lock import LockedRadio
from protocol.player_link import HEARD_PROMPT, PlayerLink
from tests.faults.promises import Promise

SABOTAGE = {}


@dataclass
class Sabotage:
    owner: type
    method: str
    bug: object
    breaks: tuple
    needs: set  # the faults without which it seldom shows

    def applied(self):
        real = getattr(self.owner, self.method)
        return patch.object(self.owner, self.method, partialmethod(self.bug, real))


def sabotage(name, owner, method, *breaks, needs=()):
    def register(bug):
        SABOTAGE[name] = Sabotage(owner, method, bug, breaks, set(needs))

    return register


def _renumbered(link, frame, when):
    """The move as if it named its seat's open prompt, if `when(seat, prompt)`."""
    if len(frame) < frames.MOVE_SIZE or not frames.TWIST <= frame[frames.KIND_AT] <= frames.PICK:
        return frame
    token, prompt, number = struct.unpack_from(frames.MOVE_FORMAT, frame, frames.HEADER_SIZE)
    if not 0 < number <= len(link.seats) or not when(link.seats[number - 1], prompt):
        return frame
    move = struct.pack(frames.MOVE_FORMAT, token, link.seats[number - 1].prompt, number)
    return frame[: frames.HEADER_SIZE] + move + frame[frames.MOVE_SIZE :]


@sabotage("de-duplication", DealerLink, "receive", Promise.ONCE)
def a_repeat_acts_again(link, real, frame, now):
    return real(
        link,
        _renumbered(link, frame, lambda s, prompt: prompt & 255 == link._answered[s.number]),
        now,
    )


@sabotage("prompt-binding", DealerLink, "receive", Promise.ONCE, needs=["replay"])
def any_move_but_a_repeat_fits_the_open_prompt(link, real, frame, now):
    return real(
        link,
        _renumbered(link, frame, lambda s, prompt: prompt & 255 != link._answered[s.number]),
        now,
    )


@sabotage("carried-move", PlayerLink, "receive", Promise.ONCE, Promise.KEPT)
def a_late_move_is_kept_for_the_next_prompt(link, real, frame, now):
    move, heard = link.move, real(link, frame, now)
    if heard > HEARD_PROMPT:
        link.move = move
    return heard


@sabotage("dealer-restart", DealerLink, "receive", Promise.SEATS, needs=["reset_dealer", "replay"])
def frames_for_an_earlier_boot_still_count(link, real, frame, now):
    if frame[frames.SESSION_AT : frames.BOOT_AT] == link._session[:2]:
        frame = frame[: frames.SESSION_AT] + link._session + frame[frames.SERIAL_AT :]
    return real(link, frame, now)


@sabotage(
    "player-restart",
    PlayerLink,
    "__init__",
    Promise.NEWEST,
    Promise.SEATS,
    needs=["replay", "reset_player"],
)
def a_player_has_one_token_for_life(link, real, unique_id, randrange):
    token = int.from_bytes(unique_id[:3])
    real(link, unique_id, lambda limit: token if limit > 1 << 24 else randrange(limit))


@sabotage("false-confirmation", DealerLink, "publish", Promise.ONCE, Promise.KEPT)
def every_prompt_is_called_answered(link, real, seat):
    link._answered[seat.number] = seat.prompt - 1 & 255
    real(link, seat)


@sabotage("shoe", Shoe, "deal", Promise.CARDS)
def a_card_sometimes_stays_in_the_shoe(shoe, real):
    card = real(shoe)
    shoe._dealt -= card % 13 == 0
    return card


@sabotage("balance", BlackjackGame, "_settle", Promise.BALANCE)
def a_bust_hand_is_not_charged(game, real, seat, state):
    scores = seat.scores
    real(game, seat, state)
    if state == frames.STATE_BUST:
        seat.scores = scores


@sabotage("secret", BullsGame, "_ask_for_guess", Promise.SECRET)
def the_first_prompt_carries_the_secret(game, real, seat, sign, value):
    real(
        game,
        seat,
        sign,
        int(game.race.secret(seat.number)) if sign != frames.SIGN_ANSWER else value,
    )


@sabotage("pick", PickingGame, "move", Promise.ONCE)
def a_pick_is_in_the_tally_twice(game, real, seat, frame):
    game.picks[0] = frame[frames.MOVE_SIZE]
    real(game, seat, frame)


@sabotage("spectator", Follower, "_advance", Promise.TRUTH)
def the_gateway_believes_stale_frames(follower, real, *frame):
    return real(follower, *frame) or True


@sabotage(
    "recovery", PlayerLink, "is_seated", Promise.RECOVERY, Promise.SEATED, needs=["reset_dealer"]
)
def a_player_never_notices_that_its_dealer_has_gone(link, real, now):
    return bool(link.state)


@sabotage("lock", LockedRadio, "receive_bytes", Promise.ONCE, Promise.SEATS, needs=["forge"])
def any_tag_will_do(radio, real):
    frame = real(radio)
    if frame and len(frame) > frames.HEADER_SIZE and frame[frames.KIND_AT] & frames.LOCKED:
        kind = bytes((frame[frames.KIND_AT] ^ frames.LOCKED,))
        return frame[: frames.KIND_AT] + kind + frame[frames.KIND_AT + 1 : -frames.TAG_SIZE]
    return frame


@sabotage("stranded", PlayerNode, "_listen", Promise.SEATED, needs=["fidget", "reset_dealer"])
def a_board_that_plays_alone_never_listens(node, real, now):
    node._joins_at = now + 1
    real(node, now)


@sabotage("old-seat", DealerLink, "_join", Promise.RULE, needs=["reset_dealer"])
def the_dealer_ignores_which_seat_a_board_had(link, real, frame, now):
    real(link, frame[: frames.JOIN_SIZE + 1] + bytes(3), now)  # it keeps the wants that it knows
