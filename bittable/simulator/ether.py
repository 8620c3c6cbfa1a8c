"""The air that the radios share: airtime, collisions and loss."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import NamedTuple, Protocol

from bittable.simulator.units import US
from protocol import frames

LOG_PACKETS = 20_000
_SHORTEST_PACKET = 40 * US
_SHORTEST_NOTICE = 140 * US + _SHORTEST_PACKET  # from keying a transmitter to a packet's end


def kind_of(frame: bytes) -> int:
    return frame[frames.KIND_AT] & ~frames.LOCKED


def token_in(frame: bytes) -> bytes:
    """Of the one player whom it concerns. Empty if it may concern any."""
    if len(frame) < frames.WANT_AT or not frame.startswith(frames.FRAME_START):
        return b""
    is_private = kind_of(frame) == frames.SEAT_FRAME or kind_of(frame) >= frames.JOIN
    return frame[frames.TOKEN_AT : frames.WANT_AT] if is_private else b""


class Tuning(NamedTuple):
    channel: int
    mode: int
    address: int
    group: int


@dataclass
class Packet:
    sender: str
    tuning: Tuning
    data: bytes
    start: int
    end: int
    collided: bool = False
    heard_by: list[str] = field(default_factory=list)
    relayed: bool = False
    """It has crossed the real air already, so here it takes no time and meets no other."""

    @cached_property
    def token(self) -> bytes:
        return token_in(self.data)


class Receiver(Protocol):
    name: str

    def hears(self, packet: Packet) -> bool: ...

    def receive(self, packet: Packet, rssi: int) -> None: ...


class Ether:
    """Packets that overlap on one channel are lost to everyone, whatever their addresses."""

    def __init__(self, random: Random, loss: float) -> None:
        self.loss = loss  # the chance that one receiver misses one packet
        self.blocks: Callable[[Packet, str], bool] = lambda packet, receiver: False
        self.rssi = -50
        self.log: deque[Packet] = deque(maxlen=LOG_PACKETS)  # the latest
        self.taps: list[Callable[[Packet], None]] = []  # told of each packet once it has ended
        self.keyed: set[str] = set()  # transmitters about to start
        self._random = random
        self._receivers: dict[str, Receiver] = {}
        self._in_flight: list[Packet] = []

    def join(self, receiver: Receiver) -> None:
        self._receivers[receiver.name] = receiver

    def leave(self, name: str) -> None:
        self._receivers.pop(name, None)
        self.keyed.discard(name)

    def transmit(self, packet: Packet) -> None:
        self.keyed.discard(packet.sender)
        for other in self._in_flight:
            overlap = other.start < packet.end and packet.start < other.end
            if overlap and other.tuning.channel == packet.tuning.channel:
                other.collided = packet.collided = True
        self._in_flight.append(packet)
        self.log.append(packet)

    def horizon(self, first_activity: int) -> int:
        """How far the boards can run, each on its own, without overrunning a packet's end."""
        end = first_activity + (_SHORTEST_PACKET if self.keyed else _SHORTEST_NOTICE)
        for packet in self._in_flight:
            end = min(end, packet.end)
        return end

    def deliver(self, now: int) -> None:
        for packet in [packet for packet in self._in_flight if packet.end <= now]:
            self._in_flight.remove(packet)
            self.hand_over(packet, self.rssi)

    def hand_over(self, packet: Packet, rssi: int) -> None:
        """To each receiver that gets it, now that it has ended."""
        for name, receiver in self._receivers.items():
            if packet.collided or not receiver.hears(packet) or self.blocks(packet, name):
                continue
            if self._random.random() >= self.loss:
                packet.heard_by.append(name)
                receiver.receive(packet, rssi)
        for tap in self.taps:
            tap(packet)
