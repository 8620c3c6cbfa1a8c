"""The virtual boards of one table, which clients press, add and unplug. It does no I/O."""

import base64
import secrets
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from bittable.simulator.board import OLED_ADDRESS, VirtualBoard
from bittable.simulator.bots import Bot
from bittable.simulator.headless import GAMES, press, start_holding_both
from bittable.simulator.parts.ssd1306 import HEIGHT, WIDTH, Ssd1306
from bittable.simulator.room import Room
from bittable.strategy.skills import Skill
from bittable.web.play import hints, signs
from bittable.web.play.frame_list import FrameList
from dealer_node.buttons import BOTH_HOLD_MS
from gateway.words import Json
from player_node.node import GIVE_UP_MS
from protocol.frames import BLACKJACK, SEAT_AT, SEATS

BUTTONS = ("button_a", "button_b")
KEYS = (*"123A456B789C*0#D", *BUTTONS, "logo")
# A browser can send a key's fall and rise together, and a board needs to see each.
KEY_SPACING_MS = 40
LONGEST_KEY_QUEUE_MS = 3000
FRAMES_KEPT = 200
_DARK = base64.b64encode(bytes(WIDTH * HEIGHT // 8)).decode()


@dataclass(eq=False)
class BoardSlot:
    id: int
    role: str
    board: VirtualBoard[Any]
    token: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    """Whoever knows it may work this board."""
    bot: Bot | None = None
    seat: int | None = None
    keys_free_at: float = 0
    holding_both_until: float = 0


class VirtualTable:
    def __init__(self, number: int, seed: int, skill: Skill = Skill.average) -> None:
        self.room = Room(seed)
        self.number = number
        self.slots: dict[int, BoardSlot] = {}
        self.frames: deque[Json] = deque(maxlen=FRAMES_KEPT)
        self._skill = skill
        self._ids = count()
        self._screen: tuple[object, str] = (None, _DARK)
        self.dealer = self._place("dealer", self.room.add_dealer(number))
        self.frame_list = FrameList(self.dealer.board.name, self._title)
        self.room.ether.taps.append(
            lambda packet: self.frames.append(self.frame_list.describe(packet))
        )

    def open(self, game: str, bots: int) -> None:
        """The client sits down first, and so has seat 1."""
        client = self._place("player", self.room.add_player(self.number))
        self.room.run_until(lambda: hints.seat_state(client.board))
        self.room.run(1000)
        if GAMES[game] != BLACKJACK:
            press(self.room, self.dealer.board, "button_a")
        for _ in range(bots):
            self.add("bot")

    @property
    def full(self) -> bool:
        return len(self.slots) > SEATS

    def add(self, role: str) -> None:
        if not self.full:
            slot = self._place(role, self.room.add_player(self.number))
            if role == "bot":
                slot.bot = Bot(self.room, slot.board, self._skill)

    def remove(self, slot: BoardSlot) -> None:
        if slot.bot:
            slot.bot.stop()
        self.room.remove(slot.board)
        self.frame_list.forget(slot.board.name)
        del self.slots[slot.id]

    def set_power(self, slot: BoardSlot, on: bool) -> None:
        board = slot.board
        if on:
            board.power_on()
            return
        board.power_off()
        if board.oled:
            board.i2c_devices[OLED_ADDRESS] = Ssd1306()  # it has the same supply

    def set_key(self, slot: BoardSlot, key: str, down: bool) -> bool:
        """False if so many presses are waiting that this one is dropped. No release ever is."""
        wait = max(slot.keys_free_at - self.room.ms, 0)
        if down and wait > LONGEST_KEY_QUEUE_MS:
            return False
        slot.keys_free_at = self.room.ms + wait + KEY_SPACING_MS
        self.room.after(wait, partial(slot.board.hold if down else slot.board.release, key))
        return True

    def hold_both(self, slot: BoardSlot) -> None:
        """A mouse has only one finger."""
        if slot.keys_free_at <= self.room.ms:
            ms = start_holding_both(slot.board, BOTH_HOLD_MS if slot is self.dealer else GIVE_UP_MS)
            slot.holding_both_until = self.room.ms + ms
            slot.keys_free_at = slot.holding_both_until + KEY_SPACING_MS

    def describe(self, slot: BoardSlot, has_dealer: bool) -> Json:
        board, dealer = slot.board, self.dealer
        leds = board.leds()
        described = {
            "id": slot.id,
            "role": slot.role,
            "seat": self._seat(slot),
            "powered": board.powered,
            "holding_both": self.room.ms < slot.holding_both_until,
            "leds": leds,
            "meaning": signs.meaning(leds),
        }
        if slot.bot:
            return described
        if slot is dealer:
            told = hints.for_dealer(board)
        else:
            told = hints.for_player(board, dealer.board, has_dealer)
        keys = [(slot.id, key) for key in told.own_keys]
        keys += [(dealer.id, key) for key in told.dealer_keys]
        return described | {
            "hint": {"text": told.text, "keys": keys},
            "link": f"/seat/{slot.token}",
        }

    def screen(self) -> str:
        """The OLED in base 64: row by row, a bit for each pixel, the leftmost highest."""
        oled = self.dealer.board.oled
        assert oled
        # Reading every pixel is slow, and the picture changes with the memory or the power.
        contents = bytes(oled.ram), oled.read(1)
        if contents != self._screen[0]:
            bits = "".join(oled.picture()).replace(".", "0").replace("#", "1")
            pixels = int(bits, 2).to_bytes(len(bits) // 8)
            self._screen = contents, base64.b64encode(pixels).decode()
        return self._screen[1]

    def _place(self, role: str, board: VirtualBoard[Any]) -> BoardSlot:
        slot = BoardSlot(next(self._ids), role, board)
        self.slots[slot.id] = slot
        return slot

    def _seat(self, slot: BoardSlot) -> int | None:
        """The last that it had, so that a board keeps its label while it is off."""
        node = slot.board.node
        if slot is not self.dealer and node and node.link.state:
            slot.seat = node.link.state[SEAT_AT] or None
        return slot.seat

    def _title(self, name: str) -> str:
        slot = next((s for s in self.slots.values() if s.board.name == name), None)
        if slot is self.dealer:
            return "Dealer"
        seat = slot and self._seat(slot)
        return f"Seat {seat}" if seat else "Newcomer"
