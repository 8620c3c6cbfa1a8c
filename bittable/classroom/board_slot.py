"""Connects one virtual board to a page: its keys, its power, and what it shows."""

import hashlib
import re
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from bittable.simulator.board import OLED_ADDRESS, VirtualBoard
from bittable.simulator.headless import start_holding_both
from bittable.simulator.parts.ssd1306 import Ssd1306
from bittable.simulator.room import Room
from dealer_node.buttons import BOTH_HOLD_MS
from player_node.node import GIVE_UP_MS
from protocol.frames import SEAT_AT

KEYS = (*"123A456B789C*0#D", "button_a", "button_b", "logo")
TOKEN = re.compile(r"[\w-]{16,64}", re.ASCII)
# A browser can send a key's fall and rise together, and a board needs to see each.
KEY_SPACING_MS = 40
LONGEST_KEY_QUEUE_MS = 3000


def new_token() -> str:
    return secrets.token_urlsafe(12)


def board_id(token: str) -> bytes:
    """So whoever keeps a token keeps a board's identity, and the air does not give it away."""
    return hashlib.sha256(token.encode()).digest()[:8]


class BoardSlot:
    """`role` is "dealer", "player" (on the host's page), "phone" or "bot"."""

    def __init__(
        self, number: int, role: str, board: VirtualBoard[Any], room: Room, token: str
    ) -> None:
        self.id, self.role, self.board = number, role, board
        self.token = token
        """Whoever knows it may work this board."""
        self.held_at = room.ms
        """When a seat page last had it open."""
        board.unique_id = board_id(token)
        self.board_id = board.unique_id.hex()
        self._room = room
        self._seat: int | None = None
        self._keys_free_at = self._holding_both_until = 0.0

    @property
    def seat(self) -> int | None:
        """The last that it had, so that a board keeps its label while it is off."""
        node = self.board.node
        if self.role != "dealer" and node and node.link.state:
            self._seat = node.link.state[SEAT_AT] or None
        return self._seat

    @property
    def is_holding_both(self) -> bool:
        return self._room.ms < self._holding_both_until

    def set_power(self, on: bool) -> None:
        board = self.board
        if on:
            board.power_on()
            return
        board.power_off()
        if board.oled:
            board.i2c_devices[OLED_ADDRESS] = Ssd1306()  # it has the same supply

    def set_key(self, key: str, down: bool, first: Callable[[], None] = lambda: None) -> bool:
        """False if so many presses are waiting that this one is dropped. No release ever is.

        `first` is called when the key's turn comes, before the board has it.
        """
        room = self._room
        wait = max(self._keys_free_at - room.ms, 0)
        if down and wait > LONGEST_KEY_QUEUE_MS:
            return False
        self._keys_free_at = room.ms + wait + KEY_SPACING_MS
        room.after(wait, first)
        room.after(wait, partial(self.board.hold if down else self.board.release, key))
        return True

    def hold_both(self) -> None:
        """A mouse has only one finger."""
        if self._keys_free_at <= self._room.ms:
            needed = BOTH_HOLD_MS if self.role == "dealer" else GIVE_UP_MS
            self._holding_both_until = self._room.ms + start_holding_both(self.board, needed)
            self._keys_free_at = self._holding_both_until + KEY_SPACING_MS
