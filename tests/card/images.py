"""Card images, made and read by the real FAT tools."""

import csv
import io
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.needs import program

MEGABYTE = 1 << 20
BASIC_DATA = "EBD0A0A2-B9E5-4433-87C0-68B6B72699C7"
PARTITION_START = 2048  # sectors
# The files' dates change how long a board takes to read the card, and so the rest of a seeded run.
FIXED_DATE = {"SOURCE_DATE_EPOCH": "1700000000", "TZ": "UTC"}


class CardImage:
    def __init__(self, path, files, fat=16, partitioned=False, cluster_sectors=4, clutter=None):
        """`clutter(image)` may use the card before the files are copied to it."""
        self.path = Path(path)
        self._offset = PARTITION_START * 512 * (4 if partitioned == "guid" else partitioned)
        size = {12: 2, 16: 3 * cluster_sectors, 32: 34 * cluster_sectors}[fat] * MEGABYTE
        with self.path.open("wb") as image:
            image.truncate(self._offset + size)
        format_options = ["-F", fat, "-s", cluster_sectors, "--offset", self._offset // 512]
        run("mkfs.vfat", *format_options, "-n", "CARD", "--invariant", self.path)
        if partitioned == "guid":
            self._add_guid_table(size)
        elif partitioned:
            kind = 0x0C if fat == 32 else 0x0E
            entry = bytes([0, 0, 0, 0, kind, 0, 0, 0]) + PARTITION_START.to_bytes(4, "little")
            entry += (size // 512).to_bytes(4, "little")
            self.patch(446, entry.ljust(64, b"\0") + b"\x55\xaa")
        if clutter:
            clutter(self)
        self.add(files)

    def _add_guid_table(self, size):
        """As a Mac makes it, with an empty FAT system partition ahead of the user's."""
        os.truncate(self.path, self._offset + size + MEGABYTE)
        run("mkfs.vfat", "-F", 16, "-s", 1, "--offset", PARTITION_START, self.path, 3 * 1024)
        table = f"""label: gpt
            start={PARTITION_START}, size={3 * PARTITION_START}, type=uefi
            start={self._offset // 512}, size={size // 512}, type={BASIC_DATA}
        """
        run("sfdisk", "--quiet", "--wipe-partitions", "never", self.path, stdin=table.encode())

    def patch(self, at, data):
        with self.path.open("r+b") as image:
            image.seek(at)
            image.write(data)

    def mtools(self, tool, *arguments):
        return run(tool, "-i", f"{self.path}@@{self._offset}", *arguments)

    def add(self, files):
        with TemporaryDirectory() as scratch:
            for name, data in files.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(data)
            tops = dict.fromkeys(Path(scratch, Path(name).parts[0]) for name in files)
            if tops:
                self.mtools("mcopy", "-s", "-o", *tops, "::")

    def read(self, name):
        return self.mtools("mtype", f"::{name}")

    def rows(self, name="im01/hands.csv"):
        text = self.read(name).decode("latin-1").rstrip("\r\n ")
        return [
            {column: value.strip() for column, value in row.items()}
            for row in csv.DictReader(io.StringIO(text))
        ]

    def check(self):
        """Raises unless fsck finds nothing to repair."""
        assert not self._offset, "fsck.vfat cannot skip a partition table"
        run("fsck.vfat", "-n", self.path)


def run(tool, *arguments, stdin=None):
    command = [program(tool), *map(str, arguments)]
    environment = os.environ | {"MTOOLS_SKIP_CHECK": "1"} | FIXED_DATE
    return subprocess.run(
        command, check=True, capture_output=True, env=environment, input=stdin
    ).stdout


def fragment(image):
    """Leave holes of one cluster, and make im01 itself span clusters that lie apart."""
    for batch in range(3):
        image.add({f"im01/old{batch}{n}.bin": b"x" for n in range(40)})
    image.mtools("mdel", "::im01/old*[13579].bin")
    if image.path.stat().st_size > 33 * MEGABYTE and not image._offset:
        image.patch(512 + 492, b"\xff" * 4)  # forget FAT32's hint, so that the holes are used


def use_on_a_mac(image):
    companion = b"\0\x05\x16\x07\0\x02\0\0Mac OS X        ".ljust(4096, b"\0")
    names = ["config.txt", "hands.csv", *(f"face{n}.txt" for n in range(13))]
    image.add(
        {".Spotlight-V100/VolumeConfiguration.plist": b"<plist/>", ".fseventsd/uuid": b"0"}
        | {".Trashes/501/config.txt": b"junk", "._im01": companion}
        | {f"im01/._{name}": companion for name in names}
    )


LAYOUTS = {
    "FAT16": {},
    "FAT32": {"fat": 32},
    "partitioned FAT16": {"partitioned": True},
    "partitioned FAT32": {"fat": 32, "partitioned": True, "cluster_sectors": 8},
    "fragmented FAT16": {"cluster_sectors": 1, "clutter": fragment},
    "fragmented FAT32": {"fat": 32, "cluster_sectors": 1, "clutter": fragment},
    "GUID table": {"fat": 32, "partitioned": "guid", "cluster_sectors": 1},
    "macOS": {"fat": 32, "partitioned": True, "cluster_sectors": 1, "clutter": use_on_a_mac},
}
