"""Finds the USB drives that micro:bits present, and reads what their files say."""

import platform
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

CHROMEOS_DRIVES = Path("/mnt/chromeos/removable")  # its drives are folders in one mount

_WSL_TYPES = ("drvfs", "9p")
_WSL_DRIVE = re.compile("/mnt/[d-z]")
_DRIVE_NAMES = ("MICROBIT", "MAINTENANCE")
_FAT_NAMES = ("vfat", "msdos", "fat", "fat12", "fat16")  # on Linux, macOS and Windows
_V1_BOARD_IDS = ("9900", "9901")
_LONGEST_FILE = 4096  # the interface chip's own files are under 1 KB


@dataclass(frozen=True)
class Drive:
    """One look at a board's drive."""

    path: Path
    unique_id: str | None  # the oldest interface firmware gives none
    maintenance: bool
    remounts: int | None
    failure: str | None  # why the last flash failed

    @property
    def identity(self) -> str:
        """The same after flashing, when the drive may come back under another name."""
        return self.unique_id or str(self.path)

    @property
    def serial(self) -> str:
        """The same in maintenance mode too, where the id's first eight digits may be zeros."""
        return self.unique_id[8:] if self.unique_id else str(self.path)

    @property
    def version(self) -> int:
        """Of the board; it cannot be told in maintenance mode."""
        return 1 if self.unique_id is None or self.unique_id.startswith(_V1_BOARD_IDS) else 2

    def __str__(self) -> str:
        return str(self.path) if self.maintenance else f"{self.path} (V{self.version})"


def mount_points() -> list[Path]:
    """Where a board could be. Other disks are left alone: a network share can hang a reader."""
    # On Windows, asking for all of them queries each share. Elsewhere it reads only a list.
    disks = psutil.disk_partitions(all=sys.platform != "win32")
    places = [
        Path(disk.mountpoint)
        for disk in disks
        if disk.fstype.lower() in _FAT_NAMES
        or Path(disk.mountpoint).name.startswith(_DRIVE_NAMES)
        or disk.fstype in _WSL_TYPES
        and _WSL_DRIVE.fullmatch(disk.mountpoint)
    ]
    with suppress(OSError):
        places += sorted(CHROMEOS_DRIVES.iterdir())
    return places


def how_to_find_drives() -> str:
    """For when there is none."""
    if CHROMEOS_DRIVES.parent.exists():
        return 'In the Files app, right-click MICROBIT and choose "Share with Linux"'
    if "microsoft" in platform.release().lower():
        return (
            "WSL does not mount USB drives by itself. If Windows calls the board D:, run "
            "`sudo mkdir -p /mnt/d && sudo mount -t drvfs D: /mnt/d`"
        )
    return "Plug a board in with a data cable (some only charge) and open its drive once"


def find_drives(places: Iterable[Path]) -> list[Drive]:
    return [drive for place in dict.fromkeys(places) if (drive := read_drive(place))]


def read_drive(path: Path) -> Drive | None:
    """None if it is not a micro:bit's, or if it vanishes as it is read."""
    try:
        files = {file.name.upper(): file for file in path.iterdir()}
        details = _fields(_text(files["DETAILS.TXT"]))
        failure = _reason(_text(files["FAIL.TXT"])) if "FAIL.TXT" in files else None
    except (OSError, KeyError):
        return None
    unique_id = details.get("unique id") or None
    mode = details.get("daplink mode", "").lower()
    maintenance = mode == "bootloader" or path.name.startswith("MAINTENANCE")
    # Other makers' boards have a DETAILS.TXT too.
    if unique_id:
        is_microbit = unique_id.startswith("99")
    else:
        is_microbit = "version" in details and "MICROBIT.HTM" in files
    if not (is_microbit or maintenance):
        return None
    count = re.match("[0-9]+", details.get("remount count", ""))  # 0250 runs this line on
    return Drive(path, unique_id, maintenance, int(count[0]) if count else None, failure)


def _text(file: Path) -> str:
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(_LONGEST_FILE)


def _fields(text: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in text.splitlines())
    return {key.strip().lower(): value.strip() for key, _, value in pairs}


def _reason(fail_text: str) -> str:
    """Newer firmware writes `error:` and `type:` lines, and older just the sentence."""
    reason = _fields(fail_text).get("error") or " ".join(fail_text.split())
    return "".join(filter(str.isprintable, reason)).rstrip(".") or "no reason given"
