"""`bittable flash`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bittable.cli.build_options import with_settings
from bittable.cli.options import Role
from gateway.errors import UserError

if TYPE_CHECKING:
    from bittable.build.settings import BuildSettings


@with_settings
def flash(
    role: Annotated[Role, typer.Argument(help="What the boards will be.", show_default=False)],
    drives: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DRIVE", help="Flash only these.", show_default=False),
    ] = None,
    class_set: Annotated[
        bool,
        typer.Option(
            "--class-set", help="Flash and count each board as it is plugged in, until Ctrl-C."
        ),
    ] = False,
    *,
    settings: "BuildSettings",
) -> None:
    """Put a program on every micro:bit that is plugged in.

    Flashing erases what was on a board, so unplug any that should keep their program.

    Example: bittable flash player --table 3 --class-set
    """
    from bittable.build.hex_files import build_universal
    from bittable.kit.flash_run import flash_boards
    from gateway.words import counted

    flasher = flash_boards(
        role, lambda: build_universal(role, settings).hex_text, drives or [], class_set
    )
    typer.echo(f"{counted(flasher.flashed, role.value)} flashed")
    if flasher.problems:
        names = ", ".join(str(outcome.drive) for outcome in flasher.problems.values())
        raise UserError(f"{len(flasher.problems)} not flashed: {names}")
