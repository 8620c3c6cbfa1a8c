"""Wakes the SD card when the dealer starts, and loads the code to read it only if one answers."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from boardkit.settings import CARD_SELECT
from dealer_node.storage.bus import IDLE_BYTE, NO_ANSWER
from dealer_node.storage.formats import SECTOR

if TYPE_CHECKING:
    from boardkit.hardware import Board
    from dealer_node.storage.bus import CardBus
    from dealer_node.table import Table

# The firmware allows one speed for each boot. The card standard asks for 400 kHz until the card
# is ready, but the XinaBox extension starts its cards at this speed too.
_BAUD = 1_000_000
_RESET_TRIES = 10
_START_MS = 2500

_GO_IDLE = 0
_SEND_CONDITION = 8
_SET_BLOCK_LENGTH = 16
_START = 41
_APPLICATION_COMMAND = 55
_READ_OPERATING_CONDITIONS = 58
_CHECK_CRCS = 59

_STATUS_IDLE = 1
_VOLTAGE_AND_PATTERN = 0x1AA
_HIGH_CAPACITY = 0x40  # in the top byte of ACMD41's argument, and of CMD58's answer


def start_card(board: "Board", table: "Table") -> Generator[None, None, None]:
    """Set the table up from the card. Advance this once for each pass of the dealer's loop."""
    from dealer_node.storage.bus import CardBus

    bus = CardBus(board.spi, getattr(board, CARD_SELECT))
    table.card_status = "No SD card"
    if not _card_answers(board, bus):
        return
    try:
        for _ in _use_card(bus, table):
            yield
            bus.now = table.now
    except OSError as fault:
        table.card_status = "Card not usable"
        table.notices.append(fault.args[0])
    bus.deselect()


def _card_answers(board: "Board", bus: "CardBus") -> bool:
    try:
        bus.deselect()
    except ValueError:  # SPI is not set up yet. Setting it up twice would panic the board.
        board.pin14.set_pull(board.pin14.PULL_UP)
        bus.spi.init(_BAUD)
    # Unselected, the clocks wake a card. Selected, they end a transfer that a reset cut short.
    for level in (1, 0):
        bus.select.write_digital(level)
        bus.spi.read(SECTOR + 8, IDLE_BYTE)
    answered = any(bus.command(_GO_IDLE, 0) == _STATUS_IDLE for _ in range(_RESET_TRIES))
    bus.deselect()
    return answered


def _use_card(bus: "CardBus", table: "Table") -> Generator[None, None, None]:
    yield  # to learn the time
    version_2 = bus.command(_SEND_CONDITION, _VOLTAGE_AND_PATTERN) == _STATUS_IDLE
    bus.spi.read(4, IDLE_BYTE)
    bus.command(_CHECK_CRCS, 1)  # so that a loose contact cannot send a write to the wrong sector
    deadline = bus.now + _START_MS
    while True:
        bus.command(_APPLICATION_COMMAND, 0)
        if not bus.command(_START, version_2 * _HIGH_CAPACITY << 24):
            break
        if bus.now > deadline:
            raise OSError("Card does not start")
        yield
    if bus.command(_READ_OPERATING_CONDITIONS, 0) > _STATUS_IDLE:
        raise OSError(NO_ANSWER)
    if not bus.spi.read(4, IDLE_BYTE)[0] & version_2 * _HIGH_CAPACITY:
        bus.address_shift = 9
        bus.command(_SET_BLOCK_LENGTH, SECTOR)

    from dealer_node.storage.contents import load_contents

    yield
    places = yield from load_contents(bus, table)
    if places:
        from dealer_node.storage.writer import CardWriter

        table.card = CardWriter(bus, *places)
