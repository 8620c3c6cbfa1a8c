"""Joins a room's virtual air to the real air, through a bridge micro:bit. It does no I/O.

Whatever owns the serial port calls `plug_in` and `unplug`. In between, whenever bytes come and
otherwise every few ms, it runs the room up to the present, passes what came to `receive_bytes`,
and writes `bytes_to_send()`. The relay's time is the room's.
"""

from collections import deque

from bittable.simulator.bridge_problems import BridgeProblem, RealAir
from bittable.simulator.ether import Packet, kind_of
from bittable.simulator.radio import Listener, table_tuning
from bittable.simulator.room import Room
from bittable.simulator.send_queue import FOR_EVERYONE, SendQueue
from gateway.bridge.damage import Damage
from gateway.bridge.lines import LINE_VERSION, Banner, FrameLine, LineReader
from gateway.bridge.requests import Requester
from protocol import frames
from protocol.short import ShortForm

NAME = "bridge"  # on the virtual air, the sender of all that real boards say
TICK_MS = 4  # how often its owner should call it when no bytes come
ANSWER_WAIT_MS = 4000  # time for a bridge to start, write a banner and answer
# A crowd's resends collide with a quarter of the answers. Asking again costs a V1 bridge 20 ms,
# and a second copy only one.
CROWD = 3  # frames from real players
CROWD_MS = 150

UNPLUGGED = "The bridge is unplugged. Plug it in to go on."
SILENT = BridgeProblem.SILENT.advice()
OTHER_VERSION = BridgeProblem.OTHER_VERSION.advice()
OLD_BRIDGE = BridgeProblem.OLD_BRIDGE.advice()
UNPACKED_LINES = 8  # in a row, after the bridge was asked to pack them; a few may be on their way


class Relay:
    def __init__(self, room: Room, table: int = 1, key: bytes = b"", deals: bool = True) -> None:
        """`deals` is whether the dealer is in this room. The key only serves `warning`."""
        self.lines = LineReader()
        self.queue = SendQueue()
        self.requests = Requester(table, deals, self._next_frame, packs=True)
        self._room, self._table, self._tuning = room, table, table_tuning(table)
        self._real_air = RealAir(table, key, deals)
        self._damage = Damage()
        self._short = ShortForm()
        self._short_copy: bytes | None = None  # of the frame that went last
        self._is_plugged_in = False
        self._version: int | None = None  # of the bridge's lines, once it has written one
        self._answered_at = 0.0
        self._unpacked = 0
        self._own_session = b""  # the virtual dealer's, if there is one
        self._own_tokens: deque[bytes] = deque(maxlen=4 * frames.SEATS)  # the virtual players'
        self._askers: deque[bytes] = deque(maxlen=frames.SEATS)  # real players not yet answered
        self._heard_at = deque([-float(CROWD_MS)] * CROWD, maxlen=CROWD)
        self._deals = deals
        room.ether.join(Listener(NAME, table, self._queue_frame))

    def plug_in(self) -> None:
        self.lines = LineReader()
        self._is_plugged_in, self._version = True, None
        self._answered_at = self._room.ms

    def unplug(self) -> None:
        self._is_plugged_in, self._version = False, None
        self.requests.close()

    @property
    def trouble(self) -> str:
        """Why real boards cannot be reached, in words for the host. Empty if they can."""
        if not self._is_plugged_in:
            return UNPLUGGED
        if self._version not in (None, LINE_VERSION):
            return OTHER_VERSION
        if self.requests.is_open or self._room.ms < self._answered_at + ANSWER_WAIT_MS:
            return ""
        return SILENT

    @property
    def warning(self) -> str:
        """What is wrong with the boards that the bridge hears, if anything."""
        if self._version and self._damage.is_going_on(self._room.ms):
            return BridgeProblem.DAMAGED.advice()
        if not self.requests.is_open:
            return ""
        is_old = self._unpacked >= UNPACKED_LINES
        return self._real_air.warning(self._room.ms) or OLD_BRIDGE * is_old

    def receive_bytes(self, data: bytes) -> None:
        for line in self.lines.feed(data):
            if isinstance(line, Banner):
                self._version = line.version
            else:
                self._version = LINE_VERSION
                is_asked = self.requests.is_packing and not line.packed
                self._unpacked = self._unpacked + 1 if is_asked else 0
                self._pass_on(line)
        self._damage.note(self.lines, self._room.ms)
        for sequence in self.lines.acknowledged:
            self.requests.acknowledge(sequence)
            self._answered_at = self._room.ms

    def bytes_to_send(self) -> bytes:
        """Nothing goes to a board until it has shown itself to be a bridge."""
        self.requests.twice = self._deals and self._room.ms < self._heard_at[0] + CROWD_MS
        return self.requests.bytes_to_send(self._room.ms) if self._version == LINE_VERSION else b""

    def _next_frame(self) -> bytes | None:
        frame, self._short_copy = self._short_copy, None
        if not frame and (frame := self.queue.take(self._room.ms)):
            self._short_copy = self._short.copy_of(frame)
        return frame

    def _pass_on(self, line: FrameLine) -> None:
        if line.table != self._table:
            return
        frame, now = line.frame, self._room.now
        if frame.startswith(frames.SHORT_START):
            frame = self._short.take(frame)
            if frame == line.frame:  # another dealer's copy of a frame that is also heard whole
                return
        self._heard_at.append(self._room.ms)
        self._real_air.receive_frame(frame, self._room.ms)
        if (token := frame[frames.TOKEN_AT : frames.WANT_AT]) not in self._askers:
            self._askers.append(token)
        packet = Packet(NAME, self._tuning, frame, now, now, relayed=True)
        self._room.ether.hand_over(packet, line.rssi)

    def _queue_frame(self, packet: Packet, rssi: int) -> None:
        frame = packet.data
        if packet.relayed or len(frame) < frames.HEADER_SIZE:
            return
        session = frame[frames.SESSION_AT : frames.SERIAL_AT]
        token = frame[frames.TOKEN_AT : frames.WANT_AT]
        kind = kind_of(frame)
        if kind < frames.JOIN:
            self._own_session = session
            awaited = kind not in FOR_EVERYONE and token not in self._own_tokens
            if asked := awaited and token in self._askers:
                self._askers.remove(token)
            self.queue.add(frame, self._room.ms, awaited, asked)
        elif session != self._own_session:
            self.queue.add(frame, self._room.ms)
        elif token not in self._own_tokens:  # its dealer is here, and has heard it
            self._own_tokens.append(token)
