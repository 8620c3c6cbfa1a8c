"""Finds files on a mounted card as the dealer will, and writes them without losing any."""

import re
from itertools import count
from pathlib import Path

from bittable.outputs import write_files
from dealer_node.storage.contents import FOLDER, NAMES
from gateway.errors import UserError


class CardFolder:
    def __init__(self, directory: Path) -> None:
        if not directory.is_dir():
            raise UserError(
                f"{directory} is not a folder. Give the place where the card is mounted."
            )
        directory = directory.resolve()
        self.root = directory.parent if directory.name.lower() == FOLDER else directory

    def _folders(self) -> list[Path]:
        inner = [path for path in self.root.iterdir() if path.name.lower() == FOLDER]
        return [path for path in inner if path.is_dir()] + [self.root]

    def _entries(self) -> list[Path]:
        return [path for folder in self._folders() for path in sorted(folder.iterdir())]

    def copies(self, name: str) -> list[Path]:
        """Every file of this name, the one that the dealer uses first."""
        return [path for path in self._entries() if path.name.lower() == name and path.is_file()]

    def find(self, name: str) -> Path | None:
        return next(iter(self.copies(name)), None)

    def near_misses(self, name: str) -> list[Path]:
        """Such as config.txt.txt or face1.png, but not face10.txt."""
        pattern = re.compile(re.escape(Path(name).stem) + r"(?!\d)", re.IGNORECASE)
        copies = self.copies(name)
        return [path for path in self._entries() if pattern.match(path.name) and path not in copies]

    def place_for(self, name: str) -> Path:
        """Where the file is; else beside the card's other files; else in a new im01 folder."""
        folder = self._folders()[0]
        if folder == self.root and not any(self.find(other) for other in NAMES):
            folder = self.root / FOLDER
        return self.find(name) or folder / name

    def label(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def write(self, path: Path, data: bytes) -> None:
        """A card that fills up or is pulled out keeps the old file. The caller has checked it."""
        write_files(path.parent, {path.name: data}, force=True)

    def set_aside(self, path: Path) -> Path:
        names = (path.with_stem(f"old-{path.stem}-{number}") for number in count(1))
        return path.rename(next(name for name in names if not name.exists()))
