"""Wakes the SD card when the dealer starts, and loads the code to read it only if one answers."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from boardkit.settings import CARD_SELECT
from protocol.seat import HAND_WON

if TYPE_CHECKING:
    from boardkit.hardware import Board
    from dealer_node.storage.bus import CardBus
    from dealer_node.storage.contents import Found
    from dealer_node.table import Table

# The firmware allows one speed for each boot. The card standard asks for 400 kHz until the card
# is ready, but the XinaBox extension starts its cards at this speed too.
_BAUD = 1_000_000


def start_card(board: "Board", table: "Table") -> Generator[None, None, None]:
    """Set the table up from the card. Advance this once for each pass of the dealer's loop."""
    from dealer_node.storage.bus import CardBus

    bus = CardBus(board.spi, getattr(board, CARD_SELECT))
    table.card_status = "No SD card"
    try:
        bus.deselect()
    except ValueError:  # SPI is not set up yet. Setting it up twice would panic the board.
        board.pin14.set_pull(board.pin14.PULL_UP)
        bus.spi.init(_BAUD)
    try:
        for _ in _use_card(bus, table):
            yield
            bus.now = table.now
    except OSError as fault:
        table.card_status = "Card not usable"
        table.notices.append(fault.args[0])
    bus.deselect()


def _use_card(bus: "CardBus", table: "Table") -> Generator[None, None, None]:
    if not (yield from bus.reset_card()):
        return
    # The code that reads the card has left the heap before the seats and the writer are made.
    places, standings = yield from _read_card(bus, table)
    yield
    for standing in standings:
        seat = table.link.add_seat()
        seat.player, seat.hands = standing[0], standing[1] * HAND_WON + standing[2]
        for at in range(3, len(standing), 2):
            seat.add_points(standing[at], standing[at + 1])
        seat.results = int(any(standing[1:]))  # 0 means a standing still to begin
        seat.heard_at = table.now or 1  # it waits for its board as any seat does
        table.resumed = table.link.resumed = True
    if places:
        from dealer_node.storage.writer import CardWriter

        table.card = CardWriter(bus, *places)


def _read_card(bus: "CardBus", table: "Table") -> Generator[None, None, "Found"]:
    from dealer_node.storage.contents import load_contents

    yield
    return (yield from load_contents(bus, table))
