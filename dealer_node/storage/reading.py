"""Starts a card that has answered, and reads from it: the part of the driver that is unloaded."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from dealer_node.storage.bus import DATA_TOKEN, IDLE_BYTE, NO_ANSWER, STATUS_IDLE
from dealer_node.storage.formats import SECTOR

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus

_START_MS = 2500
_READ_TRIES = 4

_SEND_CONDITION = 8
_SEND_IDENTITY = 10
_SET_BLOCK_LENGTH = 16
_READ_BLOCK = 17
_START = 41
_APPLICATION_COMMAND = 55
_READ_OPERATING_CONDITIONS = 58
_CHECK_CRCS = 59

_VOLTAGE_AND_PATTERN = 0x1AA
_HIGH_CAPACITY = 0x40  # in the top byte of ACMD41's argument, and of CMD58's answer
_IDENTITY_SIZE = 16


def make_ready(bus: "CardBus") -> Generator[None, None, bytes]:
    """Return the card's identity register, which holds its maker and its serial number."""
    version_2 = (yield from bus.request(_SEND_CONDITION, _VOLTAGE_AND_PATTERN)) == STATUS_IDLE
    bus.spi.read(4, IDLE_BYTE)
    # So that a loose contact cannot send a write to the wrong sector.
    yield from bus.request(_CHECK_CRCS, 1)
    deadline = bus.now + _START_MS
    while True:
        yield from bus.request(_APPLICATION_COMMAND, 0)
        if not (yield from bus.request(_START, version_2 * _HIGH_CAPACITY << 24)):
            break
        if bus.now > deadline:
            raise OSError("Card does not start")
        yield
    if (yield from bus.request(_READ_OPERATING_CONDITIONS, 0)) > STATUS_IDLE:
        raise OSError(NO_ANSWER)
    bus.address_shift = 0
    if not bus.spi.read(4, IDLE_BYTE)[0] & version_2 * _HIGH_CAPACITY:
        bus.address_shift = 9
        yield from bus.request(_SET_BLOCK_LENGTH, SECTOR)
    return (yield from _read_block(bus, _SEND_IDENTITY, 0, _IDENTITY_SIZE))


def read_sector(bus: "CardBus", number: int) -> Generator[None, None, bytes]:
    return _read_block(bus, _READ_BLOCK, number << bus.address_shift, SECTOR)


def _read_block(
    bus: "CardBus", command: int, argument: int, size: int
) -> Generator[None, None, bytes]:
    """One wrong bit in a directory or the FAT would send later writes into another file."""
    for _ in range(_READ_TRIES):
        if (yield from bus.request(command, argument)):
            raise OSError(NO_ANSWER)
        yield from bus.wait_for(DATA_TOKEN)
        data = bus.spi.read(size, IDLE_BYTE)
        high, low = bus.spi.read(2, IDLE_BYTE)
        yield
        if bus.crc16(data, size) == high << 8 | low:
            return data
    raise OSError("Card reads are wrong")
