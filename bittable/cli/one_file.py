"""`bittable app`."""

from pathlib import Path
from typing import Annotated

import typer

from bittable.cli.options import Force
from bittable.messages import say


def one_file(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page to write.")] = Path(
        "bittable.html"
    ),
    force: Force = False,
) -> None:
    """Write bittable as one page that needs no installing.

    It opens in a browser, offline. Making it needs npm, the first time.

    Example: bittable app --out bittable.html
    """
    from bittable.app.bundle import build_app
    from bittable.outputs import check_output, write_files

    check_output(out, force)
    page = build_app(say)
    write_files(out.parent, {out.name: page}, force)
    typer.echo(f"{out}: {len(page) / 1e6:.1f} MB. Open it in a browser, or copy it to a USB stick.")
