"""`bittable build`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bittable.cli.build_options import with_settings
from bittable.cli.options import Force, Role
from bittable.messages import say
from gateway.errors import UserError

if TYPE_CHECKING:
    from bittable.build.settings import BuildSettings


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
    force: Force = False,
    *,
    settings: "BuildSettings",
) -> None:
    """Write dealer.hex, player.hex and bridge.hex.

    Each runs on a micro:bit V1 or V2, except that the dealer needs a V2.

    Example: bittable build --out build --table 3 --lock
    """
    from bittable.build.hex_files import ROLES, build_hex, build_universal
    from bittable.outputs import write_files

    if explain:
        traceback = sys.stdin.buffer.read().decode(errors="replace")
        typer.echo(build_hex(explain, settings).names.explain(traceback))
        return
    if out.exists() and not out.is_dir():
        raise UserError(f"{out} is a file, and --out needs a folder")
    if (out / "DETAILS.TXT").exists() and (out / "MICROBIT.HTM").exists():
        raise UserError(f"{out} is a micro:bit, which takes one file: use `bittable flash`")
    built = {f"{role}.hex": build_universal(role, settings) for role in ROLES}
    files = {name: each.hex_text.encode() for name, each in built.items()}
    notes = {name: each.describe_room() for name, each in built.items()}
    if kit:
        from bittable.kit.teacher_kit import KIT_NAME, pack_kit

        app = _app_if_possible(settings.games)
        files[KIT_NAME] = pack_kit(files, settings, app)
        notes[KIT_NAME] = "those three, the SD card's files, the player's card and instructions"
        notes[KIT_NAME] += "" if settings.key else "; the MakeCode starter"
        notes[KIT_NAME] += "; bittable.html" if app else ""
    write_files(out, files, force, private=bool(settings.key))  # the key is in them
    for name, note in notes.items():
        typer.echo(f"{out / name}: {note}")


def _app_if_possible(games: tuple[str, ...]) -> bytes | None:
    from bittable.app.bundle import build_app

    try:
        return build_app(say, games)
    except (UserError, OSError) as error:
        say(f"The kit will have no bittable.html: {error}")
        return None
