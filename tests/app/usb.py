"""Boards on the real firmware, behind a page's stand-in for `navigator.serial`."""

import time
from pathlib import Path

from tests.emulator.tables import FirmwareRoom

SCRIPT = Path(__file__).with_name("serial_port.js").read_text(encoding="utf-8")
STEP_MS = 30


class Usb:
    """The boards run whenever the page reads, and never faster than the page's own clock."""

    def __init__(self):
        self.room = FirmwareRoom(seed=5)
        self.bridge = self.room.flash("bridge")
        self.heard = []
        self.room.ether.taps.append(self.heard.append)
        self.is_silent = False  # as a micro:bit with some other program is
        self._due = 0

    def attach(self, page):
        page.expose_function("usbExchange", self._exchange)

    def _exchange(self, written):
        time.sleep(max(self._due - time.monotonic(), 0))
        self._due = time.monotonic() + STEP_MS / 1000
        if self.is_silent:
            return []
        self.bridge.write(bytes(written))
        self.room.run(STEP_MS)
        return list(self.bridge.read())
