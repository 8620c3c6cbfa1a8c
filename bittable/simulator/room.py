"""Virtual boards that share one clock and one air."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from random import Random
from typing import Any

from bittable.simulator.board import OLED_ADDRESS, NodeT, Program, VirtualBoard
from bittable.simulator.ether import Ether, Packet
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.parts.ssd1306 import Ssd1306
from bittable.simulator.radio import Listener, airtime, table_tuning
from bittable.simulator.timeline import Timeline
from bittable.simulator.units import MS
from boardkit.saved_table import TABLE_FILE
from dealer_node.node import DealerNode
from player_node.node import PlayerNode

DealerBoard = VirtualBoard[DealerNode]
PlayerBoard = VirtualBoard[PlayerNode]

_LATEST_DUPLICATE = 20 * MS


class Room(Timeline):
    """The same seed and the same calls give the same run."""

    def __init__(self, seed: int = 0, loss: float = 0.0, duplication: float = 0.0) -> None:
        if not (0 <= loss <= 1 and 0 <= duplication <= 1):
            raise ValueError("loss and duplication are chances, from 0 to 1")
        super().__init__()
        self.duplication = duplication  # the chance that a frame is on the air a second time
        self.ether = Ether(Random(f"{seed}/ether"), loss)
        self.boards: list[VirtualBoard[Any]] = []
        self._seed = seed
        self._echoes = self.random("duplicates")
        self._numbers = count(1)

    def random(self, purpose: str) -> Random:
        """A generator of its own, so that one part's draws do not shift another's."""
        return Random(f"{self._seed}/{purpose}")

    def add_dealer(
        self,
        table: int = 1,
        oled: bool = True,
        card: SdCard | None = None,
        key: bytes = b"",
        program: Program[DealerNode] = DealerNode,
    ) -> DealerBoard:
        board = self._add("dealer", program, table, key)
        board.card = card
        if oled:
            board.i2c_devices[OLED_ADDRESS] = Ssd1306()
        return board

    def add_player(
        self, table: int = 1, key: bytes = b"", program: Program[PlayerNode] = PlayerNode
    ) -> PlayerBoard:
        return self._add("player", program, table, key)

    def remove(self, board: VirtualBoard[Any]) -> None:
        board.power_off()
        self.ether.leave(board.name)
        self.boards.remove(board)

    def listen(self, callback: Callable[[bytes, float, int], None], table: int = 1) -> str:
        """Call `callback(frame, ms, rssi)` for what a bridge hears. Returns its name on the air."""
        name = f"listener{next(self._numbers)}"
        self.ether.join(
            Listener(name, table, lambda heard, rssi: callback(heard.data, self.ms, rssi))
        )
        return name

    def inject(self, frame: bytes, table: int = 1, sender: str = "stranger") -> None:
        """Put any bytes on the air now."""
        self._launch(
            Packet(sender, table_tuning(table), frame, self.now, self.now + airtime(frame))
        )

    def _add(
        self, role: str, program: Program[NodeT], table: int, key: bytes
    ) -> VirtualBoard[NodeT]:
        name = f"{role}{next(self._numbers)}"
        board = VirtualBoard(name, program, self, self._transmit, self.random(name), key)
        board.files.contents[TABLE_FILE] = bytes((table,))
        board.power_on()
        self.ether.join(board.radio)
        self.boards.append(board)
        return board

    def _transmit(self, packet: Packet) -> None:
        self._launch(packet)
        if self.duplication and self._echoes.random() < self.duplication:
            start = packet.end + self._echoes.randrange(_LATEST_DUPLICATE)
            end = start + airtime(packet.data)
            self._launch(replace(packet, start=start, end=end, collided=False, heard_by=[]))

    def _launch(self, packet: Packet) -> None:
        self.ether.transmit(packet)
        self.at(packet.end, self._deliver)

    def _deliver(self) -> None:
        self.ether.deliver(self.now)
