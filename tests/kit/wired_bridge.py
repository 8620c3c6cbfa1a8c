"""The built bridge, on an emulated V1 in a simulated room, wired to a pseudo-terminal."""

import os
import threading
import time
from contextlib import suppress

import pytest

tty = pytest.importorskip("tty", reason="needs pseudo-terminals")

STEP_MS = 20


class WiredBridge:
    """The room runs up to `speed` times faster than life."""

    def __init__(self, room, speed=1):
        self.room, self._speed = room, speed
        self.obeys = True
        self.spoil = lambda data: data
        self._board = room.flash("bridge", version=1)
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._board_end, False)
        self.name = os.ttyname(self._host_end)
        self._unplugged = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.unplug()
        self._thread.join()
        os.close(self._host_end)

    def unplug(self):
        self._unplugged.set()

    def clock(self):
        return self.room.ms / 1000

    def _run(self):
        while not self._unplugged.is_set():
            self.room.run(STEP_MS)
            with suppress(BlockingIOError):
                os.write(self._board_end, self.spoil(self._board.read()))
            with suppress(BlockingIOError):
                typed = os.read(self._board_end, 256)
                self._board.write(typed if self.obeys else b"")
            time.sleep(STEP_MS / 1000 / self._speed)
        os.close(self._board_end)
