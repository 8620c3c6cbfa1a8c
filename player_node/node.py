"""The player: shows what the dealer says to show, and sends what is pressed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from boardkit.buttons import BOTH_BUTTONS, BUTTON_A, BUTTON_B, DOUBLE_TAP_MS, HELD, Buttons
from boardkit.leds import Leds
from boardkit.settings import SOUND, V1
from boardkit.signs import (
    ALONE_ICON,
    DIM,
    ICONS,
    LOCKED_ICON,
    NO_DEALER_ICON,
    PRESS_A_ICON,
    PRESS_B_ICON,
    PUSH_ICON,
    REFUSED_ICON,
    SEAT_ICON,
    SENDING_ICON,
    TABLE_ICON,
    WAIT_ICON,
    WRONG_VERSION_ICON,
    YOUR_GUESS_ICON,
    number_pictures,
    peg_picture,
)
from games.bulls import CODE_LENGTH, SHORT_CODE_LENGTH
from player_node.entry import ENTRY_COMPLETE, ENTRY_REFUSED, KEY_ENTER, Entry
from player_node.hand import card_pictures, hand_in, play_block, total_pictures
from player_node.keypad import Keypad
from player_node.solo import SOLO_WANT, SoloBulls
from player_node.standing import standing_pictures
from protocol.frames import (
    FIRST_GENERIC_GAME,
    GIVE_UP,
    GUESS,
    PICK,
    SEAT_AT,
    SIGN_ANSWER,
    SIGN_AT,
    SIGN_PAUSED,
    SIGN_PICK,
    SIGN_PUSH,
    SIGN_TOTAL,
    SIGN_WAIT,
    SIGN_YOUR_GUESS,
    STATE_TIMED_OUT,
    STICK,
    TWIST,
    VALUE_AT,
    WANT_AT,
    WANT_CHOICE,
    WANT_GUESS,
    WANT_NOTHING,
    WANT_PICK,
    WANT_SHORT_GUESS,
)
from protocol.player_link import (
    HEARD_LOCKED,
    HEARD_PROMPT,
    HEARD_STANDING,
    HEARD_TOO_LATE,
    PlayerLink,
)
from protocol.tuning import tune

if TYPE_CHECKING:
    from boardkit.hardware import Board
    from protocol.tuning import Radio

KEY_TWIST = ord("A")
KEY_STICK = ord("B")
KEY_REMIND = ord("*")
KEY_STANDING = ord("#")

CHORES_EVERY_MS = 6  # the buttons and the LEDs; the keypad and the radio are read at every step
GIVE_UP_MS = 1000
DELETE_HOLD_MS = 600
CHORD_MS = 150  # with nothing to delete, a button waits only to see if the other joins it
OBSTACLE_MS = 2500
SOLO_RESULT_MS = 9000
SOLO_IDLE_MS = 8000  # with no key taken for this long, a board that plays alone joins any dealer
QUEUE = 20 if V1 else 40  # frames of 70 bytes, and a V1 has under 10 KB


class PlayerNode:
    def __init__(
        self,
        board: Board,
        radio: Radio,
        table: int,
        unique_id: bytes,
        randrange: Callable[[int], int],
    ) -> None:
        tune(radio, table, QUEUE)
        self.link = PlayerLink(unique_id, randrange)
        self._board = board
        self._radio = radio
        self._keypad = Keypad(board)
        self._buttons = Buttons(board, GIVE_UP_MS)
        self.entry = Entry()
        self._leds = Leds(board.display)
        self._checking_keys = board.button_b.is_pressed()
        self._touching = False
        self._table_pictures = self._place = [TABLE_ICON] + number_pictures(table)
        self._pictures = [WAIT_ICON]
        self._seat = self._want = self.ready_at = self._obstacle = self._obstacle_until = 0
        self._value = self._picked = self._joins_at = self._chores_at = 0
        self._leds.notify(self._place, 0)
        self._randrange = randrange
        self.solo: SoloBulls | None = None
        if SOUND and not V1:
            self.sound: Callable[[int], None] = lambda sign: None

    def step(self, now: int) -> object:
        if self._checking_keys:
            key = self._keypad.new_key(now)
            if key or not now:
                self._board.display.show(chr(key or ord("-")))
            return False
        self._listen(now)
        if self.link.move and self.link.expects_answer(now):
            return True  # all else can wait those few ms
        key = self._keypad.new_key(now)
        if key:
            self._press(key, now, now)
        elif now >= self._chores_at:
            self._chores_at = now + CHORES_EVERY_MS
            self._do_chores(now)
        elif not self.link.move:
            return False
        frame = self.link.next_frame(now)
        if frame:
            self._radio.send_bytes(frame)
        self._leds.cycle(self._view(now), now)
        return frame

    def _do_chores(self, now: int) -> None:
        if not V1:  # a thumb that rests on the logo is one touch, and must not hide the keys
            before, self._touching = self._touching, self._board.pin_logo.is_touched()
            if self._touching and not before:
                self._press(KEY_REMIND, now, now)
        key = self._buttons.gesture(now, DELETE_HOLD_MS if self._want == WANT_GUESS else CHORD_MS)
        if key:
            self._press(key, self._buttons.down_at, now)
        if 0 < self.link.asking_until <= now:
            self.link.asking_until = 0
            self._leds.notify((NO_DEALER_ICON,), now)
        if not self._want and now > self.ready_at + SOLO_RESULT_MS:
            self.solo = None

    def _listen(self, now: int) -> None:
        for _ in range(QUEUE):
            frame = self._radio.receive_bytes()
            if frame is None:
                return
            self._chores_at = now  # the frame may call for one of ours
            # A board that has had a seat is wanted back at once, before the seat goes to another.
            if self.solo and now < self._joins_at and not self._seat:
                continue
            move = self.link.move
            heard = self.link.receive(frame, now)
            if heard == HEARD_STANDING:
                cards = card_pictures(hand_in(self.link.state))
                self._leds.notify(cards + standing_pictures(frame), now)
            elif heard >= HEARD_PROMPT:
                if self.solo:
                    self.solo = None
                    self.entry.restart()
                frame = self.link.state
                value = frame[VALUE_AT] << 8 | frame[VALUE_AT + 1]
                self._prompt(frame[WANT_AT], frame[SIGN_AT], value, now)
                if heard == HEARD_TOO_LATE:
                    self._leds.notify((REFUSED_ICON,), now)
                seat = frame[SEAT_AT]
                if seat and seat != self._seat:
                    self._seat = seat
                    self._place = self._table_pictures + [SEAT_ICON] + number_pictures(seat)
                    self._leds.notify(self._place, now)
                self._leds.cycle(self._view(now), now)
                if move:
                    self._keypad.new_key(now)  # one that went down meanwhile must not hide this
            elif heard:
                self._obstacle = LOCKED_ICON if heard == HEARD_LOCKED else WRONG_VERSION_ICON
                self._obstacle_until = now + OBSTACLE_MS

    def _prompt(self, want: int, sign: int, value: int, now: int) -> None:
        if SOUND and not V1 and not (want and self._want):
            self.sound(sign)
        if want in (WANT_GUESS, WANT_SHORT_GUESS):
            self.entry.length = CODE_LENGTH if want == WANT_GUESS else SHORT_CODE_LENGTH
            want = WANT_GUESS
        elif sign != SIGN_PAUSED:
            self.entry.restart()
        is_known = want <= WANT_PICK
        self._want = want if is_known else WANT_NOTHING
        self._value = value
        self.ready_at = now + DOUBLE_TAP_MS if want == WANT_CHOICE else now
        self._pictures = self._pictures_of(sign, value) if is_known else [WRONG_VERSION_ICON]
        if self.solo and want:  # it must never be taken for a seated board
            self._pictures = (
                self._pictures * 3 + [ALONE_ICON] if sign == SIGN_ANSWER else [ALONE_ICON]
            )
        self._leds.notify((), now)

    def _pictures_of(self, sign: int, value: int) -> list[int]:
        if sign == SIGN_ANSWER:
            return [peg_picture(value // 10, value % 10)]
        if sign == SIGN_PICK:
            self._picked = 0
            return [YOUR_GUESS_ICON, YOUR_GUESS_ICON, PRESS_A_ICON]
        if sign == SIGN_TOTAL and value:
            return total_pictures(value, hand_in(self.link.state))
        if sign == SIGN_WAIT and self._picked:
            block = play_block(self.link.state)
            if block and block[1] >> 4 >= FIRST_GENERIC_GAME and block[1] & 15 != STATE_TIMED_OUT:
                return number_pictures(self._picked)
        icon = ICONS[sign] if sign < SIGN_TOTAL else PUSH_ICON if sign == SIGN_PUSH else WAIT_ICON
        return [icon] + number_pictures(value) if value else [icon]

    def _is_playing(self, now: int) -> object:
        return self.solo or self.link.is_seated(now)

    def _view(self, now: int) -> list[int]:
        if not self._is_playing(now):
            return [self._obstacle] if now < self._obstacle_until else [NO_DEALER_ICON, 0]
        if self.link.move:
            return [SENDING_ICON]
        if now < self.ready_at:
            return [self._pictures[0] | DIM]
        entry = self._want and self.entry.picture()
        if entry and self._want == WANT_PICK:  # it is no answer until B has sent it
            return [entry, entry, PRESS_B_ICON]
        return [entry] if entry else self._pictures

    def _press(self, key: int, down_at: int, now: int) -> None:
        if key == KEY_REMIND:
            self._leds.notify(self._place + self._pictures, now)
        elif (
            key in (KEY_STANDING, BOTH_BUTTONS)
            or key == BOTH_BUTTONS | HELD
            and self._want != WANT_GUESS
        ):
            if not self.solo and self.link.is_seated(now) and self.link.state[SEAT_AT]:
                self.link.ask_standing(now)
        elif not self._is_playing(now) or self.solo and not self._want:
            if key == KEY_ENTER or key & ~HELD == BUTTON_B:
                self.solo = SoloBulls(self._randrange)
                self._joins_at = now + SOLO_IDLE_MS
                self.link.forget()
                self.entry.restart()
                self._prompt(SOLO_WANT, SIGN_YOUR_GUESS, 0, now)
        elif self._want and down_at >= self.ready_at and not self.link.move:
            taken = self._answer(key, now)
            refusal = PRESS_A_ICON if key & ~HELD == BUTTON_B else REFUSED_ICON  # A steps first
            self._leds.notify(() if taken else (refusal,), now)
            if taken:
                self._joins_at = now + SOLO_IDLE_MS

    def _answer(self, key: int, now: int) -> bool:
        """False if the key has no use at this prompt."""
        digits = b""
        if self._want == WANT_CHOICE:
            if key == KEY_TWIST or key & ~HELD == BUTTON_A:
                kind = TWIST
            elif key == KEY_STICK or key & ~HELD == BUTTON_B:
                kind = STICK
            else:
                return False
        elif key == BOTH_BUTTONS | HELD:
            kind = GIVE_UP
        else:
            picking = self._want == WANT_PICK
            progress = self.entry.take_pick(key, self._value) if picking else self.entry.take(key)
            if progress != ENTRY_COMPLETE:
                return progress != ENTRY_REFUSED
            kind = PICK if picking else GUESS
            digits = self.entry.digits
            if picking:
                self._picked = digits[0]
        self.entry.restart()
        if self.solo:
            want, sign, value = self.solo.answer(kind, digits)
            self._prompt(want, sign, value, now)
        else:
            is_short = len(digits) == SHORT_CODE_LENGTH
            self.link.submit(kind, b"0" + digits if is_short else digits)
        return True
