"""Runs a `Flasher` against the drives and the clock, and shows its progress."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from gateway.errors import UserError

from .drives import Drive, find_drives, how_to_find_drives, mount_points, read_drive
from .flash import Flasher, Outcome, refusal

POLL_SECONDS = 0.2  # a drive is away for over a second


def flash_boards(
    role: str, build: Callable[[], str], paths: Sequence[Path], class_set: bool
) -> Flasher:
    """Flash the boards at `paths`, or else all. Ctrl-C ends it.

    They are those that are plugged in now or, for a `class_set`, each one as it appears.
    """
    chosen = [] if class_set else _plugged_in(role, paths)
    flasher, flashed = Flasher(role, build()), count(1)
    live = Live(console=Console(stderr=True), auto_refresh=False, transient=True)

    def say(line: str, style: str = "") -> None:
        live.console.print(Text(line, style), soft_wrap=True)

    def show(outcomes: list[Outcome]) -> None:
        live.update(_bars(flasher), refresh=True)
        for outcome in outcomes:
            if outcome.problem:
                say(str(outcome), "red")
            else:
                say(f"{outcome} ({next(flashed)} so far)", "green")

    with suppress(KeyboardInterrupt), live:
        try:
            if class_set:
                say(f"Plug in each {role}, and unplug it once it is counted. Ctrl-C ends.")
            show(flasher.offer(chosen, time.monotonic()))
            while class_set or flasher.jobs:
                time.sleep(POLL_SECONDS)
                # A named drive too may come back under another name.
                drives, now = find_drives([*paths, *mount_points()]), time.monotonic()
                show(flasher.follow(drives, now))
                if class_set:
                    show(flasher.offer((d for d in drives if not paths or d.path in paths), now))
        finally:
            show(flasher.abandon())
    return flasher


def _plugged_in(role: str, paths: Sequence[Path]) -> list[Drive]:
    chosen = [_named_drive(path) for path in paths] or find_drives(mount_points())
    if not chosen:
        cure = f"{how_to_find_drives()}, or give the drive's path"
        raise UserError(f"no MICROBIT drive found. {cure}")
    if all(refusal(drive, role) for drive in chosen):
        raise UserError("\n".join(str(Outcome(drive, refusal(drive, role))) for drive in chosen))
    return chosen


def _named_drive(path: Path) -> Drive:
    if drive := read_drive(path):
        return drive
    cause = "has no micro:bit's DETAILS.TXT" if path.is_dir() else "is not a drive or folder"
    raise UserError(f"{path} {cause}. Give the path of a MICROBIT drive, or no path at all")


def _bars(flasher: Flasher) -> Table:
    """One for each board under way."""
    bars = Table.grid(padding=(0, 2))
    for job in flasher.jobs.values():
        done = job.copy.fraction
        bar = ProgressBar(total=1 if done < 1 else None, completed=done, width=24)
        stage = f"copying {done:.0%}" if done < 1 else "waiting for the board"
        bars.add_row(Text(str(job.drive)), bar, stage)
    return bars
