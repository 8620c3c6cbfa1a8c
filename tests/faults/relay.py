"""A table that is split between a laptop and the real air, with a faulty cable between them.

The bridge runs its real program. Only its two assembler functions are replaced.
"""

import sys
from collections import Counter, deque
from types import SimpleNamespace
from unittest.mock import patch

from bittable.simulator.radio import VirtualRadio
from bittable.simulator.relay import Relay
from bittable.simulator.room import Room
from bittable.simulator.units import MS, US
from gateway.bridge.lines import CHECK_MODULUS
from protocol.bridge_requests import LONGEST_REQUEST
from tests.faults.promises import Promise

_POLL_MS = 4
_START_MS = 600
_BYTE_TIME = 87 * US
_STEP = 1000 * US  # between a V1's and a V2's


def _spell_in_hex(line, record, size):
    line[2 : 2 + 2 * size] = record[:size].hex().encode()
    return int.from_bytes(record[:size]) % CHECK_MODULUS


def _join_septets(record, size):
    bits = "".join(f"{septet & 0x7F:07b}" for septet in record[1 : 1 + size])
    made = len(bits) // 8
    record[:made] = bytes(int(bits[8 * n : 8 * n + 8], 2) for n in range(made))
    return made


_THUMB = {
    "bridge_node.spell_thumb": SimpleNamespace(spell_in_hex=_spell_in_hex),
    "bridge_node.septets_thumb": SimpleNamespace(join_septets=_join_septets),
}
with patch.dict(sys.modules, _THUMB):
    from bridge_node.node import BridgeNode


class _LaptopRoom(Room):
    """It has an air of its own, and keeps the real room's time."""

    def __init__(self, real, seed):
        self._real = real
        super().__init__(f"{seed}/laptop")
        self._numbers, self.at = real._numbers, real.at

    now = property(lambda self: self._real.now, lambda self, now: None)


class _BridgeRadio(VirtualRadio):
    def receive_full(self):
        frame = self.receive_bytes()
        return frame and (frame, -50, 0)


class SplitRoom(Room):
    """Either the first dealer or none is on the laptop, and so are some of the players."""

    def __init__(self, plan, laptop_deals=None):
        super().__init__(plan.seed, plan.loss, plan.duplication)
        self.laptop = _LaptopRoom(self, plan.seed)
        self._random = self.random("split")
        self._laptop_deals = self._random.random() < 0.6 if laptop_deals is None else laptop_deals
        self._share = self._random.choice((0, 0.3) if self._laptop_deals else (0.3, 1))
        self.cable = Cable(self, plan.key, self._laptop_deals)

    def add_dealer(self, **options):
        there, self._laptop_deals = self._laptop_deals, False
        return (self.laptop if there else super()).add_dealer(**options)

    def add_player(self, **options):
        there = self._random.random() < self._share
        return (self.laptop if there else super()).add_player(**options)

    def watch(self, observer, storm):
        """The spectator is the laptop's, as the radio log of `bittable play` is."""
        self.ether.leave(observer.bridge)
        observer.bridge = self.laptop.listen(lambda frame, ms, rssi: None)
        self.laptop.ether.taps += self.ether.taps[:1]
        self.cable.start(storm, observer.tally)


class Cable:
    """A bridge with a V1's UART. Bytes are lost or damaged on the way, and it gets unplugged."""

    def __init__(self, room, key, deals):
        self.relay = Relay(room.laptop, key=key, deals=deals)
        self._room, self._random = room, room.random("cable")
        self._radio = _BridgeRadio("real-bridge", self._transmit, self._spend, lambda: None)
        self._node, self._started_ms, self._busy_until = None, 0, 0
        self._down, self._up = b"", deque()
        self._asked = Counter()  # frames given to the requester, and not yet on the air
        self._spoilage = self._random.choice((0, 0.02, 0.2))  # of the pieces that cross
        self._unplugging_ms = self._random.choice((8000, 30_000, 1e9))
        room.ether.join(self._radio)
        take = self.relay.queue.take

        def count(now):
            if frame := take(now):
                self._asked[frame] += 1 + self.relay.requests.twice
            return frame

        self.relay.queue.take = count

    def start(self, storm, tally):
        self._storm, self._tally = storm, tally
        self._plug_in()
        self._poll()

    def _plug_in(self):
        self._room.after(_START_MS, self._boot)

    def _boot(self):
        screen = SimpleNamespace(show=lambda text: None, set_pixel=lambda x, y, level: None)
        self._node, self._started_ms = BridgeNode(self._radio, self, screen, 1, None), self._room.ms
        self.relay.plug_in()
        self._room.after(self._random.expovariate(1 / self._unplugging_ms), self._unplug)

    def _unplug(self):
        """Or only its reset button, which the laptop is not told of."""
        if self._storm.raging:
            self._tally["unplug"] += 1
            self._node, self._radio.tuning, self._down = None, None, b""
            self._up.clear()
            if self._random.random() < 0.7:
                self.relay.unplug()
            self._room.after(8000 * self._random.random() ** 3, self._plug_in)

    def _poll(self):
        now = self._room.now
        self._busy_until = max(self._busy_until, now)
        while self._node and self._busy_until < now + _POLL_MS * MS:
            self._spend(_STEP)
            if not self._node.step(int(self._room.ms - self._started_ms)):
                self._busy_until -= _STEP
                break
        while self._up and self._up[0][0] <= now:
            self.relay.receive_bytes(self._spoil(self._up.popleft()[1]))
        if (line := self.relay.bytes_to_send()) and self._node:
            self._down += self._spoil(line)
            Promise.RELAY.require(len(self._down) <= LONGEST_REQUEST, "the UART overflowed")
        self._room.after(_POLL_MS, self._poll)

    def _spoil(self, data):
        if not self._storm.raging or self._random.random() >= self._spoilage:
            return data
        self._tally["serial faults"] += 1
        at, random = self._random.randrange(len(data)), self._random
        damaged = data[:at] + random.randbytes(1) + data[at + 1 :]
        return random.choice((b"", data[:at], data[at:], data[:at] + data[at + 1 :], damaged))

    def _transmit(self, packet):
        Promise.RELAY.require(self._asked[packet.data], "not asked for, or twice", packet.data)
        self._asked[packet.data] -= 1
        self._tally["frames relayed"] += 1
        self._room._transmit(packet)

    def _spend(self, cycles):
        self._busy_until += cycles
        return self._busy_until

    # The bridge's UART

    def read(self, count):
        data, self._down = self._down[:count], self._down[count:]
        return data

    def write(self, data):
        self._up.append((self._spend(len(data) * _BYTE_TIME), bytes(data)))
