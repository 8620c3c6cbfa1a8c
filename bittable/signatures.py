"""Recognises bittable's files by their content, whichever release or computer wrote them."""

import re
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

_MOST_HEX_BYTES = 4 << 20
_PAGE = re.compile(
    rb"<!doctype html>.*(<title>bittable report: |script-src data: [^>]*>\n<title>[^<]*bittable<)",
    re.DOTALL,
)
_V2_RECORD = re.compile(rb"^:\w{6}0D(\w*)\w\w\r?$", re.MULTILINE)  # of a Universal Hex
_LOADER = b"from machine import mem32 as pin0\ndef pin1():pass\n".hex().upper().encode()
_NO_DATE = (1980, 1, 1, 0, 0, 0)
_IRREPLACEABLE = {
    "a radio log": re.compile(rb'\W*\{[^\n]*"format": ?"bittable-radio-log"'),
    "a key file": re.compile(rb"\W*bittable-key-v"),
    "a class file": re.compile(rb"SQLite format 3\0.{52}BTCL", re.DOTALL),  # its application id
}


def irreplaceable_kind(path: Path) -> str:
    """What it is, if no command could make it again, or else ""."""
    with path.open("rb") as file:
        start = file.read(1024)
    with suppress(zlib.error):  # a log may be gzipped
        start = zlib.decompressobj(wbits=31).decompress(start, 1024)
    return next((kind for kind, sign in _IRREPLACEABLE.items() if sign.match(start)), "")


def has_signature(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(1024)
        if start.startswith(b":"):
            return _LOADER in b"".join(_V2_RECORD.findall(file.read(_MOST_HEX_BYTES)))
    if not start.startswith(b"PK"):
        return bool(_PAGE.match(start))
    try:
        with ZipFile(path) as archive:
            return _is_kit(archive) or _is_unedited_workbook(archive)
    except (BadZipFile, KeyError, RuntimeError):  # RuntimeError: it has a password
        return False


def _is_kit(archive: ZipFile) -> bool:
    is_undated = all(entry.date_time == _NO_DATE for entry in archive.infolist())
    return is_undated and {"START-HERE.html", "dealer.hex"} <= set(archive.namelist())


def _is_unedited_workbook(archive: ZipFile) -> bool:
    """Only openpyxl's write-only mode leaves out a sheet's dimension, and it cannot edit a file."""
    return (
        b"Openpyxl" in archive.read("docProps/app.xml")
        and re.findall(rb'<sheet [^>]*name="(.*?)"', archive.read("xl/workbook.xml"))
        == [b"Standings", b"Results"]
        and b"<dimension" not in archive.read("xl/worksheets/sheet1.xml")
    )
