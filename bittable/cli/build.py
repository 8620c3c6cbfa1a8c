"""`bittable build`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bittable.cli.build_options import with_settings
from bittable.cli.options import Role
from bittable.messages import say
from gateway.errors import UserError

if TYPE_CHECKING:
    from bittable.kit.settings import Settings


@with_settings
def build(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")] = Path("build"),
    kit: Annotated[
        bool, typer.Option("--zip", help="Also pack a kit for a laptop that has no Python.")
    ] = False,
    explain: Annotated[
        Role | None,
        typer.Option(help="Write nothing: put real names into a V2's traceback, read from stdin."),
    ] = None,
    *,
    settings: "Settings",
) -> None:
    """Write dealer.hex, player.hex and bridge.hex.

    Each runs on a micro:bit V1 or V2, except that the dealer needs a V2.

    Example: bittable build --out build --table 3 --lock
    """
    from bittable.kit.build import ROLES, build_hex, build_universal, write_files

    if explain:
        traceback = sys.stdin.buffer.read().decode(errors="replace")
        typer.echo(build_hex(explain, settings).names.explain(traceback))
        return
    built = {f"{role}.hex": build_universal(role, settings) for role in ROLES}
    files = {name: each.hex_text.encode() for name, each in built.items()}
    notes = {name: each.describe_room() for name, each in built.items()}
    if kit:
        from bittable.kit.teacher_kit import KIT_NAME, pack_kit

        app = _app_if_possible(settings.games)
        files[KIT_NAME] = pack_kit(files, settings, app)
        notes[KIT_NAME] = "those three, the SD card's files, the player's card and instructions"
        notes[KIT_NAME] += ", with bittable.html" if app else ""
    write_files(out, files)
    for name, note in notes.items():
        typer.echo(f"{out / name}: {note}")


def _app_if_possible(games: tuple[str, ...]) -> bytes | None:
    from bittable.app.bundle import build_app

    try:
        return build_app(say, games)
    except (UserError, OSError) as error:
        say(f"The kit will have no bittable.html: {error}")
        return None
