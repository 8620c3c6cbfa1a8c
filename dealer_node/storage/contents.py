"""Applies a card's files to the table. A file that is wrong is named, and left out."""

from collections.abc import Generator
from struct import pack_into
from typing import TYPE_CHECKING

from dealer_node.display.card_art import BUILT_IN_PICTURES
from dealer_node.storage.fat import FatVolume, sum_of_runs
from dealer_node.storage.formats import SECTOR, SLOTS
from dealer_node.storage.pictures import (
    PICTURE_SIZE,
    PICTURE_STEMS,
    picture_digits,
    picture_pages,
)
from dealer_node.storage.reading import make_ready
from dealer_node.storage.runs import sector_in_runs
from dealer_node.storage.saved import first_free_sector, newest_standings
from games.config import parse_config
from protocol.blocks import rules_body

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus
    from dealer_node.table import Table

    Places = tuple[list[int], int, list[int], int, bytes, bytes]  # what a CardWriter needs
    Found = tuple[Places | None, list[tuple[int, ...]]]

FOLDER = "im01"
CONFIG_NAME = "config.txt"
LOG_NAME = "hands.csv"
STANDINGS_NAME = "scores.dat"
MOST_TEXT_BYTES = 4096  # a picture in UTF-16, with a line for each pixel, takes 2,906

# In the order in which their faults matter.
NAMES = (CONFIG_NAME, LOG_NAME, STANDINGS_NAME, *(stem + ".txt" for stem in PICTURE_STEMS))
_FIRST_PICTURE = 3
_MOST_NOTICES = 6
_TOO_BIG = "too big"


def _short_name(name: str) -> bytes:
    stem, _, extension = name.upper().partition(".")
    return (stem.ljust(8) + extension.ljust(3)).encode()


# Joined, because each constant of its own would take 20 bytes more of a board's flash memory.
_JOINED_SHORT_NAMES = b"/".join(_short_name(name) for name in (*NAMES, FOLDER))
_SHORT_FOLDER = _short_name(FOLDER)
_CONFIG, _LOG, _STANDINGS = range(3)
_PICTURE_FORMAT = "%ds" % PICTURE_SIZE


def load_contents(bus: "CardBus", table: "Table") -> Generator[None, None, "Found"]:
    """Return the places to write in, if the card has any, and the standings to resume."""
    identity = yield from make_ready(bus)
    volume = FatVolume(bus)
    yield from volume.mount()
    names = _JOINED_SHORT_NAMES.split(b"/")
    entries = yield from volume.find(0, names)
    folder = entries.get(_SHORT_FOLDER)
    if folder:
        inside = yield from volume.find(folder[0], names)
        for short in inside:
            entries[short] = inside[short] or entries.get(short)

    loader = _Loader(volume, bus, table)
    for number, name in enumerate(names[:-1]):
        entry = entries.get(name)
        try:
            if entry:
                yield from loader.load(number, *entry)
            elif number == _LOG:
                raise ValueError("missing; not saving")
            elif name in entries and number != _STANDINGS:
                raise ValueError("misnamed (.txt.txt?)")
        except (ValueError, MemoryError) as fault:  # a restart would only meet the file again
            reason = fault.args[0] if isinstance(fault, ValueError) else _TOO_BIG
            if len(table.notices) < _MOST_NOTICES:
                spelled = str(name[:8].strip() + b"." + name[8:] + b":", "ascii").lower()
                table.notices.append("%-21s%s" % (spelled, reason))  # two rows
    table.card_status = "Card ready" if loader.log else "Card has no log"
    places = loader.log, loader.log_end, loader.slots, loader.saves, identity, volume.marks
    return places if loader.log or loader.slots else None, loader.standings


class _Loader:
    def __init__(self, volume: FatVolume, bus: "CardBus", table: "Table") -> None:
        self._volume = volume
        self._bus = bus
        self._table = table
        self.log: list[int] = []
        self.slots: list[int] = []
        self.log_end = self.saves = 0
        self.standings: list[tuple[int, ...]] = []

    def load(self, number: int, cluster: int, size: int) -> Generator[None, None, None]:
        table = self._table
        is_log = number == _LOG
        if size > MOST_TEXT_BYTES and not is_log:
            raise ValueError(_TOO_BIG)
        sectors = (size + SECTOR - 1) // SECTOR
        runs = yield from self._volume.runs(cluster, sectors)
        reached = sum_of_runs(runs)

        def read(index: int) -> Generator[None, None, bytes]:
            return self._volume.sector(sector_in_runs(runs, index))

        if is_log:
            self.log_end = yield from first_free_sector(read, 0 if size % SECTOR else reached)
            self.log = runs  # what can be reached of it is safe to use
        if reached < sectors:
            raise ValueError("broken or fragmented")
        if is_log:
            return
        data = b""
        for index in range(sectors):
            data += yield from read(index)
        data = data[:size]
        if number == _CONFIG:
            table.rules = rules_body(*parse_config(data))
        elif number == _STANDINGS:
            self._read_standings(data)
            self.slots = runs
        else:
            number -= _FIRST_PICTURE
            pages = picture_pages(picture_digits(data), number)
            at = number * PICTURE_SIZE
            if BUILT_IN_PICTURES[at : at + PICTURE_SIZE] != pages:
                table.pictures = table.pictures or bytearray(BUILT_IN_PICTURES)
                pack_into(_PICTURE_FORMAT, table.pictures, at, pages)

    def _read_standings(self, data: bytes) -> None:
        whole = []
        for slot in (data[:SECTOR], data[SECTOR:]):
            if len(data) == SLOTS * SECTOR and not self._bus.crc16(slot, SECTOR):
                whole.append(slot)
        self.saves, self.standings = newest_standings(whole)
