"""Commands and sector writes for an SD card on SPI: the part of the driver that stays loaded.

Whatever may have to wait is a generator, which yields so that the dealer can serve the radio.
Its owner keeps `now` up to date. A card that fails raises OSError, with words for the screen.
"""

from collections.abc import Generator
from struct import pack, pack_into
from typing import TYPE_CHECKING

from boardkit.settings import ON_BOARD
from dealer_node.storage.formats import SECTOR

if ON_BOARD:
    from dealer_node.storage.crc_thumb import thumb_crc16
else:
    from binascii import crc_hqx

if TYPE_CHECKING:
    from boardkit.hardware import Pin, Spi

IDLE_BYTE = 0xFF  # sent whenever reading; a card sends it when it has nothing to say
DATA_TOKEN = 0xFE
NO_ANSWER = "Card not answering"

STATUS_IDLE = 1

_GO_IDLE = 0
_SEND_STATUS = 13
_WRITE_BLOCK = 24
_REPLY_WITHIN_BYTES = 9
_DATA_ACCEPTED = 0x05
_WAIT_MS = 1000  # the standard allows 100 ms for a read, and 500 ms of being busy
_POLLS_A_STEP = 12
_RESET_TRIES = 10


class CardBus:
    def __init__(self, spi: "Spi", select: "Pin") -> None:
        self.spi = spi
        self.select = select
        self.now = 0
        self.address_shift = 0  # 9 for a card of up to 2 GB, which counts bytes and not sectors

    def _read_byte(self) -> int:
        return self.spi.read(1, IDLE_BYTE)[0]

    def deselect(self) -> None:
        self.select.write_digital(1)
        self._read_byte()  # a card lets go of its output only at the next clock

    def command(self, number: int, argument: int) -> int:
        """Return the card's status byte, or IDLE_BYTE. The card is left selected."""
        frame = pack(">BI", 0x40 | number, argument)
        crc = 0
        for byte in frame:  # CRC-7, kept in the top seven bits
            crc ^= byte
            for _ in range(8):
                crc = (crc << 1 ^ 0x112) if crc & 0x80 else crc << 1
        self.deselect()
        self.select.write_digital(0)
        self.spi.write(pack("B5sB", IDLE_BYTE, frame, crc | 1))
        for _ in range(_REPLY_WITHIN_BYTES):
            status = self._read_byte()
            if status < 0x80:
                return status
        return IDLE_BYTE

    def request(self, number: int, argument: int) -> Generator[None, None, int]:
        """`command`, once the card is no longer busy with the one before."""
        self.select.write_digital(0)
        yield from self.wait_for(IDLE_BYTE)
        return self.command(number, argument)

    def reset_card(self) -> Generator[None, None, bool]:
        """Whether a card answers. It then has to be started."""
        # Unselected, the clocks wake a card. Selected, they end a transfer that was cut short.
        for level in (1, 0):
            self.select.write_digital(level)
            self.spi.read(SECTOR + 8, IDLE_BYTE)
            yield
        # With no waiting: an empty socket can look like a card that is busy for ever.
        answered = any(self.command(_GO_IDLE, 0) == STATUS_IDLE for _ in range(_RESET_TRIES))
        self.deselect()
        return answered

    def wait_for(self, wanted: int) -> Generator[None, None, None]:
        deadline = self.now + _WAIT_MS
        while True:
            for _ in range(_POLLS_A_STEP):
                if self._read_byte() == wanted:
                    return
            if self.now > deadline:
                raise OSError(NO_ANSWER)
            yield

    def crc16(self, data: bytes | bytearray, length: int) -> int:
        if ON_BOARD:
            return thumb_crc16(data, length)  # type: ignore[no-any-return]
        return crc_hqx(data[:length], 0)

    def write_sector(self, sector: int, data: bytearray, used: int) -> Generator[None, None, None]:
        """A short sector gets its CRC before its zeros, which makes the CRC of the whole 0."""
        crc = self.crc16(data, used)
        if used < SECTOR:
            pack_into(">H", data, used, crc)
            crc = 0
        if (yield from self.request(_WRITE_BLOCK, sector << self.address_shift)):
            raise OSError(NO_ANSWER)
        self.spi.write(pack("BB", IDLE_BYTE, DATA_TOKEN))
        self.spi.write(data)
        self.spi.write(pack(">H", crc))
        if self._read_byte() & 0x1F != _DATA_ACCEPTED:
            raise OSError("Card write failed")
        # A missing card also looks as if it has finished, so ask it.
        if (yield from self.request(_SEND_STATUS, 0)) or self._read_byte():
            raise OSError("Card write failed")
        self.deselect()
