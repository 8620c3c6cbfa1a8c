"""Boards that share one clock and one ether."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from random import Random

from bittable.simulator.ether import Ether
from bittable.simulator.units import MS

from .board import Board
from .models import MODELS


class Room:
    """The same seed and the same calls give the same run, to the instruction."""

    def __init__(self, seed: int = 0, loss: float = 0.0, cycles_per_instruction: int = 1) -> None:
        if not 0 <= loss <= 1 or cycles_per_instruction < 1:
            raise ValueError("loss is from 0 to 1, and cycles_per_instruction is at least 1")
        self.cycles_per_instruction = cycles_per_instruction
        self.ether = Ether(Random(f"{seed}/ether"), loss)
        self.boards: list[Board] = []
        self.now = 0
        self._seed = seed

    @property
    def ms(self) -> float:
        return self.now / MS

    def add(self, hex_path: str | Path, name: str | None = None, version: int = 2) -> Board:
        return self.add_hex(Path(hex_path).read_text(), name, version)

    def add_hex(self, hex_text: str, name: str | None = None, version: int = 2) -> Board:
        if version not in MODELS:
            raise ValueError(f"a micro:bit is version 1 or 2, not {version!r}")
        name = name or f"board{len(self.boards)}"
        if any(board.name == name for board in self.boards):
            raise ValueError(f"there is already a board called {name}")
        random = Random(f"{self._seed}/board/{name}")
        self.boards.append(Board(self, name, hex_text, MODELS[version], random))
        return self.boards[-1]

    def run(self, ms: float) -> None:
        end = self.now + round(ms * MS)
        while self.now < end:
            stop = end
            if len(self.boards) > 1:
                first = min(board.next_activity for board in self.boards)
                stop = min(end, self.ether.horizon(max(first, self.now)))
            for board in self.boards:
                board.run_until(stop)
            self.now = stop
            self.ether.deliver(stop)

    def run_until(self, done: Callable[[], object], timeout_ms: float = 10_000) -> None:
        """Run until `done()` is true, asking every 5 ms; raise TimeoutError if it never is."""
        deadline = self.ms + timeout_ms
        while not done():
            if self.ms >= deadline:
                tails = {board.name: board.serial[-300:] for board in self.boards}
                raise TimeoutError(f"not done after {timeout_ms} ms; serial output: {tails}")
            self.run(5)
