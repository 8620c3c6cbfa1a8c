"""Decides whether a card that has been put in is the one that was being written."""

from collections.abc import Generator
from struct import unpack_from
from typing import TYPE_CHECKING

from dealer_node.storage.formats import MARK_FORMAT, MARK_HEAD_SIZE, SLOT_HEAD_FORMAT
from dealer_node.storage.reading import make_ready, read_sector
from dealer_node.storage.runs import sector_in_runs
from dealer_node.storage.saved import holds_whole_rows

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus

_CHANGED = "Card changed: reset"


def check_card(bus: "CardBus", identity: bytes, marks: bytes) -> Generator[None, None, None]:
    """Raises OSError for another card, or one on which a computer has changed our two files."""
    if (yield from make_ready(bus)) != identity:
        raise OSError("Other card: no saving")
    while marks:
        sector, at, size = unpack_from(MARK_FORMAT, marks)
        data = yield from read_sector(bus, sector)
        if data[at : at + size] != marks[MARK_HEAD_SIZE : MARK_HEAD_SIZE + size]:
            raise OSError(_CHANGED)
        marks = marks[MARK_HEAD_SIZE + size :]


def check_unused(
    bus: "CardBus", next_sector: int, session: int, slots: list[int], saves: int
) -> Generator[None, None, None]:
    """Raises OSError if another dealer has written to it. Our own last write may have landed."""
    if next_sector:
        rows = yield from read_sector(bus, next_sector)
        if holds_whole_rows(rows) and rows.split(b",", 1)[0].strip() != b"%d" % session:
            raise OSError(_CHANGED)
    for index in (0, 1) if slots else ():
        slot = yield from read_sector(bus, sector_in_runs(slots, index))
        if not bus.crc16(slot, len(slot)) and unpack_from(SLOT_HEAD_FORMAT, slot)[1] > saves + 1:
            raise OSError(_CHANGED)
