"""The bridge: each frame on the air becomes a line on USB serial. It never transmits.

docs/gateway.md gives the lines. All that a computer can change here is the table.
"""

from struct import pack_into
from typing import TYPE_CHECKING, Protocol

from boardkit.settings import V1
from bridge_node.spell_thumb import spell_in_hex
from protocol.frames import MAX_FRAME, TABLES
from protocol.tuning import tune

if TYPE_CHECKING:
    from boardkit.hardware import Display
    from protocol.tuning import Radio

    class Receiver(Radio, Protocol):
        def receive_full(self) -> tuple[bytes, int, int] | None: ...

    class Uart(Protocol):
        def read(self, count: int, /) -> bytes | None: ...

        def write(self, data: bytes | bytearray, /) -> object: ...


# Frames come far faster than serial carries them when a whole table presses at once.
QUEUE_V2 = 254  # the firmware's limit
QUEUE_V1 = 80  # what the heap allows
BANNER_EVERY_MS = 1000
RECORD_FORMAT = ">BHIB64s"  # table, counter, microseconds, -dBm, frame
HEAD_SIZE = 8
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
        self._record = bytearray(HEAD_SIZE + MAX_FRAME)
        self._line = bytearray(b"F " * (1 + HEAD_SIZE + MAX_FRAME))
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
        pack_into(RECORD_FORMAT, self._record, 0, self._table, self._count, micros, -rssi, frame)
        size = HEAD_SIZE + len(frame)
        check = spell_in_hex(self._line, self._record, size)
        self._uart.write(self._line[: 2 + 2 * size])
        self._uart.write(b" %04x\n" % check)
