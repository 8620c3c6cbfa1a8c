"""The files of a journal: finding, reading and compressing them."""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from gateway.log.format import LONGEST_LINE, parse_record, parse_usual_line
from gateway.log.record import LogRecord, ms_of
from gateway.words import Json

READ_ERRORS = (OSError, EOFError, zlib.error)
_PADDING = " \t\r\n\0"  # a power cut can leave zeros
_GZIP_SIZE_BYTES = 4


@dataclass(frozen=True)
class Part:
    number: int
    path: Path
    """Without the `.gz` that it may have been given since."""
    started: int
    fresh: bool = False
    """Its run began here, knowing nothing of the earlier parts."""

    @property
    def compressed(self) -> Path:
        return self.path.with_name(f"{self.path.name}.gz")

    def open(self) -> BufferedIOBase:
        try:
            return self.path.open("rb")
        except FileNotFoundError:
            return gzip.open(self.compressed)

    def size(self) -> int:
        """Before compression; 0 if it has gone."""
        with suppress(OSError):
            return self.path.stat().st_size
        with suppress(OSError), self.compressed.open("rb") as file:
            file.seek(-_GZIP_SIZE_BYTES, os.SEEK_END)
            return int.from_bytes(file.read(), "little")
        return 0

    def lines(self, offset: int = 0) -> Iterator[tuple[int, bytes]]:
        """Each with the offset of its end. It raises one of READ_ERRORS."""
        with self.open() as file:
            file.seek(offset)
            while line := file.readline(LONGEST_LINE):
                offset += len(line)
                yield offset, line

    def compress(self) -> None:
        """At every moment, one whole copy is on the disk."""
        draft = self.path.with_name(f".{self.path.name}.gz.draft")
        try:
            with self.path.open("rb") as plain, draft.open("wb") as file:
                with gzip.GzipFile(self.path.name, "wb", 6, file) as packed:
                    shutil.copyfileobj(plain, packed)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.compressed)
        finally:
            draft.unlink(missing_ok=True)
        sync_folder(self.path.parent)
        self.path.unlink()

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        self.compressed.unlink(missing_ok=True)


def parse_line(line: bytes) -> LogRecord | Json | None:
    """None if it is torn or damaged."""
    text = line.decode(errors="replace")
    try:
        return parse_usual_line(text) or parse_record(text.strip(_PADDING))
    except ValueError:
        return None


def find_parts(folder: Path, journal: str) -> list[Part]:
    """In order. They are known by their headers, so other logs may share the folder."""
    parts: dict[int, Part] = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or not os.path.isfile(path):
            continue
        plain = path.with_suffix("") if path.suffix == ".gz" else path
        with suppress(*READ_ERRORS, KeyError, TypeError, ValueError):
            with Part(0, plain, 0).open() as file:
                header = parse_line(file.readline(LONGEST_LINE))
            if isinstance(header, dict) and header["journal"] == journal:
                started = ms_of(header["started"])
                part = Part(int(header["part"]), plain, started, header.get("fresh") is True)
                known = parts.setdefault(part.number, part)
                if part.size() > known.size():  # the other is a copy, made before it was finished
                    parts[part.number] = part
    return [parts[number] for number in sorted(parts)]


def sync_folder(folder: Path) -> None:
    """So that a new name outlasts a power cut. Windows cannot, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
