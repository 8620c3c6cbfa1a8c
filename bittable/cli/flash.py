"""The `flash` command."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .build_options import with_settings

if TYPE_CHECKING:
    from bittable.kit.settings import Settings


class Role(StrEnum):
    DEALER = "dealer"
    PLAYER = "player"
    BRIDGE = "bridge"


@with_settings
def flash(
    settings: "Settings",
    role: Annotated[Role, typer.Argument(help="What the boards will be.", show_default=False)],
    drives: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DRIVE]...", help="Flash only these.", show_default=False),
    ] = None,
    class_set: Annotated[
        bool,
        typer.Option(
            "--class-set", help="Flash and count each board as it is plugged in, until Ctrl-C."
        ),
    ] = False,
) -> None:
    """Build a program and copy it to every micro:bit that is plugged in.

    Flashing erases what was on a board, so unplug any that should keep their program.

    Example: bittable flash player --table 3 --class-set
    """
    from bittable.errors import UserError
    from bittable.kit.build import build_universal
    from bittable.kit.flash_run import flash_class_set, flash_plugged_in

    run = flash_class_set if class_set else flash_plugged_in
    flasher = run(role.value, lambda: build_universal(role.value, settings).hex_text, drives or [])
    typer.echo(f"{flasher.flashed} {role.value}{'s' * (flasher.flashed != 1)} flashed")
    if flasher.problems:
        names = ", ".join(str(outcome.drive) for outcome in flasher.problems.values())
        raise UserError(f"{len(flasher.problems)} not flashed: {names}")
