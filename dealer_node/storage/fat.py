"""Reads FAT16 and FAT32. It writes nothing, and looks only at 8.3 names."""

from collections.abc import Generator, Sequence
from struct import pack, unpack_from
from typing import TYPE_CHECKING

from dealer_node.storage.formats import MARK_FORMAT, SECTOR
from dealer_node.storage.reading import read_sector
from dealer_node.storage.runs import sector_in_runs

if TYPE_CHECKING:
    from dealer_node.storage.bus import CardBus

    Runs = list[int]  # a file's pieces: first sector, sectors, first sector, sectors ...
    Entries = dict[bytes, tuple[int, int] | None]  # by 8.3 name: first cluster and size

MOST_PIECES = 256  # which also ends a chain that loops

_IS_EXFAT = "Card is exFAT.".ljust(21) + "Format it as FAT32"  # two rows of the screen
_IS_NOT_FAT = "Card is not FAT16/32.".ljust(21) + "Format it as FAT32"

_PARTITION_STARTS_AT = (454, 470, 486, 502)
_PARTITION_TYPE_AT = 450
_GUID_TABLE = 0xEE  # as the type of the only partition in the old table
_GUID_ENTRIES_AT = 72  # in sector 1
_GUID_ENTRY_SIZE = 128
_EFI_SYSTEM = b"\x28\x73\x2a\xc1"  # how the type begins of a FAT partition that a Mac puts first
_VOLUME_ID_AT = (39, 67)  # in FAT16, and in FAT32
_SIGNATURE = b"\x55\xaa"
_JUMPS = b"\xeb\xe9\xe8"
_GEOMETRY_FORMAT = "<HBHBHHBH8sIIII"
_GEOMETRY_AT = 11
_LEAST_FAT16_CLUSTERS = 4085
_MOST_DIRECTORY_SECTORS = 256
_ENTRY_SIZE = 32
_LABEL_OR_LONG_NAME = 0x08
_DIRECTORY = 0x10
_DIGITS = b"0123456789"


class FatVolume:
    def __init__(self, bus: "CardBus") -> None:
        self._bus = bus
        self._held = self._links_held = -1
        self._data = b""
        self._links: tuple[int, ...] = ()
        self.marks = b""  # what tells, later on, that the files have stayed where they are

    def sector(self, number: int) -> Generator[None, None, bytes]:
        if number != self._held:
            self._data = yield from read_sector(self._bus, number)
            self._held = number
        return self._data

    def mount(self) -> Generator[None, None, None]:
        """Use the whole card if it has no partition table, or else its first FAT partition."""
        first = yield from self.sector(0)
        starts = [0]
        if first.endswith(_SIGNATURE) and unpack_from("<H", first, _GEOMETRY_AT)[0] != SECTOR:
            if first[_PARTITION_TYPE_AT] == _GUID_TABLE:
                starts += yield from self._guid_partitions()
            else:
                starts += [unpack_from("<I", first, at)[0] for at in _PARTITION_STARTS_AT]
        for start in starts:
            boot = yield from self.sector(start)
            if boot[3:8] == b"EXFAT":
                raise OSError(_IS_EXFAT)
            if self._measure(start, boot):
                self._mark(_VOLUME_ID_AT[self._root_cluster > 0], 4)
                return
        raise OSError(_IS_NOT_FAT)

    def _guid_partitions(self) -> Generator[None, None, list[int]]:
        """Where the first four start, but for the system partition."""
        header = yield from self.sector(1)
        entries = yield from self.sector(unpack_from("<I", header, _GUID_ENTRIES_AT)[0])
        return [
            unpack_from("<I", entries, at + 32)[0]
            for at in range(0, SECTOR, _GUID_ENTRY_SIZE)
            if entries[at : at + 4] != _EFI_SYSTEM
        ]

    def _mark(self, at: int, size: int) -> None:
        """Note these bytes of the sector last read."""
        self.marks += pack(MARK_FORMAT, self._held, at, size) + self._data[at : at + size]

    def _measure(self, start: int, boot: bytes) -> bool:
        geometry = unpack_from(_GEOMETRY_FORMAT, boot, _GEOMETRY_AT)
        sector_size, self._cluster_size, reserved, fats, root_entries, total = geometry[:6]
        if boot[0] not in _JUMPS or sector_size != SECTOR or not self._cluster_size:
            return False
        self._fat: int = start + reserved
        self._root: int = self._fat + fats * (geometry[7] or geometry[10])
        self._clusters_at: int = self._root + root_entries * _ENTRY_SIZE // SECTOR
        self._clusters = (start + (total or geometry[9]) - self._clusters_at) // self._cluster_size
        self._root_cluster = 0 if root_entries else geometry[12]  # 0 in FAT16
        return bool(self._root_cluster or self._clusters >= _LEAST_FAT16_CLUSTERS)

    def runs(self, cluster: int, sectors: int) -> Generator[None, None, "Runs"]:
        """Follow a chain for so many sectors, or as far as it goes."""
        runs: Runs = []
        last = 0
        while sectors and 2 <= cluster < self._clusters + 2 and len(runs) < 2 * MOST_PIECES:
            if cluster != last + 1:
                runs += [self._clusters_at + (cluster - 2) * self._cluster_size, 0]
            first = last = cluster
            if sectors > self._cluster_size:
                last, cluster = yield from self._follow(first)
            taken = min(sectors, (last + 1 - first) * self._cluster_size)
            runs[-1] += taken
            sectors -= taken
        return runs

    def _follow(self, cluster: int) -> Generator[None, None, tuple[int, int]]:
        """Pass the clusters that lie side by side, within one sector of the FAT.

        Return the last of them and its link. A log may have 4,096, so the loop is kept bare.
        """
        count, kind = (128, "I") if self._root_cluster else (256, "H")
        if cluster // count != self._links_held:  # neighbouring files share a sector
            self._links_held = cluster // count
            data = yield from self.sector(self._fat + self._links_held)
            self._links = unpack_from("<%d%s" % (count, kind), data)
        for link in self._links[cluster % count : -1]:
            if link != cluster + 1:
                break
            cluster = link
        return cluster, self._links[cluster % count] & 0x0FFFFFFF

    def find(self, cluster: int, names: Sequence[bytes]) -> Generator[None, None, "Entries"]:
        """Look for `names` in a directory, which for cluster 0 is the root.

        A name that is only nearly there, as `config.txt.txt` or `face1.png`, is given as None.
        """
        runs = [self._root, self._clusters_at - self._root]
        if cluster or self._root_cluster:
            runs = yield from self.runs(cluster or self._root_cluster, _MOST_DIRECTORY_SECTORS)
        found: Entries = {}
        beginnings = [name[:4] for name in names]
        for index in range(sum_of_runs(runs)):
            data = yield from self.sector(sector_in_runs(runs, index))
            for at in range(0, SECTOR, _ENTRY_SIZE):
                if not data[at]:
                    return found
                if data[at : at + 4] in beginnings:
                    self._match(at, names, found)
        return found

    def _match(self, at: int, names: Sequence[bytes], found: "Entries") -> None:
        short, attributes, _, high, _, low, size = unpack_from("<11sB8sHIHI", self._data, at)
        is_folder = short.endswith(b" ")
        if attributes & _LABEL_OR_LONG_NAME:
            return
        if short in names and bool(attributes & _DIRECTORY) == is_folder:
            found[short] = ((high << 16 if self._root_cluster else 0) | low, size)
            if not (is_folder or short.endswith(b"TXT")):  # a file that the dealer writes
                self._mark(at, 11)
                self._mark(at + 20, 12)  # its cluster, its size and when it was last changed
            return
        for name in names:
            stem = name[:8].strip()
            if short.startswith(stem) and short[len(stem)] not in _DIGITS:
                found.setdefault(name, None)


def sum_of_runs(runs: "Runs") -> int:
    return sum(runs[at] for at in range(1, len(runs), 2))
