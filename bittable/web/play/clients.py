"""What one browser may do to the table, and what it is shown."""

import json
from typing import Any

from bittable.web.play.virtual_table import KEYS, BoardSlot, VirtualTable
from bittable.web.viewer import Viewer, encode


class Client(Viewer):
    """The host, with no `own` board, has the whole table. A guest has only that board."""

    def __init__(self, virtual: VirtualTable, own: BoardSlot | None) -> None:
        super().__init__()
        self.own = own
        self._table = virtual
        self._held: set[tuple[BoardSlot, str]] = set()
        self._shown: dict[str, bytes] = {}

    def update(self, subject: str, message: bytes) -> None:
        if self._shown.get(subject) != message:
            self._shown[subject] = message
            self.show(subject, message)

    def show_own_board(self) -> None:
        present = [slot for slot in self._table.slots.values() if slot is self.own]
        boards = [self._table.describe(slot, has_dealer=False) for slot in present]
        self.update("room", encode("room", boards=boards))

    def obey(self, text: str) -> None:
        """Anything that the page would not send is ignored."""
        try:
            order = json.loads(text)
        except (ValueError, RecursionError):
            return
        virtual, is_host = self._table, self.own is None
        match order:
            case {"do": "add", "role": "bot" | "player" as role} if is_host:
                virtual.add(role)
            case {"do": "loss", "percent": int(percent)} if is_host and 0 <= percent <= 100:
                virtual.room.ether.loss = percent / 100
            case {"board": int(number)} if slot := virtual.slots.get(number):
                if is_host or slot is self.own:
                    self._work(slot, order)

    def let_go(self) -> None:
        """A page that closes mid-press must not leave a key down for ever."""
        for slot, key in self._held:
            self._table.set_key(slot, key, False)
        self._held.clear()

    def _work(self, slot: BoardSlot, order: Any) -> None:
        virtual = self._table
        match order:
            case {"do": "key", "key": str(key), "down": True} if key in KEYS:
                if (slot, key) not in self._held and virtual.set_key(slot, key, True):
                    self._held.add((slot, key))
            case {"do": "key", "key": str(key), "down": False} if (slot, key) in self._held:
                self._held.remove((slot, key))
                virtual.set_key(slot, key, False)
            case {"do": "both"}:
                virtual.hold_both(slot)
            case {"do": "power", "on": bool(on)}:
                virtual.set_power(slot, on)
            case {"do": "remove"} if self.own is None and slot is not virtual.dealer:
                virtual.remove(slot)
