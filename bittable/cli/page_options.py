"""The options of every command that serves a page."""

from pathlib import Path
from typing import Annotated

import typer

LOOPBACK = "127.0.0.1"

Host = Annotated[
    str,
    typer.Option(metavar="ADDRESS", help="Where the page listens; 0.0.0.0 lets the network in."),
]
Port = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=0, max=65535, help="The page's port. Default: 8000, or the next free."
    ),
]
AllowHost = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A further name that the page answers to, as a proxy's."),
]
NamesFile = Annotated[
    Path | None,
    typer.Option("--names", metavar="FILE", help="Lines of SEAT,NAME, shown on the page alone."),
]
Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")]
