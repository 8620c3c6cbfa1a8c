"""The virtual boards of one table, which are added, removed and listened to."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from bittable.classroom.board_slot import BoardSlot, board_id, new_token
from bittable.classroom.joining import same_secret
from bittable.classroom.stored import StoredTable
from bittable.simulator.board import Program, VirtualBoard
from bittable.simulator.bots import Bot
from bittable.simulator.parts.ssd1306 import HEIGHT, WIDTH
from bittable.simulator.room import Room
from bittable.strategy.skills import Skill, Strategy
from dealer_node.node import DealerNode
from gateway.words import Json
from protocol.frames import SEATS
from protocol.messages import RulesMessage

MOST_PHONES = SEATS + 16  # some may be waiting for a seat, or have gone home
HOST_SEATED_WITHIN_MS = 5000
_STRATEGY_TOKEN = "strategy-"
_DARK = base64.b64encode(bytes(WIDTH * HEIGHT // 8)).decode()


@dataclass(frozen=True)
class TableOptions:
    number: int = 1
    seed: int = 0
    game: str | None = None
    """The one that the lobby offers first, by name."""
    bots: int = 0
    skill: Skill = Skill.average
    loss: float = 0
    key: bytes = b""
    dealer: bool = True
    """False leaves the dealing to a real board."""
    host_seat: bool = True
    bridge: bool = False
    """Whether real boards share the air, which makes the console the front page."""
    site: str = "local"
    games: tuple[str, ...] = ()
    """Those that the lobby offers, by name; none for all."""
    strategies: tuple[Strategy, ...] = ()
    """Each gets a bot, besides `bots`."""
    settings: Json = field(default_factory=dict)
    """Changes to those that the class has."""
    keeps_settings: bool = True
    """False leaves the class's own settings and game as they were, for its next lesson."""


class VirtualTable:
    def __init__(self, options: TableOptions, stored: StoredTable) -> None:
        # With one seed and one stored dealer, each run must still have a boot id of its own.
        self.room = Room(options.seed + stored.runs, options.loss)
        self.options = options
        self.slots: dict[int, BoardSlot] = {}
        self._bots: dict[int, Bot] = {}
        self._rules: Callable[[], RulesMessage | None] = lambda: None
        self._ids = count()
        self._screen: tuple[object, str] = (None, _DARK)
        self._dealer_token = stored.dealer or new_token()
        self.dealer: BoardSlot | None = None
        self.host: BoardSlot | None = None

    def add_dealer(self, program: Program[DealerNode]) -> BoardSlot:
        options = self.options
        board = self.room.add_dealer(options.number, key=options.key, program=program)
        self.dealer = self._place("dealer", board, self._dealer_token)
        return self.dealer

    def add_players(self, stored: StoredTable, rules: Callable[[], RulesMessage | None]) -> None:
        """The host's own, the last run's phones and the bots. Bots are told the `rules`."""
        options, self._rules = self.options, rules
        self.add_people(stored)
        for strategy in options.strategies:
            # The token comes from the name, so that the points follow it from run to run.
            token = _STRATEGY_TOKEN + board_id(self._dealer_token + strategy.name).hex()
            slot = self._place("bot", self.room.add_player(options.number, options.key), token)
            self._bots[slot.id] = Bot(self.room, slot.board, options.skill, strategy, rules)
            slot.set_power(False)
        plain = [token for token in stored.bots if not token.startswith(_STRATEGY_TOKEN)]
        for token in [*plain, *[""] * options.bots][: options.bots]:
            self.add("bot", token).set_power(False)
        self._start_bots()

    def add_people(self, stored: StoredTable) -> None:
        """The host's own board, and the phones, which are off until their pages come back."""
        if self.options.host_seat:
            self.host = self.add("player", stored.host)
        taken = {slot.token for slot in self.slots.values()}
        for token in stored.phones[:MOST_PHONES]:
            if token not in taken:
                self.add("phone", token).set_power(False)

    def with_role(self, *roles: str) -> list[BoardSlot]:
        return [slot for slot in self.slots.values() if slot.role in roles]

    def slot_for(self, token: str) -> BoardSlot | None:
        """The board that a seat's link opens."""
        slots = self.with_role("player", "phone")
        return next((slot for slot in slots if same_secret(token, slot.token)), None)

    def slot_of(self, board: str | None) -> BoardSlot | None:
        return next((slot for slot in self.slots.values() if slot.board_id == board), None)

    @property
    def full(self) -> bool:
        """Whether there is a virtual board for every seat."""
        phones = sum(slot.board.powered for slot in self.with_role("phone"))
        return len(self.with_role("player", "bot")) + phones >= SEATS

    def strategies(self) -> dict[str, Strategy]:
        """Those that still have a bot, by its board's id."""
        bots = self._bots.values()
        return {bot.board.unique_id.hex(): bot.strategy for bot in bots if bot.strategy}

    def add(self, role: str, token: str | None = None) -> BoardSlot:
        board = self.room.add_player(self.options.number, self.options.key)
        board.may_doze = role == "phone"  # a seeded run of bots keeps its frames
        slot = self._place(role, board, token or new_token())
        if role == "bot":
            self._bots[slot.id] = Bot(self.room, board, self.options.skill, rules=self._rules)
        return slot

    def remove(self, slot: BoardSlot) -> None:
        if slot.id in self._bots:
            self._bots.pop(slot.id).stop()
        if slot is self.host:
            self.host = None
        self.room.remove(slot.board)
        del self.slots[slot.id]

    def store_in(self, stored: StoredTable) -> None:
        """A player that the host added comes back as a phone, so that its link still works."""
        stored.dealer = self._dealer_token
        stored.host = self.host.token if self.host else None
        stored.bots = [slot.token for slot in self.with_role("bot")]
        stored.phones = [s.token for s in self.with_role("phone", "player") if s is not self.host]

    def screen(self) -> str:
        """The OLED in base 64: row by row, a bit for each pixel, the leftmost highest."""
        oled = self.dealer.board.oled if self.dealer else None
        if not oled:
            return _DARK
        # Reading every pixel is slow, and the picture changes with the memory or the power.
        contents = bytes(oled.ram), oled.read(1)
        if contents != self._screen[0]:
            bits = "".join(oled.picture()).replace(".", "0").replace("#", "1")
            pixels = int(bits, 2).to_bytes(len(bits) // 8)
            self._screen = contents, base64.b64encode(pixels).decode()
        return self._screen[1]

    def _start_bots(self) -> None:
        """The host sits down first, and so has seat 1."""
        if self.host and not self.host.seat and self.room.ms < HOST_SEATED_WITHIN_MS:
            self.room.after(100, self._start_bots)
            return
        for slot in self.with_role("bot"):
            slot.set_power(True)

    def _place(self, role: str, board: VirtualBoard[Any], token: str) -> BoardSlot:
        slot = BoardSlot(next(self._ids), role, board, self.room, token)
        self.slots[slot.id] = slot
        return slot

    def title(self, name: str) -> str | None:
        """Of the virtual board that has this name on the air."""
        slot = next((s for s in self.slots.values() if s.board.name == name), None)
        if slot is None:
            return None
        return "Dealer" if slot is self.dealer else f"Seat {slot.seat}" if slot.seat else "Newcomer"
