"""Results from a file, whether it is a hands.csv or a radio log."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from bittable.errors import UserError
from bittable.lab.files import numbered_lines
from bittable.lab.results import Result
from bittable.lab.sheet import read_sheet


def read_results(path: Path, warn: Callable[[str], None]) -> Iterator[Result]:
    lines = numbered_lines(path)
    first = next(lines, None)
    if first is None:
        raise UserError(f"{path} is empty")
    yield from read_sheet(path, chain([first], lines), warn)
