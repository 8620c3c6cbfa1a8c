"""Runs unmodified micro:bit V1 and V2 hex files on emulated boards that share a radio."""

from bittable.simulator.ether import Packet
from bittable.simulator.parts.keypad import Keypad
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.parts.ssd1306 import Ssd1306

from .board import Board
from .cpu import Fault
from .room import Room

__all__ = ["Board", "Fault", "Keypad", "Packet", "Room", "SdCard", "Ssd1306"]
