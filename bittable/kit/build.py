"""Builds the hex files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bittable.errors import UserError

from .firmware import V2, Contents
from .linker import v2
from .linker.names import NameMap
from .settings import Settings

ROLES = ("dealer", "player", "bridge")
PROJECT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Built:
    """One program for one kind of board."""

    hex_text: str
    room_left: int  # bytes of flash
    contents: Contents
    names: NameMap


def build_entry(entry: str, settings: Settings, roots: Sequence[Path] = ()) -> Built:
    """Builds any module as a board's program. `roots` are searched before the project."""
    contents, names = v2.link(entry, [*roots, PROJECT], settings.constants())
    room_left = V2.room_left(contents)
    if room_left < 0:
        raise UserError(f"{entry} is {-room_left:,} bytes too big for a micro:bit V2")
    return Built(V2.hex_text(contents), room_left, contents, names)


def build_hex(role: str, settings: Settings) -> Built:
    return build_entry(f"{role}_node.main", settings)
