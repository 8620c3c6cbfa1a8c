"""`bittable marks`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bittable.cli import options
from bittable.messages import say


def marks(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A class file, or a saved table.")],
    csv: Annotated[bool, typer.Option("--csv", help="Print them as CSV.")] = False,
    xlsx: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write them as a workbook.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Print a class's marks.

    There is a row for each child, and a column for each game.

    Example: bittable marks year7.bittable --xlsx year7.xlsx
    """
    from bittable.classroom.class_folder import class_path, read_class
    from bittable.classroom.downloads import marks_grid
    from bittable.outputs import writing
    from bittable.sheets.grid_csv import as_csv

    if csv and xlsx:
        raise typer.BadParameter("choose one of --csv and --xlsx")
    options.check_workbook_name(xlsx)
    if xlsx:
        options.refuse_one_file_twice([("FILE", class_path(file)), ("--xlsx", xlsx)])
    elif force:
        raise typer.BadParameter("it needs --xlsx", param_hint="--force")
    grid = list(marks_grid(read_class(file)))
    if xlsx:
        from bittable.sheets.grid_workbook import write_grids

        with writing(xlsx, force) as out:
            write_grids({"Marks": grid}, out)
        say(f"Wrote {xlsx}")
    elif csv:
        sys.stdout.buffer.write(as_csv(grid).encode())  # a code page cannot spell every name
    else:
        _print_table(grid)


def _print_table(grid: list[list[str | int | None]]) -> None:
    """The games' headings are too long to stand side by side, so they are listed first."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings, *rows = grid
    if not rows:
        print("This class has no children and no marks yet.")
        return
    names = 3 if "School id" in headings else 2
    for number, heading in enumerate(headings[names:], 1):
        print(f"{number:3}  {heading}")
    numbers = (Column(str(n), justify="right") for n in range(1, len(headings) - names + 1))
    table = Table(*map(str, headings[:names]), *numbers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    print()
    Console(width=40 * len(headings)).print(table)
