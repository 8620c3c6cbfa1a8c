"""The virtual boards as things on a desk, which visitors press, add and unplug. It does no I/O."""

import base64
import secrets
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from bittable.simulator.board import OLED_ADDRESS, VirtualBoard
from bittable.simulator.bots import Bot
from bittable.simulator.headless import GAMES, press
from bittable.simulator.parts.ssd1306 import HEIGHT, WIDTH, Ssd1306
from bittable.simulator.room import Room
from bittable.strategy.skills import Skill
from bittable.web import advice, signs
from bittable.web.air import AirWatcher
from dealer_node.node import BOTH_HOLD_MS
from gateway.words import Json
from player_node.node import GIVE_UP_MS
from protocol.frames import BLACKJACK, SEAT_AT, SEATS

BUTTONS = ("button_a", "button_b")
KEYS = (*"123A456B789C*0#D", *BUTTONS, "logo")
# A browser can send a key's fall and rise together, and a board needs to see each.
KEY_SPACING_MS = 40
LONGEST_KEY_QUEUE_MS = 3000
FRAMES_KEPT = 200
_HOLD_MARGIN_MS = 200
_DARK = base64.b64encode(bytes(WIDTH * HEIGHT // 8)).decode()


@dataclass(eq=False)
class Station:
    id: int
    role: str
    board: VirtualBoard[Any]
    token: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    """Whoever knows it may work this board."""
    bot: Bot | None = None
    seat: int | None = None
    keys_free_at: float = 0
    holding_both_until: float = 0


class Desk:
    def __init__(self, table: int, seed: int, skill: Skill = Skill.average) -> None:
        self.room = Room(seed)
        self.table = table
        self.stations: dict[int, Station] = {}
        self.frames: deque[Json] = deque(maxlen=FRAMES_KEPT)
        self._skill = skill
        self._ids = count()
        self._screen: tuple[object, str] = (None, _DARK)
        self.dealer = self._place("dealer", self.room.add_dealer(table))
        self.air = AirWatcher(self.dealer.board.name, self._title)
        self.room.ether.taps.append(lambda packet: self.frames.append(self.air.describe(packet)))

    def open(self, game: str, bots: int) -> None:
        """The visitor sits down first, and so has seat 1."""
        visitor = self._place("player", self.room.add_player(self.table))
        self.room.run_until(lambda: advice.seat_state(visitor.board))
        self.room.run(1000)
        if GAMES[game] != BLACKJACK:
            press(self.room, self.dealer.board, "button_a")
        for _ in range(bots):
            self.add("bot")

    @property
    def full(self) -> bool:
        return len(self.stations) > SEATS

    def add(self, role: str) -> None:
        if not self.full:
            station = self._place(role, self.room.add_player(self.table))
            if role == "bot":
                station.bot = Bot(self.room, station.board, self._skill)

    def remove(self, station: Station) -> None:
        if station.bot:
            station.bot.stop()
        self.room.remove(station.board)
        self.air.forget(station.board.name)
        del self.stations[station.id]

    def set_power(self, station: Station, on: bool) -> None:
        board = station.board
        if on:
            board.power_on()
            return
        board.power_off()
        if board.oled:
            board.i2c_devices[OLED_ADDRESS] = Ssd1306()  # it has the same supply

    def set_key(self, station: Station, key: str, down: bool) -> bool:
        """False if so many presses are waiting that this one is dropped. No release ever is."""
        wait = max(station.keys_free_at - self.room.ms, 0)
        if down and wait > LONGEST_KEY_QUEUE_MS:
            return False
        station.keys_free_at = self.room.ms + wait + KEY_SPACING_MS
        self.room.after(wait, partial(station.board.hold if down else station.board.release, key))
        return True

    def hold_both(self, station: Station) -> None:
        """A mouse has only one finger."""
        if station.keys_free_at <= self.room.ms:
            ms = (BOTH_HOLD_MS if station is self.dealer else GIVE_UP_MS) + _HOLD_MARGIN_MS
            station.holding_both_until = self.room.ms + ms
            station.keys_free_at = station.holding_both_until + KEY_SPACING_MS
            for button in BUTTONS:
                station.board.tap(button, ms)

    def describe(self, station: Station, has_dealer: bool) -> Json:
        board, dealer = station.board, self.dealer
        leds = board.leds()
        described = {
            "id": station.id,
            "role": station.role,
            "seat": self._seat(station),
            "powered": board.powered,
            "holding_both": self.room.ms < station.holding_both_until,
            "leds": leds,
            "meaning": signs.meaning(leds),
        }
        if station.bot:
            return described
        if station is dealer:
            told = advice.for_dealer(board)
        else:
            told = advice.for_player(board, dealer.board, has_dealer)
        keys = [(station.id, key) for key in told.own_keys]
        keys += [(dealer.id, key) for key in told.dealer_keys]
        return described | {
            "advice": {"text": told.text, "keys": keys},
            "link": f"/seat/{station.token}",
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

    def _place(self, role: str, board: VirtualBoard[Any]) -> Station:
        station = Station(next(self._ids), role, board)
        self.stations[station.id] = station
        return station

    def _seat(self, station: Station) -> int | None:
        """The last that it had, so that a board keeps its label while it is off."""
        node = station.board.node
        if station is not self.dealer and node and node.link.state:
            station.seat = node.link.state[SEAT_AT] or None
        return station.seat

    def _title(self, name: str) -> str:
        station = next((s for s in self.stations.values() if s.board.name == name), None)
        if station is self.dealer:
            return "Dealer"
        seat = station and self._seat(station)
        return f"Seat {seat}" if seat else "Newcomer"
