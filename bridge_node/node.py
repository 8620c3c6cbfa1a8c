"""The bridge: each frame on the air becomes a line on USB serial. It never transmits.

docs/gateway.md gives the lines. All that a computer can change here is the table.
"""

from struct import pack, unpack
from typing import TYPE_CHECKING, Protocol

from boardkit.settings import V1
from protocol.frames import TABLES
from protocol.tuning import tune

if TYPE_CHECKING:
    from boardkit.hardware import Display
    from protocol.tuning import Radio

    class Receiver(Radio, Protocol):
        def receive_full(self) -> tuple[bytes, int, int] | None: ...

    class Uart(Protocol):
        def read(self, count: int, /) -> bytes | None: ...

        def write(self, data: bytes, /) -> object: ...


# Frames come far faster than serial carries them when a whole table presses at once.
QUEUE_V2 = 254  # the firmware's limit
QUEUE_V1 = 80  # what the heap allows
BANNER_EVERY_MS = 1000
CHECK_MODULUS = 65521  # a prime, so the check depends on every byte and on its place
BANNER = b"bittable-bridge 1 table %02d count %04x\n"
TUNE_COMMAND = b"#table %02d\n"
TUNE_COMMAND_SIZE = 10


class BridgeNode:
    def __init__(self, radio: "Receiver", uart: "Uart", display: "Display", table: int) -> None:
        self._radio = radio
        self._uart = uart
        self._display = display
        self._count = self._table = 0
        self._typed = b""
        display.show("B")
        self._listen_to(table)

    def _listen_to(self, table: int) -> None:
        if table != self._table:
            self._table = table
            tune(self._radio, table, QUEUE_V1 if V1 else QUEUE_V2)
            while self._radio.receive_full():  # the last table's frames are still queued
                pass
        self._banner_at = 0

    def step(self, now: int) -> object:
        typed = self._uart.read(32)
        if typed:
            self._obey(self._typed + typed)
        if now >= self._banner_at:
            self._banner_at = now + BANNER_EVERY_MS
            self._uart.write(BANNER % (self._table, self._count))
        heard = self._radio.receive_full()
        self._display.set_pixel(4, 4, 9 if heard else 0)
        if heard:
            self._forward(*heard)
        return heard or typed

    def _obey(self, typed: bytes) -> None:
        self._typed = typed[1 - TUNE_COMMAND_SIZE :]
        if b"#t" in typed:
            for table in range(1, TABLES + 1):
                if TUNE_COMMAND % table in typed:
                    self._listen_to(table)

    def _forward(self, frame: bytes, rssi: int, micros: int) -> None:
        self._count = self._count + 1 & 0xFFFF
        record = pack(">BHIB", self._table, self._count, micros, -rssi) + frame
        # Formatting two bytes at a time is the quickest way to hex that the firmware has.
        pairs, odd = divmod(len(frame), 2)
        layout = b"F %04x%04x%04x%04x " + b"%04x" * pairs + b"%02x" * odd
        self._uart.write(layout % unpack(">%dH" % (4 + pairs) + "B" * odd, record))
        self._uart.write(b" %04x\n" % (int.from_bytes(record, "big") % CHECK_MODULUS))
