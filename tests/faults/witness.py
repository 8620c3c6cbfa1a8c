"""Stands behind one player, and holds what its board sends and shows to what was pressed."""

from collections import deque
from functools import partial

from boardkit import signs
from boardkit.signs import REFUSED_ICON
from protocol import frames
from tests import released
from tests.faults.promises import Promise

_MOVE_KEYS = {
    frames.TWIST: ("A", "button_a"),
    frames.STICK: ("B", "button_b"),
    frames.GUESS: ("D", "button_b"),
    frames.GIVE_UP: ("button_a", "button_b"),
}
# The manual's figures, with room for a drifting clock and one turn of a board's loop.
_DOUBLE_TAP_MS = 285
_LOYAL_MS = 11_500
_KEEP_ALIVE_MS = 12_500
_RESEND_MS = 700
_LOOP_MS = 12
_REPEAT_MS = 1500
_GESTURE_MS = 1600  # a button may act this long after it went down
_LEDS = (1 << 25) - 1


def session_of(message):
    return message.header.dealer, message.header.boot


def prompt_of(message):
    return *session_of(message), message.seat, message.prompt


def lit(board):
    """The LEDs that are on at all, as boardkit.signs numbers them."""
    rows = board.leds().split(":")
    return sum(1 << 5 * x + y for x in range(5) for y in range(5) if rows[y][x] != "0")


class Witness:
    def __init__(self, observer, board, is_released):
        self.board, self._is_released = board, is_released
        self._observer, self._room = observer, observer.room
        self._presses = deque(maxlen=200)  # the time and key of those that no move has used
        self._pressed_ms = self._button_ms = -_GESTURE_MS
        self._heard = {}  # when each prompt first reached the board
        self._move = None  # the latest sent
        self._state = self._state_node = None  # the SEAT frame that the board believes
        self._placed = (None, 0)  # the run of the board's program, and the last seat that it knew
        self._state_ms = self._state_order = self._join_ms = self._move_ms = 0

    def see_press(self, key):
        self._pressed_ms = self._room.ms
        self._presses.append((self._room.ms, key))
        if len(key) > 1:  # a button or the logo
            self._button_ms = self._room.ms

    def see_sending(self, message):
        if message.header.kind == frames.JOIN:
            self._join_ms = self._room.ms
        elif message.header.kind != frames.ASK_STANDING:
            self._move_ms = self._room.ms

    def last_seat(self):
        """0 if the board has had none since it started, or has been refused one since."""
        node = self.board.node
        state = node and node.link.state and self._observer.origin_of(node.link.state)[1]
        if state and (state.seat or state.sign == frames.SIGN_FULL):
            self._placed = node, state.seat
        return self._placed[1] if self._placed[0] is node else 0

    def is_placed(self, ledger):
        """Whether this dealer has just given it a seat, or has none left and has just said so."""
        state = self._state
        if not state or self._state_node is not self.board.node or self.board.node.solo:
            return False
        full = state.sign == frames.SIGN_FULL and ledger.table.seats == self._observer.capacity
        fresh = self._room.ms < self._state_ms + 2 * _REPEAT_MS
        return fresh and session_of(state) == session_of(ledger.table) and bool(state.seat or full)

    def see_join(self, join):
        if self._state and self._state_node is self.board.node:
            loyal = join.header.dealer == self._state.header.dealer
            lost = self._room.ms > self._state_ms + _LOYAL_MS
            Promise.SEATS.require(loyal or lost, "left for another dealer", self._state, join)

    def see_move(self, move):
        """Each new move needs a press of its own, made while its prompt was showing."""
        identity = (prompt_of(move), move.header.kind, move.guess, move.pick)
        if identity == self._move:
            return
        self._move = identity
        heard = self._heard.get(prompt_of(move))
        Promise.ONCE.require(heard, f"{self.board.name} never heard that prompt", move)
        earliest = heard + (_DOUBLE_TAP_MS if move.want == frames.WANT_CHOICE else -_LOOP_MS)
        keys = (str(move.pick), "button_b") if move.pick else _MOVE_KEYS[move.header.kind]
        earlier = []
        while self._presses:
            ms, key = self._presses.popleft()
            earlier.append(key)
            if ms >= earliest and key in keys and _could_type(move.guess, earlier):
                return
        Promise.ONCE.require(False, f"nobody pressed this on {self.board.name}", move, earlier)

    def see_frame(self, seat):
        """A SEAT frame with one of the board's tokens has reached it. None is a forged one."""
        if seat:
            self._heard.setdefault(prompt_of(seat), self._room.ms)
        waiting = self.board.node and self.board.node.link.move
        self._room.after(_LOOP_MS, partial(self._glance, seat, waiting))

    def _glance(self, arrived, waiting):
        node = self.board.node
        if not node or not node.link.state:
            return
        order, now = self._observer.origin_of(node.link.state)
        Promise.SEATS.require(now, f"{self.board.name} believes a forgery", node.link.state)
        self.last_seat()
        if now is self._state and node is self._state_node:
            return
        before = self._state if node is self._state_node else None
        Promise.NEWEST.require(order > self._state_order, self.board.name, self._state, now)
        self._state, self._state_node = now, node
        self._state_ms, self._state_order = self._room.ms, order
        staying = self._room.ms < max(self._join_ms + _KEEP_ALIVE_MS, self._move_ms + _RESEND_MS)
        Promise.RECOVERY.require(staying, f"{self.board.name} sends no keep-alives", now)
        hands_off = self._pressed_ms < self._room.ms - 2 * _LOOP_MS
        hands_off &= self._button_ms < self._room.ms - _GESTURE_MS
        asked_anew = before and before.seat == now.seat and prompt_of(before) != prompt_of(now)
        if asked_anew and now is arrived and hands_off:
            self._check_leds(before, now, waiting)

    def _check_leds(self, before, now, waiting):
        """A move that did not count must get a cross, and one that did, its answer."""
        shown = lit(self.board)
        ledger = self._observer.ledgers[session_of(now)]
        counted = (now.seat, before.prompt) in ledger.counted
        if waiting and (session_of(before) != session_of(now) or not counted):
            expected = REFUSED_ICON
            self._observer.tally["moves too late"] += 1
        elif now.sign == frames.SIGN_TOTAL:
            expected = (released.player().signs if self._is_released else signs).number_pictures(
                now.value
            )[0]
        elif waiting and now.sign == frames.SIGN_ANSWER:
            expected = (
                released.player().signs.digit_pair(now.value)
                if self._is_released
                else signs.peg_picture(*divmod(now.value, 10))
            )
        else:
            Promise.KEPT.require(shown != REFUSED_ICON, "a cross for no reason", before, now)
            return
        leds = self.board.leds()
        Promise.KEPT.require(shown == expected & _LEDS, f"the LEDs show {leds}", before, now)


def _could_type(guess, keys):
    """The buttons can make any digit."""
    rest = iter(keys)
    return not guess or "button_b" in keys or all(digit in rest for digit in guess)
