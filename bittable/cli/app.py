"""Gathers the commands, and turns errors into messages and exit codes."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from bittable.errors import UserError
from gateway.errors import GatewayError

# Each is a function of that name in the module of that name.
COMMANDS = ("play", "build", "flash", "card", "gateway", "watch", "replay", "audit", "doctor")

app = typer.Typer(
    help="A game table made of BBC micro:bits. Start with: bittable play",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # importing rich would double the time that --help takes
    pretty_exceptions_enable=False,
)


@app.callback()
def _group() -> None:
    pass


for _name in COMMANDS:
    if find_spec(f"bittable.cli.{_name}"):
        app.command()(getattr(import_module(f"bittable.cli.{_name}"), _name))
if find_spec("bittable.cli.lab"):
    app.add_typer(import_module("bittable.cli.lab").lab, name="lab")


def main() -> None:
    try:
        app(prog_name="bittable")
    except (UserError, GatewayError) as error:
        sys.exit(f"bittable: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"bittable: {place}{error.strerror or error}")
