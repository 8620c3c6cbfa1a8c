"""What one browser may do to the desk, and what it is shown."""

import json
from typing import Any

from bittable.web.desk import KEYS, Desk, Station
from bittable.web.viewers import Viewer, encode


class Visitor(Viewer):
    """The host, with no `own` board, has the whole desk. A guest has only that board."""

    def __init__(self, desk: Desk, own: Station | None) -> None:
        super().__init__()
        self.own = own
        self._desk = desk
        self._held: set[tuple[Station, str]] = set()
        self._shown: dict[str, bytes] = {}

    def update(self, subject: str, message: bytes) -> None:
        if self._shown.get(subject) != message:
            self._shown[subject] = message
            self.show(subject, message)

    def show_own_board(self) -> None:
        present = [station for station in self._desk.stations.values() if station is self.own]
        boards = [self._desk.describe(station, has_dealer=False) for station in present]
        self.update("room", encode("room", boards=boards))

    def obey(self, text: str) -> None:
        """Anything that the page would not send is ignored."""
        try:
            order = json.loads(text)
        except (ValueError, RecursionError):
            return
        desk, is_host = self._desk, self.own is None
        match order:
            case {"do": "add", "role": "bot" | "player" as role} if is_host:
                desk.add(role)
            case {"do": "loss", "percent": int(percent)} if is_host and 0 <= percent <= 100:
                desk.room.ether.loss = percent / 100
            case {"board": int(number)} if station := desk.stations.get(number):
                if is_host or station is self.own:
                    self._work(station, order)

    def let_go(self) -> None:
        """A page that closes mid-press must not leave a key down for ever."""
        for station, key in self._held:
            self._desk.set_key(station, key, False)
        self._held.clear()

    def _work(self, station: Station, order: Any) -> None:
        desk = self._desk
        match order:
            case {"do": "key", "key": str(key), "down": True} if key in KEYS:
                if (station, key) not in self._held and desk.set_key(station, key, True):
                    self._held.add((station, key))
            case {"do": "key", "key": str(key), "down": False} if (station, key) in self._held:
                self._held.remove((station, key))
                desk.set_key(station, key, False)
            case {"do": "both"}:
                desk.hold_both(station)
            case {"do": "power", "on": bool(on)}:
                desk.set_power(station, on)
            case {"do": "remove"} if self.own is None and station is not desk.dealer:
                desk.remove(station)
