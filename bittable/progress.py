"""One line of progress on a terminal, for work that turns out to take over a second."""

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self, TextIO

if TYPE_CHECKING:
    from rich.live import Live

QUIET_S = 1.0
REDRAW_S = 0.1


class Progress:
    """Call it with the work done and the work in all, or with a total of 0 if that is unknown.

    It writes nothing into a file or a pipe, and wipes its line at the end of a `with` block.
    """

    def __init__(
        self, label: str, out: TextIO | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._label, self._out, self._clock = label, out or sys.stderr, clock
        self._is_seen = self._out.isatty()
        self._began = clock()
        self._due = self._began + QUIET_S
        self._live: Live | None = None

    def __call__(self, done: int, total: int) -> None:
        if not self._is_seen or (now := self._clock()) < self._due:
            return
        self._due = now + REDRAW_S
        if not self._live:
            from rich.console import Console  # slow to import, and quick work never needs it
            from rich.live import Live

            console = Console(file=self._out, highlight=False)
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._live.start()
        how_far = f"{min(done / total, 1):.0%}" if total else f"{now - self._began:.0f} s"
        self._live.update(f"{self._label}: {how_far}", refresh=True)

    def wipe(self) -> None:
        """Before anything else is printed. The next call draws the line again."""
        if self._live:
            self._live.stop()
            self._live = None

    def before(self, say: Callable[[str], None]) -> Callable[[str], None]:
        """`say`, with the line wiped first."""

        def wipe_and_say(message: str) -> None:
            self.wipe()
            say(message)

        return wipe_and_say

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.wipe()
