"""The part of the firmware's `microbit` module that the nodes use. Types only."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Pin(Protocol):
    PULL_UP: int

    def read_digital(self) -> int: ...

    def write_digital(self, level: int, /) -> None: ...

    def set_pull(self, pull: int, /) -> None: ...


class Button(Protocol):
    def is_pressed(self) -> bool: ...

    def get_presses(self) -> int: ...


class Logo(Protocol):
    def is_touched(self) -> bool: ...


class Display(Protocol):
    def set_pixel(self, x: int, y: int, brightness: int, /) -> None: ...

    def show(self, character: str, /) -> None: ...

    def scroll(self, text: str, /) -> None: ...


class I2c(Protocol):
    def init(self, freq: int) -> None: ...

    def read(self, address: int, count: int, /) -> bytes: ...

    def write(self, address: int, data: bytes | bytearray, /) -> None: ...


class Spi(Protocol):
    def init(self, baudrate: int) -> None: ...

    def read(self, count: int, filler: int, /) -> bytes: ...

    def write(self, data: bytes | bytearray | memoryview, /) -> None: ...

    def write_readinto(
        self, data: bytes | bytearray | memoryview, into: bytearray | memoryview, /
    ) -> None: ...


class Board(Protocol):
    """Other pins are fetched by the names in the settings."""

    @property
    def button_a(self) -> Button: ...
    @property
    def button_b(self) -> Button: ...
    @property
    def pin_logo(self) -> Logo: ...
    @property
    def pin14(self) -> Pin: ...
    @property
    def display(self) -> Display: ...
    @property
    def i2c(self) -> I2c: ...
    @property
    def spi(self) -> Spi: ...

    @property
    def running_time(self) -> Callable[[], int]: ...


class Firmware(Board, Protocol):
    """And what only the main loop may call."""

    def sleep(self, ms: int, /) -> None: ...

    def reset(self) -> None: ...


class Node(Protocol):
    def step(self, now: int) -> object:
        """Do a little work and return; something true asks for another step without a rest."""


OpenFile = Callable[[str, str], AbstractContextManager[Any]]
