"""The bridge: each frame on the air becomes a line on USB serial. It transmits only when asked.

docs/serial-line.md gives the lines, and the requests that a computer may make.
"""

from collections.abc import Callable
from struct import pack, pack_into
from typing import TYPE_CHECKING, Protocol

from boardkit.settings import V1
from bridge_node.septets_thumb import join_septets
from bridge_node.spell_thumb import spell_in_hex
from protocol.bridge_requests import (
    ACKNOWLEDGEMENTS,
    DEALING,
    ESCAPE,
    ESCAPED_ESCAPE,
    ESCAPED_LINE_FEED,
    LAST_PIECE,
    LAST_PIECE_TWICE,
    LONGEST_REQUEST,
    OPEN,
    OPEN_MS,
    PACK,
    PACKED,
    PIECE,
    REQUEST_CHECK_SIZE,
    REQUEST_HEAD_SIZE,
    REQUEST_MARK,
    SEQUENCE_MASK,
    SHORTEST_REQUEST,
)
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
# A V1 takes 4 ms to move a full queue up, and a crowd's resends would keep it full for ever.
# For a dealer it holds one move from each of a crowd, and no more.
QUEUE_V1_DEALING = 15
BANNER_EVERY_MS = 1000
RECORD_FORMAT = ">BHIB64s"  # table, counter, microseconds, -dBm, frame
HEAD_SIZE = 8
BYTES_FORMAT = "64s"  # a copy for the assembler, which on a V1 can be given only a bytearray
BANNER = b"bittable-bridge 1 table %02d count %04x\n"
TUNE_COMMAND = b"#table %02d\n"
LINE_FEED = 10
# Players resend faster than serial carries frames, and an answer must not wait behind the copies.
REPEAT_MS = 60
REPEATS_KEPT = 4 if V1 else 32


class BridgeNode:
    def __init__(
        self,
        radio: "Receiver",
        uart: "Uart",
        display: "Display",
        table: int,
        reset: Callable[[], None],
    ) -> None:
        self._reset = reset
        self._queue = QUEUE_V1 if V1 else QUEUE_V2
        self._radio = radio
        self._uart = uart
        self._display = display
        self._count = self._table = self._light = 0
        self._open_until = self._sequence = self._forget_at = self._packs = 0
        self._typed = self._frame = b""
        self._forwarded: list[bytes] = []  # the latest frames, while open
        self._record = bytearray(HEAD_SIZE + MAX_FRAME)
        self._line = bytearray(b"F " * (1 + HEAD_SIZE + MAX_FRAME))
        display.show("B")
        self._listen_to(table, self._queue)

    def _listen_to(self, table: int, queue: int) -> None:
        if table != self._table or queue != self._queue:
            self._table, self._queue = table, queue
            tune(self._radio, table, queue)
            while self._radio.receive_full():  # the last table's frames are still queued
                pass
        self._banner_at = 0

    def step(self, now: int) -> object:
        typed = self._uart.read(LONGEST_REQUEST)
        if typed:
            self._read(self._typed + typed if self._typed else typed, now)
        if now >= self._banner_at:
            if now >= self._open_until and self._queue == QUEUE_V1_DEALING:
                self._reset()  # only a fresh heap is sure to have room for the long queue
            self._banner_at = now + BANNER_EVERY_MS
            self._uart.write(BANNER % (self._table, self._count))
        heard = self._radio.receive_full()
        light = 9 if heard else 0
        if light != self._light:
            self._light = light
            self._display.set_pixel(4, 4, light)
        forwarded = self._forwarded
        if not heard:
            if forwarded and now >= self._forget_at:
                forwarded.clear()
        elif now >= self._open_until:
            self._packs = 0
            self._forward(*heard)
        elif heard[0] not in forwarded:
            self._forward(*heard)
            if not forwarded:
                self._forget_at = now + REPEAT_MS
            elif len(forwarded) == REPEATS_KEPT:
                forwarded.pop(0)
            forwarded.append(heard[0])
        return heard or typed

    def _read(self, typed: bytes, now: int) -> None:
        """Searching takes a V1 milliseconds, and a request nearly always comes by itself."""
        if typed[-1] == LINE_FEED and self._serve(typed, now):
            typed = b""
        elif b"\n" in typed:
            lines = typed.split(b"\n")
            typed = lines.pop()
            for line in lines:
                start = line.rfind(b"#")  # a whole line counts after the stump of another
                if start >= 0:
                    self._obey(line[start:] + b"\n", now)
        self._typed = typed[-LONGEST_REQUEST:] if len(typed) > LONGEST_REQUEST else typed

    def _obey(self, line: bytes, now: int) -> None:
        if line.startswith(b"#t"):
            for table in range(1, TABLES + 1):
                if line == TUNE_COMMAND % table:
                    self._open_until = 0
                    self._listen_to(table, self._queue)
        else:
            self._serve(line, now)

    def _serve(self, line: bytes, now: int) -> bool:
        """Whether the line is a request that passes its check."""
        record, size = self._record, len(line)
        if not SHORTEST_REQUEST <= size <= LONGEST_REQUEST or line[0] != REQUEST_MARK:
            return False
        pack_into(BYTES_FORMAT, record, 0, line)
        end = join_septets(record, size - 2) - REQUEST_CHECK_SIZE
        if spell_in_hex(self._line, record, end) != record[end] << 8 | record[end + 1]:
            return False
        sequence = record[0] & SEQUENCE_MASK
        kind, argument, piece = record[0] - sequence, record[1], record[REQUEST_HEAD_SIZE:end]
        advance = sequence - self._sequence & SEQUENCE_MASK  # 0 for a resend
        if kind == OPEN and 0 < argument <= TABLES:
            self._listen_to(argument, QUEUE_V1_DEALING if V1 and piece == DEALING else self._queue)
        elif not PIECE <= kind <= LAST_PIECE_TWICE or now >= self._open_until or advance > 1:
            return True
        self._uart.write(ACKNOWLEDGEMENTS[sequence])  # first, so the next request comes meanwhile
        self._sequence = sequence
        self._open_until = now + OPEN_MS
        if kind in (OPEN, PACK):
            self._packs = kind == PACK
        elif advance:
            self._frame = self._frame[:argument] + piece
            if kind >= LAST_PIECE:
                self._radio.send_bytes(self._frame)
                if kind == LAST_PIECE_TWICE:
                    self._radio.send_bytes(self._frame)
        return True

    def _forward(self, frame: bytes, rssi: int, micros: int) -> None:
        self._count = self._count + 1 & 0xFFFF
        pack_into(RECORD_FORMAT, self._record, 0, self._table, self._count, micros, -rssi, frame)
        size = HEAD_SIZE + len(frame)
        check = spell_in_hex(self._line, self._record, size)
        if self._packs:
            record = bytes(self._record[:size]) + pack(">H", check)
            record = record.replace(ESCAPE, ESCAPED_ESCAPE).replace(b"\n", ESCAPED_LINE_FEED)
            self._uart.write(PACKED + record + b"\n")
        else:
            self._uart.write(self._line[: 2 + 2 * size])
            self._uart.write(b" %04x\n" % check)
