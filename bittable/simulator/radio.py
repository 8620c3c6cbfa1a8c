"""A board's radio, as the firmware's `radio` module behaves: blocking sends and a byte pool."""

from collections import deque
from collections.abc import Callable

from bittable.simulator.ether import Packet, Tuning, kind_of, token_in
from bittable.simulator.units import US
from protocol.frames import JOIN
from protocol.tuning import tune

_ADDRESS = 0x75626974
_RAMP_UP = 140 * US
_BYTE_TIME = 8 * US
_FRAMING = 9  # preamble, address, length and CRC bytes
_QUEUE_OVERHEAD = 6  # bytes for each frame
_HANDLING = 300 * US  # what a board's code spends on a frame that it takes


def airtime(frame: bytes) -> int:
    return (len(frame) + _FRAMING) * _BYTE_TIME


class VirtualRadio:
    """`spend(cycles)` takes up the board's time, and returns the time that it then is."""

    def __init__(
        self,
        name: str,
        transmit: Callable[[Packet], None],
        spend: Callable[[int], int],
        on_frame: Callable[[], None],
    ) -> None:
        self.name = name
        self.tuning: Tuning | None = None  # None while off
        self.overflowed = 0
        self.is_dozing = False
        """It then misses the frames that have another token than the one that it last sent."""
        self.is_answered = False
        """The last that it sent was a JOIN, and its seat has come since, so no resend is due."""
        self._token, self._is_calling = b"", False
        self.sent_at = -(1 << 62)
        self._transmit, self._spend, self._on_frame = transmit, spend, on_frame
        self._length = self._room = 0
        self._queue: deque[bytes] = deque()
        self._deaf: deque[tuple[int, int]] = deque(maxlen=32)  # the latest sends

    @property
    def has_frames(self) -> bool:
        return bool(self._queue)

    def config(self, *, length: int, queue: int, channel: int, group: int) -> None:
        self.tuning = Tuning(channel, 0, _ADDRESS, group)
        self._length = length
        self._room = queue * (length + _QUEUE_OVERHEAD)
        self._queue.clear()

    def receive_bytes(self) -> bytes | None:
        if not self._queue:
            return None
        frame = self._queue.popleft()
        self._room += len(frame) + _QUEUE_OVERHEAD
        self._spend(_HANDLING)
        return frame

    def send_bytes(self, frame: bytes, /) -> None:
        assert self.tuning, "the radio is off"
        data = bytes(frame[: self._length])  # the firmware cuts a long frame silently
        self._token, self.is_answered = token_in(data), False
        self._is_calling = bool(self._token) and kind_of(data) == JOIN
        start = self._spend(_HANDLING + _RAMP_UP)
        end = self._spend(airtime(data))
        self.sent_at = self._spend(_RAMP_UP)
        self._deaf.append((start - _RAMP_UP, self.sent_at))
        self._transmit(Packet(self.name, self.tuning, data, start, end))

    def hears(self, packet: Packet) -> bool:
        if self.is_dozing and packet.token and packet.token != self._token:
            return False
        if packet.tuning != self.tuning or len(packet.data) > self._length:
            return False
        if packet.relayed or packet.start >= self.sent_at:
            return True
        return not any(start < packet.end and packet.start < end for start, end in self._deaf)

    def receive(self, packet: Packet, rssi: int) -> None:
        size = len(packet.data) + _QUEUE_OVERHEAD
        if size > self._room:
            self.overflowed += 1  # the newest is the one lost
            return
        self._room -= size
        self._queue.append(packet.data)
        if self._is_calling and packet.token == self._token:
            self.is_answered = True
        self._on_frame()


def table_tuning(table: int) -> Tuning:
    """What a board's radio is set to at that table."""
    radio = VirtualRadio("", lambda packet: None, lambda cycles: 0, lambda: None)
    tune(radio, table, 1)
    assert radio.tuning
    return radio.tuning


class Listener:
    """Hears a table as a bridge does, and never sends."""

    def __init__(self, name: str, table: int, on_packet: Callable[[Packet, int], None]) -> None:
        self.name = name
        self._tuning = table_tuning(table)
        self._on_packet = on_packet

    def hears(self, packet: Packet) -> bool:
        return packet.tuning == self._tuning

    def receive(self, packet: Packet, rssi: int) -> None:
        self._on_packet(packet, rssi)
