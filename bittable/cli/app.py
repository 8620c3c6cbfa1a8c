"""Gathers the commands, and turns errors into messages and exit codes."""

import io
import sys
from typing import Annotated, Any

import typer

from bittable import __version__
from bittable.cli.audit import audit
from bittable.cli.build import build
from bittable.cli.card import card
from bittable.cli.check import check
from bittable.cli.doctor import doctor
from bittable.cli.flash import flash
from bittable.cli.gateway import gateway
from bittable.cli.lab import lab
from bittable.cli.marks import marks
from bittable.cli.one_file import one_file
from bittable.cli.options import FileCheckingCommand
from bittable.cli.play import play
from bittable.cli.replay import replay
from bittable.cli.watch import watch
from bittable.messages import as_typed, program
from gateway.errors import UserError

app = typer.Typer(
    help="A game table made of BBC micro:bits. Start with: bittable play",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (play, check, marks, build, flash, card, gateway, watch, replay, audit, doctor):
    app.command(cls=FileCheckingCommand)(command)
app.command("app", cls=FileCheckingCommand)(one_file)
app.add_typer(lab, name="lab")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"bittable {__version__}")
        raise typer.Exit


@app.callback()
def _own_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows writes to a pipe or a file in a code page, which cannot spell every file's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    commands = typer.main.get_command(app)
    _respell_examples(commands)
    try:
        commands(prog_name=program())
    except UserError as error:
        sys.exit(f"bittable: {as_typed(str(error))}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"bittable: {place}{error.strerror or error}")


def _respell_examples(command: Any) -> None:
    # The mark keeps an example on one line, so that it can be copied.
    command.help = as_typed(command.help).replace("Example:", "\b\nExample:")
    for inner in getattr(command, "commands", {}).values():
        _respell_examples(inner)
