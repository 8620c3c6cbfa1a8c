"""Builds the hex files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from universal_hex import BoardId, IndividualHex, create_uhex

from bittable.game_choice import offered
from dealer_node import games
from gateway.errors import UserError

from .firmware import V1, V2, Contents, Firmware
from .linker import v1, v2
from .linker.names import NameMap
from .linker.program import TooBig
from .settings import BuildSettings

ROLES = ("dealer", "player", "bridge")
PROJECT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Built:
    """One program for one version of the board."""

    firmware: Firmware
    contents: Contents
    room_left: int  # bytes of flash
    names: NameMap

    @cached_property
    def hex_text(self) -> str:
        return self.firmware.hex_text(self.contents)


@dataclass(frozen=True)
class Universal:
    """One role for both versions."""

    role: str
    v1: Built
    v2: Built

    def describe_room(self) -> str:
        on_v2 = f"{self.v2.room_left:,} bytes of room left on a V2"
        if self.role == "dealer":
            return f"{on_v2}; a V1 scrolls NEEDS V2"
        lacking = " (which has no speaker or logo)" if self.role == "player" else ""
        return f"{on_v2}, {self.v1.room_left:,} on a V1{lacking}"

    @cached_property
    def hex_text(self) -> str:
        halves = [(self.v1.hex_text, BoardId.V1), (self.v2.hex_text, BoardId.V2)]
        return str(create_uhex([IndividualHex(*half) for half in halves]))


def build_entry(
    entry: str,
    settings: BuildSettings,
    roots: Sequence[Path] = (),
    board: int = 2,
    role: str = "program",
) -> Built:
    """Builds any module as a board's program. `roots` are searched before the project."""
    arguments = entry, [*roots, PROJECT], settings.constants() | {"ON_BOARD": True}
    if board == 1:
        firmware, contents, names = V1, v1.link(*arguments), NameMap([])  # a V1 keeps real names
    else:
        firmware, (contents, names) = V2, v2.link(*arguments, _games_left_out(settings))
    room_left = firmware.room_left(contents)
    if room_left < 0:
        raise TooBig(f"the {role} is {-room_left:,} bytes too big for a micro:bit V{board}")
    return Built(firmware, contents, room_left, names)


def _games_left_out(settings: BuildSettings) -> dict[str, set[str]]:
    unwanted = [game for game in games.GAMES if game.name not in offered(settings.games)]
    return {games.__name__: {name for name, each in vars(games).items() if each in unwanted}}


def build_hex(role: str, settings: BuildSettings, board: int = 2) -> Built:
    entry = "main_v1" if (role, board) == ("dealer", 1) else "main"
    try:
        return build_entry(f"{role}_node.{entry}", settings, board=board, role=role)
    except TooBig as error:
        if role != "dealer":
            raise
        cures = ["the SD card, with --no-card"] * settings.card
        if len(names := offered(settings.games)) > 1:
            cures.append(f"a game, as with --games {','.join(names[1:])}")
        raise UserError(f"{error}. Leave out {', or '.join(cures) or 'some code'}.") from None


def build_universal(role: str, settings: BuildSettings) -> Universal:
    return Universal(role, build_hex(role, settings, board=1), build_hex(role, settings))
