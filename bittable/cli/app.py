"""Gathers the commands, and turns errors into messages and exit codes."""

import sys

import typer

from bittable.cli.audit import audit
from bittable.cli.build import build
from bittable.cli.card import card
from bittable.cli.doctor import doctor
from bittable.cli.flash import flash
from bittable.cli.gateway import gateway
from bittable.cli.lab import lab
from bittable.cli.play import play
from bittable.cli.replay import replay
from bittable.cli.watch import watch
from bittable.errors import UserError
from gateway.errors import GatewayError

app = typer.Typer(
    help="A game table made of BBC micro:bits. Start with: bittable play",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing rich would double the time that --help takes
    pretty_exceptions_enable=False,
)
for command in (play, build, flash, card, gateway, watch, replay, audit, doctor):
    app.command()(command)
app.add_typer(lab, name="lab")


def main() -> None:
    try:
        app(prog_name="bittable")
    except (UserError, GatewayError) as error:
        sys.exit(f"bittable: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"bittable: {place}{error.strerror or error}")
